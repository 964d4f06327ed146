import { describe, expect, test } from 'vitest';
import { readValue } from '../../lib/values/reading.ts';
import { parseTolerance, withinTolerance } from '../../lib/values/tolerance.ts';

const read = (text, type, spelling) => readValue(text, { type, emptyIsNull: true, ...spelling });

describe('numbers', () => {
  test.each([
    ['1250,50', 1250.5],
    ['1,250.50', 1250.5],
    ['1.250,50', 1250.5],
    ['1 250,50', 1250.5],
    ['1\u202f250,5', 1250.5],
    ["1'250.50", 1250.5],
    [' 1,250.50 ', 1250.5],
    ['1,25050E+03', 1250.5],
    ['1,234E+03', 1234],
    ['−7,1', -7.1],
    ['(1,250.50)', -1250.5],
    ['1.250,50-', -1250.5],
    ['-1.234.567', -1234567],
    ['12,34,567.5', 1234567.5],
    ['0,123', 0.123],
    ['1.234', 1.234],
    ['12,345,678,901,234,567,891', 12345678901234567891n],
  ])('reads %j as %s', (text, number) => {
    expect(read(text, 'number')).toBe(number);
  });

  test.each(['1,23,4', '1.2.3', '1,234 567', '12 34', '$5', '1,2.3', ',', '(-3)', '3--', '(3) 4'])(
    'keeps %j as text',
    (text) => {
      expect(read(text, 'number')).toBe(text);
    },
  );

  test('the decimal mark settles only what has two readings', () => {
    const texts = ['1,234', '1.234', '80.25', '80,25'];
    expect(texts.map((text) => read(text, 'number', { decimal: 'comma' }))).toEqual([1.234, 1234, 80.25, 80.25]);
    expect(texts.map((text) => read(text, 'number', { decimal: 'point' }))).toEqual([1234, 1.234, 80.25, 80.25]);
  });

  test('refuses to guess', () => {
    expect(() => read('1,234', 'number')).toThrow('"1,234" can be 1234 or 1.234');
    expect(() => read('1.234', 'number', { decimal: 'mixed' })).toThrow('--decimal');
  });
});

describe('dates', () => {
  test.each([
    ...['15/03/2024', '3/15/2024', '3/15/24', '15.03.2024', '15. 3. 2024', '15-03-2024', '2024/3/15', '2024.03.15'],
    ...['20240315', '2024年3月15日', '15 Mar 2024', '15-Mar-24', '15MAR2024', 'March 15th, 2024', 'Fri, 15 Mar 2024'],
  ])('reads %j', (text) => {
    expect(String(read(text, 'date'))).toBe('2024-03-15');
  });

  test.each([
    ['3/15/2024 2:05 PM', '2024-03-15T14:05:00.000Z'],
    ['3/15/2024, 12:05:09\u202fAM', '2024-03-15T00:05:09.000Z'],
    ['15.03.2024 14:05:09,123456', '2024-03-15T14:05:09.123456Z'],
    ['Fri, 15 Mar 2024 14:05:09 GMT', '2024-03-15T14:05:09.000Z'],
    ['Fri Mar 15 2024 14:05:09 GMT+0100', '2024-03-15T13:05:09.000Z'],
    ['20240315T140509Z', '2024-03-15T14:05:09.000Z'],
    ['2024-03-15 9:05', '2024-03-15T09:05:00.000Z'],
    ['1 Sept 69', '1969-09-01'],
    ['02.11.2024', '2024-11-02'],
    ['05/05/2024', '2024-05-05'],
  ])('reads %j as %s', (text, iso) => {
    expect(String(read(text, 'timestamp'))).toBe(iso);
  });

  test.each(['31/02/2024', '13/13/2024', '15 Mars 2024', '15/03-2024', '3/15/2024 10:00 EST', '3/15/2024 25:00'])(
    'keeps %j as text',
    (text) => {
      expect(read(text, 'timestamp')).toBe(text);
    },
  );

  test('the order settles day, month and year', () => {
    const days = ['dmy', 'mdy', 'ymd'].map((dateOrder) => String(read('02/11/24', 'date', { dateOrder })));
    expect(days).toEqual(['2024-11-02', '2024-02-11', '2002-11-24']);
  });

  test('refuses to guess', () => {
    expect(() => read('02/11/2024', 'date')).toThrow('"02/11/2024" can be 2024-11-02 or 2024-02-11');
  });
});

test.each([
  [100, 101, '1%', true],
  [100, 99, '1%', true],
  [100, 101.0000001, '1%', false],
  [-0.3, -0.33, '10%', true],
  [0, 1e-9, '50%', false],
  [10n ** 30n, 10n ** 30n + 10n ** 27n + 1n, '0.1%', false],
])('%s and %s within %s of the first: %s', (a, b, given, within) => {
  expect(withinTolerance(a, b, parseTolerance('n', given))).toBe(within);
});
