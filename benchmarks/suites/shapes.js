import { faster, peakUnder } from '../harness/targets.js';
import { shapeJobs } from '../jobs/diff.js';
import { DUCKDB } from '../peers/duckdb.js';

export const title = 'Diff of CSV files of other shapes';

// The targets say that no shape falls off a cliff.
export const jobs = shapeJobs(
  {
    wide: '200 columns',
    'long-text': 'long quoted text with line breaks',
    cjk: 'CJK text',
    'uuid-key': 'UUID keys',
    'composite-key': 'composite keys',
    'prefixed-key': 'keys with a long common prefix',
    'key-last': 'key in the last column',
  },
  [faster(1, DUCKDB), peakUnder(300)],
);
