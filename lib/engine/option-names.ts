import { badOption, quote } from '../errors.js';
import type { CompareOptions } from './options.js';

/** The options that change a result without a word if they are passed over. */
const DECISIVE: readonly (keyof CompareOptions)[] = [
  'key',
  'type',
  'duplicates',
  'equalNull',
  'compare',
  'ignore',
  'sharedColumns',
  'tolerance',
  'ignoreCase',
  'null',
  'dateOrder',
];

const stem = (name: string) => name.toLowerCase().replace(/[-_]|s$/g, '');

/** Refuses a slip such as `keys` or `shared_columns`. Other unknown members may be the caller's own. */
export function checkOptionNames(options: object): void {
  for (const name of Object.keys(options)) {
    const meant = DECISIVE.find((known) => known !== name && stem(known) === stem(name));
    if (meant) throw badOption(`there is no option ${quote(name)}. Did you mean ${quote(meant)}?`);
  }
}
