import { readFile } from 'node:fs/promises';
import { commands, scratchFile } from '../harness/commands.js';
import { rowdiff } from '../harness/rowdiff.js';
import { peakUnder, timeWithin } from '../harness/targets.js';
import { diffWork, rowdiffDiff } from '../jobs/diff.js';

const PLAIN = 'plain diff';

const readCounts = async (path, emit) => {
  const { added, removed, changed, identical } = JSON.parse(await readFile(path, 'utf8'));
  emit({ added, removed, changed, identical });
};

/** A view beside the diff that writes its rows as CSV. The view is held to the true counts. */
const besidePlain = (flags, choice) =>
  commands((rows) => {
    const work = diffWork(rows, choice);
    const stats = scratchFile('stats.json');
    const order = work.order === 'sorted' ? ['--sorted'] : [];
    const view = rowdiff(
      'diff',
      ...work.inputs,
      '--key',
      work.dataset.key.join(),
      ...order,
      '--stats',
      stats,
      ...flags,
    );
    return {
      outputs: work.outputs,
      contenders: [
        { ...view, outputs: { [stats]: [work.dataset.counts()] }, read: readCounts },
        { ...rowdiffDiff(work), name: PLAIN },
      ],
    };
  });

const VIEWS = { summary: ['--summary'], 'HTML report': ['-o', scratchFile('report.html')] };
const PAIRS = { sorted: {}, shuffled: { order: 'shuffled' }, 'every row changed': { shape: 'all-changed' } };

export const title = 'Views of a diff of CSV files';

export const jobs = Object.entries(VIEWS).flatMap(([view, flags]) =>
  Object.entries(PAIRS).map(([pair, choice]) => ({
    name: `${view}, ${pair}`,
    targets: [timeWithin(1.25, PLAIN), peakUnder(300)],
    measure: besidePlain(flags, choice),
  })),
);
