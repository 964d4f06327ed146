import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { badOption } from '../lib/errors.js';

/** Runs the pipelines of one operator's ports. It waits for all, so that none has a draft left when it fails. */
export async function allPipelines(pairs: readonly (readonly [Readable, Writable])[]): Promise<void> {
  const errors: unknown[] = [];
  await Promise.all(pairs.map(([from, to]) => pipeline(from, to).catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
}

/** Counts as a line for standard error, as in "2 added, 1 removed". */
export function countLine(counts: Record<string, number>): string {
  const parts = Object.entries(counts).map(([what, count]) => `${count} ${what}`);
  return `${parts.join(', ')}\n`;
}

/** Throws if two outputs would be mixed on standard output, where one without a path goes. */
export function refuseSharedStdout(paths: readonly (string | undefined)[]): void {
  if (paths.filter(isStdout).length > 1) {
    throw badOption('only one output can go to standard output. Give the others as files.');
  }
}

export function isStdout(path: string | undefined): path is '-' | undefined {
  return path === undefined || path === '-';
}
