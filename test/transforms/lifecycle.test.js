import { setImmediate } from 'node:timers/promises';
import { apply, checkSorted, diff, flag, intersect, mergeRows, mergeSorted, partition, sort } from '../../index.ts';
import { describeLifecycle } from '../support/lifecycle.js';

const row = (input, id) => ({ id, from: input });
/** Every other key is on both sides. */
const halfShared = (input, index) => ({ id: 3 * index + (index % 2 && ['a', 'before'].includes(input) ? 1 : 0) });

for (const sorted of [true, false]) {
  const order = sorted ? 'sorted' : 'unsorted';

  describeLifecycle(`${order} diff`, {
    create: (options) => diff({ key: 'id', sorted, ...options }),
    inputs: ['before', 'after'],
    row,
    streams: sorted,
  });

  describeLifecycle(sorted ? 'checkSorted' : 'sort', {
    create: (options) => (sorted ? checkSorted : sort)({ key: 'id', ...options }),
    inputs: ['input'],
    row,
    streams: sorted,
  });

  describeLifecycle(`${order} flag`, {
    create: (options) => flag({ key: 'id', sorted, preset: 'hop', ...options }),
    inputs: ['before', 'after'],
    row: halfShared,
    streams: sorted,
  });

  const outputs = ['both', 'onlyA', 'onlyB'];
  const transform = sorted ? (a) => setImmediate(a) : mergeRows;
  describeLifecycle(`${order} intersect`, {
    create: (options) => intersect({ key: 'id', sorted, outputs, transform, ...options }),
    inputs: ['a', 'b'],
    outputs,
    row: halfShared,
    streams: sorted,
  });

  describeLifecycle(`${order} apply`, {
    create: (options) => apply({ key: 'id', sorted, rejects: true, ...options }),
    inputs: ['before', 'changes'],
    outputs: ['output', 'rejects'],
    row: (input, index) => ({ ...halfShared(input, index), ...(input === 'changes' && { _change: 'changed' }) }),
    streams: sorted,
  });
}

describeLifecycle('partition', {
  create(options) {
    const op = partition({ key: 'id', parts: 2, ...options });
    return Object.assign(op, { part0: op.parts[0], part1: op.parts[1] });
  },
  inputs: ['input'],
  outputs: ['part0', 'part1'],
  feeds: ['pipe'],
  row: (_, id) => ({ id }),
  streams: true,
});

describeLifecycle('mergeSorted', {
  create: ({ input1, input2, ...options }) => mergeSorted({ key: 'id', inputs: [input1, input2], ...options }),
  inputs: ['input1', 'input2'],
  feeds: ['option'],
  row,
  streams: true,
});
