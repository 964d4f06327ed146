import { badOption, causeOf, printable, RowdiffError } from '../errors.js';
import { tablePlace } from './find-table.js';

/** Loads a driver, which is no part of the base install. */
export async function loadDriver<T>(load: () => Promise<T>, packages: string): Promise<T> {
  try {
    return await load();
  } catch (cause) {
    if (!/MODULE_NOT_FOUND$/.test((cause as NodeJS.ErrnoException).code ?? '')) throw cause;
    const problem = `the driver for this database is not installed. Run: npm install ${packages}`;
    throw new RowdiffError('MISSING_PACKAGE', problem, {}, { cause });
  }
}

/** What a driver's error says, on one line. */
export function driverMessage(error: unknown): string {
  // Node tries each address of a host, and reports them together under an empty message.
  const first = error instanceof AggregateError ? error.errors[0] : error;
  const { detail } = Object(first);
  const message = `${causeOf(first)}${typeof detail === 'string' ? ` (${detail.slice(0, 200)})` : ''}`;
  return printable(message.replace(/\s+/g, ' ').replace(/\.$/, ''));
}

/** Errors that are ours pass unchanged. */
export function databaseFailure(cause: unknown, cure: string, file?: string): RowdiffError {
  if (cause instanceof RowdiffError) return cause;
  return new RowdiffError('DATABASE_FAILED', `${driverMessage(cause)}. ${cure}`, { file }, { cause });
}

export function unwritten(cause: unknown, table: string): RowdiffError {
  return databaseFailure(cause, 'The table is as it was. Remove the cause, and run it again.', tablePlace(table));
}

export function inTransaction(): RowdiffError {
  return badOption(
    'the connection is inside a transaction, which a commit would end. Finish that first, or give a pool.',
  );
}
