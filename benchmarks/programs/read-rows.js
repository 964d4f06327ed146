import { finished } from 'node:stream/promises';
import { readRows } from '../../dist/index.js';

export const read = (path, emit) => finished(readRows(path).on('data', emit));
