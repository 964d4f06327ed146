// Does through the library what a job of the wide suite does through the command.
import { writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import * as rowdiff from '../../dist/index.js';

const { readRows, writeRows } = rowdiff;
const [job, key, first, second, output, stats] = process.argv.slice(2);
const pair = (a, b) => ({ key, [a]: readRows(first), [b]: readRows(second) });

async function written(operator) {
  await pipeline(operator, writeRows(output));
  return operator;
}

async function viewed(render) {
  const report = new rowdiff.Report();
  const operator = rowdiff.diff({ ...pair('before', 'after'), report, include: [] });
  await operator.toArray();
  await writeFile(output, await render(report));
  return operator;
}

const JOBS = {
  diff: () => written(rowdiff.diff(pair('before', 'after'))),
  flag: () => written(rowdiff.flag({ ...pair('before', 'after'), preset: 'hop' })),
  intersect: () => written(rowdiff.intersect({ ...pair('a', 'b'), transform: rowdiff.mergeRows })),
  apply: () => written(rowdiff.apply(pair('before', 'changes'))),
  sort: () => written(rowdiff.sort({ key, input: readRows(first) })),
  view: () => viewed((report) => report.toText()),
  page: () => viewed((report) => report.toHtml()),
  async partition() {
    const slices = rowdiff.partition({ key, parts: 8 });
    const parts = slices.parts.map((part, index) => pipeline(part, writeRows(`${output}-${index}.csv`)));
    await Promise.all([pipeline(readRows(first), slices), ...parts]);
    return slices;
  },
};

const operator = await JOBS[job]();
await writeFile(stats, JSON.stringify(operator.stats ?? {}));
