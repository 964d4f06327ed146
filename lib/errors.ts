import { inspect } from 'node:util';

export type ErrorCode =
  | 'BAD_OPTION'
  | 'BAD_ROW'
  | 'BAD_QUOTE'
  | 'BAD_JSON'
  | 'BAD_ENCODING'
  | 'BAD_HEADER'
  | 'BAD_FILE'
  | 'UNKNOWN_SHEET'
  | 'MISSING_PACKAGE'
  | 'RAGGED_ROW'
  | 'OVER_LIMIT'
  | 'UNKNOWN_COLUMN'
  | 'COLUMN_CLASH'
  | 'KEY_TYPE'
  | 'AMBIGUOUS_VALUE'
  | 'NOT_SORTED'
  | 'DUPLICATE_KEY'
  | 'CHANGE_CONFLICT'
  | 'UNSTORABLE_VALUE'
  | 'READ_FAILED'
  | 'WRITE_FAILED'
  | 'SPILL_FAILED'
  | 'THREAD_FAILED'
  | 'DATABASE_FAILED'
  | 'UNKNOWN_TABLE'
  | 'NO_ROLLBACK'
  | 'BAD_VALUE'
  | 'ROW_REFUSED'
  | 'OUTSIDE_SLICE'
  | 'TOO_MANY_DELETES'
  | 'NOT_CONNECTED'
  | 'DEADLOCK'
  | 'CLOSED_EARLY';

export interface Place {
  /** The name of the port, such as "before". */
  side?: string;
  file?: string;
  /** From 1. Counts rows where the input has no lines. */
  line?: number;
  unit?: 'line' | 'row';
}

/** Every failure of rowdiff's own. Branch on `code`, which is stable; the message is for people. */
export class RowdiffError extends Error {
  override readonly name = 'RowdiffError';
  readonly code: ErrorCode;
  /** The message without its place: the cause, then the cure. */
  readonly problem: string;
  readonly side?: string;
  readonly file?: string;
  readonly line?: number;

  constructor(code: ErrorCode, problem: string, place: Place = {}, options?: ErrorOptions) {
    const where = describePlace(place);
    super(where ? `${where}: ${problem}` : problem, options);
    this.code = code;
    this.problem = problem;
    this.side = place.side;
    this.file = place.file;
    this.line = place.line;
  }
}

function describePlace({ side, file, line, unit = 'line' }: Place): string {
  if (file === undefined) return [side, line && `${unit} ${line}`].filter(Boolean).join(', ');
  const position = line === undefined ? '' : unit === 'line' ? `:${line}` : `, row ${line}`;
  return `${file}${position}${side ? ` (${side})` : ''}`;
}

/** Adds what the thrower could not know of the place. Errors that are not ours pass unchanged. */
export function locate(error: unknown, place: Place): unknown {
  if (!(error instanceof RowdiffError) || error.side !== undefined) return error;
  const known = { ...place, file: error.file ?? place.file, line: error.line ?? place.line };
  return new RowdiffError(error.code, error.problem, known, error.cause ? { cause: error.cause } : undefined);
}

export function badOption(problem: string): RowdiffError {
  return new RowdiffError('BAD_OPTION', problem);
}

/** A file that is not what its format needs. */
export function badFile(problem: string): RowdiffError {
  return new RowdiffError('BAD_FILE', problem);
}

/** What a library's failure to read a file of this `kind` means. Errors that are ours pass unchanged. */
export function damagedFile(kind: string, cause: unknown): RowdiffError {
  if (cause instanceof RowdiffError) return cause;
  const problem = `this ${kind} is damaged or cut short (${printable(causeOf(cause))}). Copy or export it again.`;
  return new RowdiffError('BAD_FILE', problem, {}, { cause });
}

export function oneOf<T extends string>(option: string, value: unknown, allowed: readonly T[]): T {
  if (allowed.includes(value as T)) return value as T;
  throw badOption(`${option} cannot be ${quote(value)}. Use one of: ${allowed.join(', ')}.`);
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
};

/** Says in plain words why a call to the system or a library failed. */
export function causeOf(error: unknown): string {
  const { code = '', message = String(error) } = error as NodeJS.ErrnoException;
  return SYSTEM_CAUSES[code] ?? message;
}

/** Makes text safe to print: a terminal would obey control and direction characters. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Users' text as it stands in a message: quoted, printable and short. A bad option may be any value. */
export function quote(value: unknown): string {
  const text = typeof value === 'string' ? value : inspect(value);
  return printable(JSON.stringify(text.length > 80 ? `${text.slice(0, 77)}...` : text));
}

/** For `catch`: passes a failure on, with its place. */
export function failAt(place: Place): (error: unknown) => Promise<never> {
  return (error) => Promise.reject(locate(error, place));
}
