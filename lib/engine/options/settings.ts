import { availableParallelism } from 'node:os';
import type { Codec } from '../../batch/pack.js';
import { badOption, oneOf, quote } from '../../errors.js';
import { type KeyPart, parseKey } from '../../keys/spec.js';
import type { DuplicatePolicy } from '../../merge/ordered-cursor.js';
import { type Spelling, VALUE_TYPES, type ValueType } from '../../values/reading.js';
import { parseTolerance, type Tolerance } from '../../values/tolerance.js';
import type { Watcher } from '../watcher.js';
import { byColumn, checkOptionNames, nameList, parseSize, positiveInteger, yesOrNo } from './option-checks.js';
import type { CompareOptions } from './options.js';
import { checkSpelling } from './spelling-settings.js';

const MB = 2 ** 20;
const MEMORY_PER_THREAD = 32 * MB;
/** Whoever types a smaller number with no unit does not mean bytes. */
const LEAST_BARE_BYTES = 65_536;

/** An operator's options, checked and with their defaults. */
export interface Settings {
  /** Undefined where the whole row is the key. */
  key?: KeyPart[];
  duplicates: DuplicatePolicy;
  equalNull: boolean;
  sorted: boolean;
  compare?: readonly string[];
  ignore: readonly string[];
  sharedColumns: boolean;
  types: Map<string, ValueType>;
  tolerances: Map<string, Tolerance>;
  /** Gives the spelling of each input, by their names. */
  spellings(sides: readonly string[]): Spelling[];
  memory: number;
  threads: number;
  batchSize: number;
  tempDir?: string;
  codec?: Codec;
  shortcuts: boolean;
  watcher?: Watcher;
  /** Set by an operator that only counts identical pairs, which may then be dropped early. */
  dropsIdentical?: boolean;
}

/** `policies` are the operator's choices for `duplicates`, its default first. */
export function checkOptions(
  options: Omit<CompareOptions, 'duplicates'> & { duplicates?: string },
  policies: readonly DuplicatePolicy[] = ['error', 'first', 'last', 'pair'],
): Settings {
  checkOptionNames(options);
  const key = options.key === undefined ? undefined : parseKey(options.key);
  const memory = parseSize('memory', options.memory ?? 256 * MB);
  if (typeof options.memory === 'string' && Number(options.memory) < LEAST_BARE_BYTES) {
    throw badOption(`"memory" needs a unit, as in ${Number(options.memory)}MB.`);
  }
  const affordable = Math.max(Math.floor(memory / MEMORY_PER_THREAD), 1);
  const threads = positiveInteger('threads', options.threads ?? Math.min(availableParallelism(), affordable));
  const tolerances = byColumn('tolerance', options.tolerance, parseTolerance);
  const { codec, report } = options;
  if (report && !report.watcher) throw badOption('"report" must be a Report, as in new Report().');
  if (!key && tolerances.size > 0)
    throw badOption('"tolerance" needs a "key": without one, rows match only if they are equal.');
  if (codec && (typeof codec.encode !== 'function' || typeof codec.decode !== 'function')) {
    throw badOption('"codec" needs two functions, "encode" and "decode".');
  }
  return {
    key,
    duplicates: oneOf('"duplicates"', options.duplicates ?? (key ? policies[0] : 'pair'), policies),
    equalNull: yesOrNo('equalNull', options.equalNull ?? true),
    sorted: yesOrNo('sorted', options.sorted),
    compare: options.compare == null ? undefined : nameList('compare', options.compare),
    ignore: nameList('ignore', options.ignore ?? []),
    sharedColumns: yesOrNo('sharedColumns', options.sharedColumns),
    types: byColumn('type', options.type, (name, type) => oneOf(`The type of ${quote(name)}`, type, VALUE_TYPES)),
    tolerances,
    spellings: checkSpelling(options),
    memory,
    // Functions cannot be sent to a thread.
    threads: codec ? 1 : threads,
    batchSize: Math.ceil(Math.min(parseSize('batchSize', options.batchSize ?? MB), memory / 16 / threads, 64 * MB)),
    tempDir: options.tempDir,
    codec,
    shortcuts: options.shortcuts ?? true,
    watcher: report?.watcher,
  };
}
