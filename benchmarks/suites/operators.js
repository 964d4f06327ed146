import { Dataset } from '../datasets/dataset.js';
import { cachedFile, csvLines, pairFiles } from '../datasets/files.js';
import { ALL_TYPES, flatChanges, flatRecords, merger, sideRecords } from '../datasets/truth.js';
import { commands, scratchFile } from '../harness/commands.js';
import { rowdiff } from '../harness/rowdiff.js';
import { faster, peakUnder } from '../harness/targets.js';
import { diffWork, rowdiffDiff } from '../jobs/diff.js';
import { DUCKDB } from '../peers/duckdb.js';
import { duckdbApply, duckdbFlag, duckdbIntersect } from '../peers/duckdb-jobs.js';

const BY_SORTED_ID = ['--key', 'id', '--sorted'];
const DATASTAGE_DIFFERENCE = { column: 'diff', codes: { added: 0, removed: 1, identical: 2, changed: 3 } };
const ONE_KEY_MEGABYTES = 64;

function* matchedRecords(dataset) {
  const merge = merger(dataset);
  for (const { before, after } of dataset.changes(['changed', 'identical'])) yield merge(before, after);
}

function* crossedRecords(dataset, arrange) {
  const merge = merger(dataset);
  const [one] = dataset.rows('after');
  for (const many of dataset.rows('before')) yield merge(...arrange(many, one));
}

function intersect(rows) {
  const work = diffWork(rows);
  const { dataset, inputs } = work;
  const [both, onlyA, onlyB] = ['both.csv', 'only-a.csv', 'only-b.csv'].map(scratchFile);
  return {
    outputs: {
      [both]: matchedRecords(dataset),
      [onlyA]: flatRecords(dataset, { types: ['removed'] }),
      [onlyB]: flatRecords(dataset, { types: ['added'] }),
    },
    contenders: [
      rowdiff('intersect', ...inputs, ...BY_SORTED_ID, '--both', both, '--only-a', onlyA, '--only-b', onlyB),
      duckdbIntersect(work, [both, onlyA, onlyB]),
    ],
  };
}

function flag(rows) {
  const work = diffWork(rows);
  return {
    outputs: { [work.output]: flatRecords(work.dataset, { types: ALL_TYPES, ...DATASTAGE_DIFFERENCE }) },
    contenders: [rowdiffDiff(work, '--preset', 'datastage-difference'), duckdbFlag(work, DATASTAGE_DIFFERENCE)],
  };
}

function apply(rows) {
  const {
    dataset,
    output,
    inputs: [before],
  } = diffWork(rows);
  const columns = ['_change', ...dataset.columns];
  const changes = Array.from(flatChanges(dataset), (record) => columns.map((name) => record[name]));
  const inputs = [before, cachedFile(dataset, 'changes.csv', csvLines(columns, changes))];
  return {
    outputs: { [output]: sideRecords(dataset, 'after') },
    contenders: [rowdiff('apply', ...inputs, ...BY_SORTED_ID, '-o', output), duckdbApply({ dataset, inputs, output })],
  };
}

const oneKey = (side) => (rows) => {
  const dataset = new Dataset('one-key', rows);
  const arrange = (many, one) => (side === 'a' ? [many, one] : [one, many]);
  const inputs = arrange(...pairFiles(dataset, 'sorted', 'csv'));
  const both = scratchFile('both.csv');
  return {
    outputs: { [both]: crossedRecords(dataset, arrange) },
    runs: 1,
    contenders: [
      rowdiff('intersect', ...inputs, ...BY_SORTED_ID, '--memory', `${ONE_KEY_MEGABYTES}MB`, '--both', both),
    ],
  };
};

const targets = [faster(1.5, DUCKDB), peakUnder(200)];

export const title = 'Operators on sorted CSV';

export const jobs = [
  { name: 'intersect to three files', targets, measure: commands(intersect) },
  { name: 'flag, all rows kept', targets, measure: commands(flag) },
  { name: 'apply', targets, measure: commands(apply) },
  ...['a', 'b'].map((side) => ({
    name: `intersect, one key with 2.5 times the rows in ${side}, --memory ${ONE_KEY_MEGABYTES}MB`,
    targets: [peakUnder(ONE_KEY_MEGABYTES + 100)],
    measure: commands(oneKey(side)),
  })),
];
