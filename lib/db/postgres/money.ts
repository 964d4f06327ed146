import { toText } from '../../values/json.js';
import { isNumeric } from '../../values/number.js';
import { type Reading, readValue } from '../../values/reading.js';
import { type Fit, Misfit } from '../column.js';
import { fitExact } from '../values/fit-number.js';

const AMOUNT = /^(\D*?)([.,]?\d(?:.*\d)?)(\D*)$/;

/**
 * The server reads money by its locale: it rounds, and takes the other decimal mark for one between thousands.
 * `zero` is how it spells no money, as in $0.00.
 */
export function moneyFit(zero: string): Fit {
  const [, point = '.', decimals = ''] = /0(\D)(0+)/.exec(zero) ?? [];
  const type = { kind: 'decimal', scale: decimals.length } as const;
  const servers: Reading = { emptyIsNull: false, decimal: point === ',' ? 'comma' : 'point' };
  return (value, _type, reading, round) => {
    if (isNumeric(readValue(value, reading, 'number')))
      return fitExact(value, type, reading, round).replace('.', point);
    // The signs around an amount are for the server to judge.
    const [, before, amount, after] = AMOUNT.exec(toText(value)) ?? [];
    if (amount === undefined) throw new Misfit('it is not a number');
    return before + fitExact(amount, type, servers, round).replace('.', point) + after;
  };
}
