// Only compiled, against the built package, by types.test.js.
import { Duplex, Readable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { type Change, checkSorted, diff, mergeSorted, readRows, sort, writeRows } from 'rowdiff';

interface Old {
  id: number;
  name: string;
}
interface New {
  id: number;
  title: string;
}
declare const olds: Old[];
declare const news: AsyncGenerator<New>;

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
/** Compiles only if `for await` over the stream gives exactly `Expected`. */
declare function yields<Expected>(): <Row>(
  stream: AsyncIterable<Row>,
  ...mismatch: Same<Row, Expected> extends true ? [] : [Row]
) => void;

const fromArrays = diff({ key: 'id', before: olds, after: news });
const fromFiles = diff({ key: 'id', before: readRows<Old>('a.csv'), after: readRows<New>('b.csv') });
const fromAfter = diff({ key: 'id', after: olds });
const fromOperator = diff({ key: 'id', before: sort({ key: 'id', input: olds }), after: olds });
const fromBytes = diff<Old>({ key: 'id', format: 'csv', before: ['id\n'], after: [Buffer.from('id\n')] });
const named = diff<Old>({ key: 'id', after: Readable.from(olds) });
const sorted = sort({ key: 'id', input: readRows<Old>('a.csv') });
const checked = checkSorted({ key: 'id', input: olds });
const merged = mergeSorted({ key: 'id', inputs: [olds, sorted] });

yields<Change<Old, New>>()(fromArrays);
yields<Change<Old, New>>()(fromFiles);
yields<Change<Record<string, unknown>, Old>>()(fromAfter);
yields<Change<Old>>()(fromOperator);
yields<Change<Old>>()(fromBytes);
yields<Change<Old>>()(named);
yields<Old>()(sorted);
yields<Old>()(checked);
yields<Old>()(merged);
// @ts-expect-error: the check itself can fail
yields<New>()(merged);

for await (const change of fromFiles) {
  if (change.type === 'changed') console.log(change.before.name, change.after.title, change.columns.length);
  // @ts-expect-error: an added row has no before
  if (change.type === 'added') console.log(change.before.name);
}

await pipeline(readRows('a.csv'), diff({ key: 'id', after: olds }), writeRows('out.csv'));
await pipeline(olds, sort<Old>({ key: 'id' }), checkSorted({ key: 'id' }), diff({ key: 'id' }), writeRows('out.csv'));
await finished(readRows<Old>('a.csv').pipe(fromAfter));
await finished(readRows<Old>('a.csv'));
Duplex.toWeb(fromAfter);
for await (const row of readRows<Old>('a.csv')) {
  // @ts-expect-error: rows are not `any`
  console.log(row.title);
}
// @ts-expect-error: sort needs a key
sort({});
// @ts-expect-error: diff has no such policy
diff({ key: 'id', duplicates: 'cross' });
