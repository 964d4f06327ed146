import { type Codec, pack } from '../batch/pack.js';
import { Page } from '../batch/page.js';
import { Row } from '../batch/row.js';
import { locate } from '../errors.js';
import type { Side } from '../merge/side.js';

/** Returns what gives bytes to a row that is only an object, so that it can be stored. Its result is reused. */
export function rowPacker(side: Side, codec: Codec | undefined): (row: Row) => Row {
  const packed = new Row();
  const page = Page.allocate();
  packed.page = page;
  return (row) => {
    if (row.end > row.start) return row;
    page.length = 0;
    try {
      page.appendString(pack(side.decode(row), codec));
    } catch (error) {
      throw locate(error, side.placeOf(row));
    }
    packed.keys = row.keys;
    packed.keyStart = row.keyStart;
    packed.keyEnd = row.keyEnd;
    packed.end = page.length;
    packed.line = row.line;
    return packed;
  };
}
