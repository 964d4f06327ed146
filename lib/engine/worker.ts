import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { RowdiffError } from '../errors.js';
import type { Reply, Request } from './pool.js';
import { runTask, Tasks } from './tasks.js';

const port = parentPort as MessagePort;
const tasks = new Tasks(workerData);

function answer({ name, args }: Request): Reply {
  try {
    return { result: runTask(tasks, name, args) };
  } catch (error) {
    if (!(error instanceof RowdiffError)) throw error;
    return { failure: { code: error.code, problem: error.problem, file: error.file } };
  }
}

port.on('message', (request: Request) => port.postMessage(answer(request)));
port.postMessage('ready');
