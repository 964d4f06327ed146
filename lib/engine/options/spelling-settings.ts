import { badOption, oneOf } from '../../errors.js';
import { DATE_ORDERS } from '../../values/date-spelling.js';
import { isPlainObject } from '../../values/fields.js';
import { DECIMAL_MARKS } from '../../values/number-spelling.js';
import { foldText, type Spelling } from '../../values/reading.js';
import { yesOrNo } from './option-checks.js';
import type { SpellingOptions } from './options.js';

/** Checks the options, and returns what gives the spelling of each of an operator's inputs, by their names. */
export function checkSpelling(options: SpellingOptions): (sides: readonly string[]) => Spelling[] {
  const folds = {
    trim: yesOrNo('trim', options.trim),
    ignoreCase: yesOrNo('ignoreCase', options.ignoreCase),
    normalize: yesOrNo('normalize', options.normalize),
  };
  const nulls = perSide('null', options.null, (words) => {
    if (!Array.isArray(words)) throw badOption('"null" must be a list of words, as in ["NA", "NULL"].');
    return words.map((word) => foldText(String(word), folds));
  });
  const decimals = perSide('decimal', options.decimal, (mark) =>
    oneOf('"decimal"', mark === '.' ? 'point' : mark === ',' ? 'comma' : mark, DECIMAL_MARKS),
  );
  const dateOrders = perSide('dateOrder', options.dateOrder, (order) => oneOf('"dateOrder"', order, DATE_ORDERS));
  return (sides) =>
    sides.map((side) => ({
      ...folds,
      nulls: nulls(side, sides),
      decimal: decimals(side, sides),
      dateOrder: dateOrders(side, sides),
    }));
}

function perSide<T>(option: string, given: unknown, check: (value: unknown) => T) {
  const checked = (value: unknown) => (value === undefined ? undefined : check(value));
  const own = new Map(Object.entries(isPlainObject(given) ? given : {}).map(([side, value]) => [side, checked(value)]));
  const general = isPlainObject(given) ? undefined : checked(given);
  return (side: string, sides: readonly string[]): T | undefined => {
    for (const name of own.keys()) oneOf(`An input in "${option}"`, name, sides);
    return own.get(side) ?? general;
  };
}
