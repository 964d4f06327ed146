import { expect, test } from 'vitest';
import { node, ROOT } from '../support/script.js';

const run = (...args) => node(args, { cwd: ROOT });

test('the example with two large files finds their changes', () => {
  expect(run('examples/large-files.js', '200000')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('2000 added, 2000 removed, 2000 changed, 194000 identical\n'),
  });
});

test('the example with split2, through2 and stream-json describes its changes', () => {
  expect(run('examples/other-streams.js')).toMatchObject({
    status: 0,
    stdout: 'db1: changed, version 15 -> 16\nweb1: removed\nweb2: added\n',
  });
});
