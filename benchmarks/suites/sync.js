import { faster, peakUnder, timeWithin } from '../harness/targets.js';
import { tableJob } from '../jobs/databases.js';
import { mariadb, postgres, sqlite } from '../peers/databases.js';

const LOADER = 'bulk loader';
const PEAK = peakUnder(400);

export const title = 'Sync a table from a shuffled CSV file';

const jobsOf = (database, times) => [
  {
    name: `${database.name}, 5% different`,
    targets: [...Object.keys(database.recipes).map((recipe) => faster(times, recipe)), PEAK],
    measure: tableJob(database, { order: 'shuffled', scripts: database.recipes }),
  },
  {
    name: `${database.name}, first load`,
    targets: [timeWithin(1.5, LOADER), PEAK],
    measure: tableJob(database, { order: 'shuffled', startsEmpty: true, scripts: { [LOADER]: database.load } }),
  },
];

export const jobs = [
  [postgres, 2.5],
  [mariadb, 1.5],
  [sqlite, 1.5],
].flatMap(([database, times]) => (database.isInstalled ? jobsOf(database, times) : []));
