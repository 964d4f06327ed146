import { shapeJobs } from '../jobs/diff.js';

export const title = 'Diff of CSV files with no byte-equal rows';

export const jobs = shapeJobs({
  'all-changed': 'every row changed',
  reordered: 'columns reordered',
  requoted: 'other quoting',
  'ignored-column': 'an ignored column that always differs',
});
