import { shapeJobs } from '../jobs/diff.js';

export const title = 'Diff of CSV files of other shapes';

// These jobs look for a cliff, which one run shows.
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
  { runs: 1 },
);
