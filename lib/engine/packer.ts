import { type Codec, pack } from '../batch/pack.js';
import { Page } from '../batch/page.js';
import { Row } from '../batch/row.js';
import { appendValue } from '../batch/value-list.js';
import { locate } from '../errors.js';
import type { Side } from '../merge/side.js';
import type { Fields } from '../values/fields.js';

/** Returns what gives bytes to a row that is only an object, so that it can be stored. Its result is reused. */
export function rowPacker(side: Side, codec: Codec | undefined): (row: Row) => Row {
  const packed = new Row();
  const page = Page.allocate();
  packed.page = page;
  const { layout } = side;
  const write =
    layout.kind === 'objects' && layout.columns
      ? valueWriter(page, layout.columns)
      : (row: Fields) => page.appendString(pack(row, codec));
  return (row) => {
    if (row.end > row.start) return row;
    page.length = 0;
    try {
      write(side.decode(row));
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

/** Compiled, as code that names a column is several times as fast as code that looks it up. */
function valueWriter(page: Page, columns: readonly string[]): (row: Fields) => void {
  const calls = columns.map((name) => `append(page, row[${JSON.stringify(name)}]);`);
  return new Function('append', 'page', `return (row) => { ${calls.join(' ')} };`)(appendValue, page);
}
