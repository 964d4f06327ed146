import type { DiffStats } from '../../engine/comparing.js';
import { printable, quote } from '../../errors.js';
import { visiblePair } from '../cell-text.js';
import { formatCount, formatEstimate, type Hint } from '../findings.js';
import type { ColumnResult } from './column-tally.js';
import type { KeyDiagnosis } from './key-sample.js';
import type { Diagnosis } from './spelling-probe.js';
import { KEY_SAMPLE_ROWS } from './suggest-keys.js';

const NAMED_COLUMNS = 6;
const FOLD_FLAGS = { trim: '--trim', ignoreCase: '--ignore-case', normalize: '--normalize' };
const FOLD_CAUSES = { trim: 'spaces', ignoreCase: 'letter case', normalize: 'Unicode form' };

/** Where keys and cells differ only in spelling. The last hint has the flags for all. */
export function spellingHints(keys: KeyDiagnosis[], columns: ColumnResult[], hasKey: boolean): Hint[] {
  const cells = columns.flatMap(({ findings: { name, changed, spelling }, diagnosis }) =>
    diagnosis ? [{ ...diagnosis, name, share: `${formatEstimate(spelling)} of ${formatCount(changed)}` }] : [],
  );
  const hints: Hint[] = [];
  if (keys.length > 0) {
    const places = listed(keys.map((key) => `${quote(key.name)} (${causes(key)}, as in ${example(key)})`));
    hints.push({ text: `Added and removed ${hasKey ? 'keys' : 'rows'} differ only in spelling in ${places}.` });
  }
  if (cells.length > 0) {
    const places = listed(cells.map((cell) => `${quote(cell.name)} (${cell.share}: ${causes(cell)})`));
    hints.push({ text: `Values differ only in spelling in ${places}.` });
  }
  const last = hints.pop();
  return last ? [...hints, { text: `${last.text} To ignore that, add:`, flags: flagsFor([...keys, ...cells]) }] : [];
}

/** For when nearly all rows are added and removed, and spelling is not why. */
export function strangersHint({ added, removed, changed, identical }: DiffStats, keys: string[]): Hint | undefined {
  const matched = changed + identical;
  if (Math.min(added, removed) < Math.max(matched * 9, 3) || !keys[0] || !keys[1]) return undefined;
  return {
    text:
      `${matched === 0 ? 'No key is' : 'Few keys are'} in both inputs: before has ${keys[0]}, and after has ${keys[1]}. ` +
      'Check that the key means the same in both; --key a=b matches columns with different names.',
  };
}

export function keyHint({ added, removed }: DiffStats, keys: string[][]): Hint | undefined {
  if (added === 0 || removed === 0) return undefined;
  const lead = 'Without a key, a changed row counts as removed and added.';
  if (keys.length === 0) return { text: `${lead} No column is unique: name several with --key.` };
  const unique = keys.map((key) => key.map(quote).join(' with ')).join(', ');
  return {
    text: `${lead} Unique, as far as the first ${formatCount(KEY_SAMPLE_ROWS)} rows show: ${unique}. Try:`,
    flags: `--key ${shellWord(keys[0].map((name) => name.replace(/[\\,;:=$]/g, '\\$&')).join())}`,
  };
}

function listed(items: string[]): string {
  const more = items.length - NAMED_COLUMNS;
  return items.slice(0, NAMED_COLUMNS).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function causes({ folds, nulls, type, example }: Diagnosis): string {
  const [a, b] = example.map((cell) => cell?.replace(/^0+/, ''));
  const format = type === 'number' && a === b ? 'leading zeros' : type && `${type} format`;
  return [format, ...[...folds].map((fold) => FOLD_CAUSES[fold]), nulls.size > 0 && 'words for null']
    .filter(Boolean)
    .join(', ');
}

function example({ example }: Diagnosis): string {
  return visiblePair(...example)
    .map((text) => (text === null ? 'null' : `"${text.length > 40 ? `${text.slice(0, 40).toWellFormed()}…` : text}"`))
    .join(' and ');
}

function flagsFor(diagnoses: KeyDiagnosis[]): string {
  const item = (text: string) => text.replace(/,|\\(?=[\\,;:=$]|$)/g, '\\$&');
  const types = diagnoses.flatMap(({ name, type }) => (type ? [`${item(name)}:${type}`] : []));
  const nulls = new Set(diagnoses.flatMap(({ nulls }) => [...nulls].map(item)));
  const flags = new Map<string, string>();
  for (const { folds } of diagnoses) for (const fold of folds) flags.set(FOLD_FLAGS[fold], '');
  if (nulls.size > 0) flags.set('--null', [...nulls].join());
  if (types.length > 0) flags.set('--type', types.join());
  for (const { conventions = [] } of diagnoses) {
    for (const [index, { decimal, dateOrder }] of conventions.entries()) {
      const side = index === 0 ? 'before' : 'after';
      if (decimal) flags.set(`--${side}-decimal`, decimal);
      if (dateOrder) flags.set(`--${side}-date-order`, dateOrder);
    }
  }
  return [...flags].map(([flag, value]) => (value ? `${flag} ${shellWord(value)}` : flag)).join(' ');
}

function shellWord(text: string): string {
  if (/^[\p{L}\p{N}_.,:/+-]+$/u.test(text)) return text;
  if (printable(text) === text) return `'${text.replaceAll("'", "'\\''")}'`;
  const bytes = (character: string) => Buffer.from(character).toString('hex').replace(/../g, '\\x$&');
  return `$'${text.replace(/[^ -~]|['\\!]/gu, bytes)}'`;
}
