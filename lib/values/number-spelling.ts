import { type Numeric, parseNumber } from './number.js';

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const thousands = (mark: string) => String.raw`[1-9]\d{0,2}([${mark} '’\u00a0\u2009\u202f])\d{3}(?:\1\d{3})*`;
const LAKHS = String.raw`[1-9]\d?(?:,\d\d)+,\d{3}`;
const GROUPED = {
  point: new RegExp(String.raw`^[+-]?(?:${thousands(',')}|${LAKHS})(?:\.\d+)?$`),
  comma: new RegExp(String.raw`^[+-]?${thousands('.')}(?:,\d+)?$`),
};
/** With a true minus sign, or as accounts have it: (3) and 3-. */
const NEGATIVE = /^−|^\((\d.*)\)$|^(\d.*)-$/;
/** Longer text is a number only in its plain spelling. */
const MAX_LENGTH = 1000;

/** What the text stands for under each decimal mark with which it is a number. */
export function numberReadings(given: string): Partial<Record<DecimalMark, Numeric>> {
  if (given.length > MAX_LENGTH) return {};
  const text = given.trim().replace(NEGATIVE, '-$1$2');
  const byPoint = GROUPED.point.test(text) ? text.replace(/[^\d.-]/g, '') : text;
  const byComma = GROUPED.comma.test(text) ? text.replace(/[^\d,-]/g, '') : text;
  return {
    point: parseNumber(byPoint),
    comma: byComma.includes('.') ? undefined : parseNumber(byComma.replace(',', '.')),
  };
}
