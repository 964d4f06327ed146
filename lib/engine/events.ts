import { Page } from '../batch/page.js';
import type { Row } from '../batch/row.js';
import { JsonEncoder } from '../formats/json/encoder.js';
import type { Members } from '../formats/json/members.js';
import { CLOSE_BRACE, CLOSE_BRACKET } from '../formats/json/syntax.js';
import { pairColumns } from '../merge/columns.js';
import type { Side } from '../merge/side.js';
import type { ChangeType } from '../values/change.js';
import type { Fields } from '../values/fields.js';
import { claimName } from '../values/names.js';
import type { ChangeHandler } from './comparing.js';
import type { Engine } from './engine.js';
import type { Output } from './output.js';

/** For a removed event, the columns that have other names in after. A table of changes goes by those. */
export const afterNames = new WeakMap<object, ReadonlyMap<string, string>>();

/** Returns what puts out the Change events of one type. */
export function eventHandler(engine: Engine, output: Output, type: ChangeType): ChangeHandler {
  const { sides, settings } = engine;
  const renamed = type === 'removed' ? renamedColumns(engine) : undefined;
  const counts = settings.duplicates === 'pair';
  const splice = sides.every(hasPlainJsonKey) ? eventSplicer(sides, type, counts) : undefined;
  return (before, after, occurrence, columns) => {
    const { encoder } = output;
    if (splice && encoder instanceof JsonEncoder) return splice(encoder, before, after, occurrence, columns);
    const change: Fields = { type, key: before ? sides[0].keyOf(before) : after && sides[1].keyOf(after) };
    if (counts) change.occurrence = occurrence;
    if (before) change.before = sides[0].decode(before);
    if (after) change.after = sides[1].decode(after);
    if (type === 'changed') change.columns = columns();
    if (renamed?.size) afterNames.set(change, renamed);
    output.push(change);
  };
}

function renamedColumns({ plan, firstColumns: [before, after] }: Engine): Map<string, string> {
  const taken = new Set<string>();
  const renamed = new Map<string, string>();
  for (const { name, left } of pairColumns(plan.comparison, before, after)) {
    const claimed = claimName(name, taken);
    if (left >= 0 && claimed !== before[left]) renamed.set(before[left], claimed);
  }
  return renamed;
}

function hasPlainJsonKey({ members, key }: Side): boolean {
  return members !== undefined && !key.restExcept && key.fields.every(({ path }) => path.length === 1);
}

/** Writes the same events from rows of NDJSON, which enter them as they stand. */
function eventSplicer(
  sides: readonly Side[],
  type: ChangeType,
  counts: boolean,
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
    if (counts) page.appendString(`,"occurrence":${occurrence}`);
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
