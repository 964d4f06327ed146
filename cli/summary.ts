import type { DiffStats } from '../lib/engine/comparing.js';
import { quote } from '../lib/errors.js';
import { CHANGE_TYPES } from '../lib/values/change.js';

export function summary(stats: DiffStats): string {
  const lines = [CHANGE_TYPES.map((type) => `${stats[type]} ${type}`).join(', ')];
  if (stats.onlyBefore.length > 0) lines.push(`columns only in before: ${stats.onlyBefore.map(quote).join(', ')}`);
  if (stats.onlyAfter.length > 0) lines.push(`columns only in after: ${stats.onlyAfter.map(quote).join(', ')}`);
  return `${lines.join('\n')}\n`;
}
