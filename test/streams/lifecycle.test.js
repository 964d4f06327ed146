import { checkSorted, diff, mergeSorted, sort } from '../../index.ts';
import { describeLifecycle } from '../support/lifecycle.js';

const row = (input, id) => ({ id, from: input });
const keyed = (operator, more) => (options) => operator({ key: 'id', ...more, ...options });

describeLifecycle('diff', { create: keyed(diff), inputs: ['before', 'after'], row });
describeLifecycle('sorted diff', {
  create: keyed(diff, { sorted: true }),
  inputs: ['before', 'after'],
  row,
  streams: true,
});
describeLifecycle('sort', { create: keyed(sort), inputs: ['input'], row });
describeLifecycle('checkSorted', { create: keyed(checkSorted), inputs: ['input'], row, streams: true });
describeLifecycle('mergeSorted', {
  create: ({ input1, input2, ...options }) => mergeSorted({ key: 'id', inputs: [input1, input2], ...options }),
  inputs: ['input1', 'input2'],
  feeds: ['option'],
  row,
  streams: true,
});
