import { quote } from '../lib/errors.js';
import type { Findings } from '../lib/report/findings.js';
import { CHANGE_TYPES } from '../lib/values/change.js';

/** The few plain lines that go to stderr beside the data. */
export function summary({ stats, hints }: Findings): string {
  const lines = [CHANGE_TYPES.map((type) => `${stats[type]} ${type}`).join(', ')];
  if (stats.onlyBefore.length > 0) lines.push(`columns only in before: ${stats.onlyBefore.map(quote).join(', ')}`);
  if (stats.onlyAfter.length > 0) lines.push(`columns only in after: ${stats.onlyAfter.map(quote).join(', ')}`);
  for (const { text, flags } of hints) lines.push(flags ? `${text}\n  ${flags}` : text);
  return `${lines.join('\n')}\n`;
}
