import { readdirSync } from 'node:fs';
import { basename } from 'node:path';

const SUITES = new URL('../suites/', import.meta.url);

/** The suites, with only the jobs that some filter picks. No filter picks all; a filter that picks none is an error. */
export async function selectSuites(filters) {
  const suites = await loadSuites();
  if (filters.length === 0) return suites;

  const label = (suite, job) => `${suite.name}/${job.name}`;
  const picks = (filter, suite, job) =>
    suites.some(({ name }) => name === filter)
      ? suite.name === filter
      : label(suite, job).toLowerCase().includes(filter.toLowerCase());

  for (const filter of filters) {
    if (suites.some((suite) => suite.jobs.some((job) => picks(filter, suite, job)))) continue;
    const labels = suites.flatMap((suite) => suite.jobs.map((job) => `  ${label(suite, job)}`));
    throw new Error(`No job matches "${filter}". The jobs are:\n${labels.join('\n')}`);
  }
  return suites
    .map((suite) => ({ ...suite, jobs: suite.jobs.filter((job) => filters.some((text) => picks(text, suite, job))) }))
    .filter((suite) => suite.jobs.length > 0);
}

function loadSuites() {
  const files = readdirSync(SUITES).filter((file) => file.endsWith('.js'));
  return Promise.all(
    files.sort().map(async (file) => ({ name: basename(file, '.js'), ...(await import(new URL(file, SUITES))) })),
  );
}
