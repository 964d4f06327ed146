import { type Fields, isObject } from './fields.js';

export const CHANGE_TYPES = ['added', 'removed', 'changed', 'identical'] as const;
export type ChangeType = (typeof CHANGE_TYPES)[number];

/** The column of a flat row that holds its change type. */
export const CHANGE_COLUMN = '_change';

export type Change<Before = Fields, After = Before> = {
  /** The key's values by column name. */
  key: Fields;
  /** Under `duplicates: 'pair'`, which of the key's rows this is, from 1. */
  occurrence?: number;
} & (
  | { type: 'added'; before?: undefined; after: After }
  | { type: 'removed'; before: Before; after?: undefined }
  | { type: 'changed'; before: Before; after: After; columns: string[] }
  | { type: 'identical'; before: Before; after: After }
);

export function isChange(value: object): value is Change {
  const { type, key, before, after } = value as Fields;
  if (!isObject(key) || !CHANGE_TYPES.includes(type as ChangeType)) return false;
  return (type === 'added' || isObject(before)) && (type === 'removed' || isObject(after));
}
