import { expect, test } from 'vitest';
import { readRows } from '../../index.ts';

test.for(['postgres:/etl:s3cret@db/shop', ' mysql://etl:s3cret@db/shop', '"postgres://etl:s3cret@db/shop"'])(
  'the mistyped URL %s is not taken for a path, and printed',
  (url) => {
    expect(() => readRows(url, { table: 't' })).toThrow(/^a database URL cannot (?!.*s3cret)/i);
  },
);
