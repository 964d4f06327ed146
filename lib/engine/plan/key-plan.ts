import { quote, RowdiffError } from '../../errors.js';
import { SAMPLE_ROWS } from '../../formats/sample.js';
import type { KeyField, KeyPlan } from '../../keys/key.js';
import type { KeyPart } from '../../keys/spec.js';
import { type Comparison, ruleOf } from '../../merge/columns.js';
import { isChange } from '../../values/change.js';
import { type Fields, getField, getPath } from '../../values/fields.js';
import { type Kind, kindOf } from '../../values/kind.js';
import { createNaming, identity, nameFinder, unknownColumn } from '../../values/names.js';
import { typeFor } from '../../values/reading.js';
import type { Settings } from '../options/settings.js';
import type { Opened } from './open.js';
import { lateColumns, wholeRow } from './whole-row.js';

type Finder = (name: string) => number;

/** Says when the sample of a typed input is enough: once it shows a value for each part of the key. */
export function keySampleTest({ key }: Settings, side: number, allTyped: boolean): (row: Fields) => boolean {
  // Untyped text has to be read as the type of each column of the other side, and any may start with nulls.
  if (!key) return () => allTyped;
  let unseen = key;
  return (row) => {
    // An event holds its key's columns further in, where `apply` looks for itself.
    if (side > 0 && isChange(row) && key.every((part) => !Object.hasOwn(row, nameOn(part, side).split('.')[0])))
      return true;
    const names = Object.keys(row);
    const find = nameFinder(createNaming(true, [names]), names);
    unseen = unseen.filter((part) => kindOf(getPath(row, pathIn(names, find, part, side) ?? [''])) === 'null');
    return unseen.length === 0;
  };
}

/** Fits the key to each input, and notes its columns in `comparison`. */
export function planKeys(opened: readonly Opened[], settings: Settings, comparison: Comparison): KeyPlan[] {
  const parts = settings.key ?? wholeRow(opened, settings, comparison);
  const finders = opened.map(({ names }) => nameFinder(comparison.naming, names));
  const plans = opened.map((_, side): KeyPlan => ({ fields: [], nullMark: settings.equalNull ? undefined : side + 1 }));
  for (const part of parts) {
    const paths = opened.map(({ names }, side) => {
      const path = pathIn(names, finders[side], part, side);
      if (!path && settings.key) refuseMissing(opened[side], part, side);
      return path ?? part.path ?? [nameOn(part, side)];
    });
    for (const [side, field] of fitPart(part, paths, opened, settings, comparison).entries())
      plans[side].fields.push(field);
    if (paths.every((path) => path.length === 1)) comparison.keyColumns.push([paths[0][0], (paths[1] ?? paths[0])[0]]);
  }
  if (!settings.key && !settings.sharedColumns && opened.some(({ input }) => !input.columns)) {
    for (const [side, plan] of plans.entries()) {
      plan.restExcept = new Set([...opened[side].names, ...plan.fields.map(({ path }) => path[0])]);
      plan.late = lateColumns(comparison, side === 0 ? 'left' : 'right');
    }
  }
  return plans;
}

export function nameOn({ names }: KeyPart, side: number): string {
  return names[Math.min(side, 1)];
}

/** A name that is no column is tried as a path with dots. */
function pathIn(names: readonly string[], find: Finder, part: KeyPart, side: number): string[] | undefined {
  const name = nameOn(part, side);
  const ways = part.path ? [part.path, [name]] : [[name], name.split('.')];
  const [column, ...steps] = ways.find(([first]) => find(first) >= 0) ?? [];
  return column === undefined ? undefined : [names[find(column)], ...steps];
}

function refuseMissing({ input, names, sample, place }: Opened, part: KeyPart, side: number): void {
  // Where the sample is only the start, a given type is taken as a promise that the column will come.
  const mayComeLater = sample.length === 0 || (sample.length === SAMPLE_ROWS && part.type !== undefined);
  if (input.columns || !mayComeLater) throw unknownColumn('key', nameOn(part, side), names, place);
}

function fitPart(
  part: KeyPart,
  paths: (readonly string[])[],
  opened: readonly Opened[],
  settings: Settings,
  comparison: Comparison,
): KeyField[] {
  const { naming, rules } = comparison;
  const rule = ruleOf(comparison, part.names.find((name) => rules.has(identity(naming, name))) ?? part.names[0]);
  const mixtures = opened.map(({ census }, side) => census?.get(paths[side][0]));
  const kinds = opened.map(
    ({ sample }, side) => [...(mixtures[side]?.kinds ?? [])].at(0) ?? firstKind(sample, paths[side]),
  );
  const firstSeen = kinds.find((kind) => kind !== undefined);
  const coerces = opened.some(({ input, mixesKinds }) => mixesKinds || !input.typed);
  const mixture = coerces && !rule.left.type ? mixtures.find((each) => each && each.kinds.size > 1) : undefined;
  const name = paths[0].join('.');
  const mixed = mixture?.plan(name, rule.left);
  const type = part.type ?? rule.left.type ?? (coerces ? typeFor((!mixed && firstSeen) || 'text') : undefined);
  const kind = type === undefined && settings.key ? firstSeen : undefined;
  const clash = kinds.findIndex((other) => kind && other && other !== kind);
  if (clash >= 0) {
    throw new RowdiffError(
      'KEY_TYPE',
      `the key ${quote(part.names[0])} is ${kinds[clash]} here but ${kind} in ${opened[kinds.indexOf(kind)].place.side}, so no row would match. ` +
        `Give it a "type", as in ${quote(`${part.names[0]}:text`)} or ${quote(`${part.names[0]}:number`)}.`,
      opened[clash].place,
    );
  }
  return paths.map((path, side) => {
    const reading = side === 0 ? rule.left : rule.right;
    if (path.length > 1) checkNested(opened[side], part, path, side);
    return {
      name,
      path,
      reading: { ...reading, type, ignoreCase: part.ignoreCase || reading.ignoreCase },
      kind,
      mixed: mixed && { ...mixed, typed: opened[side].input.typed },
      descending: part.descending,
      nullsLast: part.nullsLast,
    };
  });
}

/** Throws unless some row has the nested value. */
function checkNested(side: Opened, part: KeyPart, path: readonly string[], index: number): void {
  const last = path[path.length - 1];
  const isThere = side.sample.some((row) => getField(getPath(row, path.slice(0, -1)), last) !== undefined);
  if (!isThere) refuseMissing(side, part, index);
}

function firstKind(sample: readonly Fields[], path: readonly string[]): Kind | undefined {
  const row = sample.find((each) => kindOf(getPath(each, path)) !== 'null');
  return row && kindOf(getPath(row, path));
}
