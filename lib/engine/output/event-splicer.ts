import { CLOSE_BRACE, CLOSE_BRACKET } from '../../batch/ascii.js';
import { Page } from '../../batch/page.js';
import type { Row } from '../../batch/row.js';
import type { JsonEncoder } from '../../formats/json/encoder.js';
import type { Members } from '../../formats/json/members.js';
import type { Side } from '../../merge/side.js';
import type { ChangeType } from '../../values/change.js';
import type { ChangeHandler } from '../comparing.js';

export function canSplice({ members, key }: Side): boolean {
  return members !== undefined && !key.restExcept && key.fields.every(({ path }) => path.length === 1);
}

/** Writes Change events as bytes, around rows of NDJSON that stay as they stand. */
export function eventSplicer(
  sides: readonly Side[],
  type: ChangeType,
  isPaired: boolean,
): (encoder: JsonEncoder, ...change: Parameters<ChangeHandler>) => void {
  const keySide = sides[type === 'added' ? 1 : 0];
  const { fields } = keySide.key;
  const members = keySide.members as Members;
  const opening = bytesOf(`{"type":"${type}","key":{`);
  const keyNames = fields.map(({ name }, part) => bytesOf(`${part > 0 ? ',' : ''}${JSON.stringify(name)}:`));
  const [none, beforeName, afterName, columnsName] = ['null', ',"before":', ',"after":', ',"columns":['].map(bytesOf);
  const spelled = new Map<string, Page>();

  function putColumns(page: Page, names: string[]): void {
    put(page, columnsName);
    for (const name of names) {
      if (!spelled.has(name)) spelled.set(name, bytesOf(`${JSON.stringify(name)},`));
      put(page, spelled.get(name) as Page);
    }
    page.bytes[page.length - 1] = CLOSE_BRACKET;
  }

  return (encoder, before, after, occurrence, columns) => {
    const { page } = encoder;
    encoder.begin();
    put(page, opening);
    members.split((before ?? after) as Row);
    for (let part = 0; part < fields.length; part++) {
      const member = members.known.get(fields[part].path[0]);
      put(page, keyNames[part]);
      if (members.has(member)) page.appendText(members.page, member.start, member.end);
      else put(page, none);
    }
    page.appendByte(CLOSE_BRACE);
    if (isPaired) page.appendString(`,"occurrence":${occurrence}`);
    if (before) putRow(page, beforeName, before);
    if (after) putRow(page, afterName, after);
    if (type === 'changed') putColumns(page, columns());
    page.appendByte(CLOSE_BRACE);
    encoder.end();
  };
}

function bytesOf(text: string): Page {
  const page = Page.allocate();
  page.appendString(text);
  return page;
}

function put(page: Page, bytes: Page): void {
  page.appendText(bytes, 0, bytes.length);
}

function putRow(page: Page, name: Page, row: Row): void {
  put(page, name);
  page.appendText(row.page, row.start, row.end);
}
