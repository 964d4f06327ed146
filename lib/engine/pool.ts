import { createRequire } from 'node:module';
import type { Worker } from 'node:worker_threads';
import { causeOf, type ErrorCode, RowdiffError } from '../errors.js';
import type { Settings } from './options/settings.js';
import type { Plan } from './plan/plan.js';
import { runTask, type TaskName, Tasks } from './tasks.js';

export interface Request {
  name: TaskName;
  args: unknown[];
}

export interface Reply {
  result?: unknown;
  failure?: { code: ErrorCode; problem: string; file?: string };
}

/** Rejections are safe to leave unheard, for a caller that has failed already. */
export type RunTask = <Name extends TaskName>(
  name: Name,
  ...args: Parameters<Tasks[Name]>
) => Promise<ReturnType<Tasks[Name]>>;

interface Thread {
  worker: Worker;
  ready: boolean;
  /** A thread answers in order. */
  waiting: { resolve(result: never): void; reject(error: unknown): void }[];
}

/** Enough that a thread does not run dry while the caller's thread does a task of its own. */
const QUEUE_DEPTH = 3;
/** A thread takes some 30 ms to start, so it pays only from this many batches of input. */
const THREADS_FROM_BATCHES = 24;

/** About how much shared memory a job takes for each byte of its input, and the most that is worth telling of. */
const SHARED_PER_BYTE = 4;
const MOST_GARBAGE = 32 * 2 ** 20;

/**
 * The collector does not count shared memory, so that of finished jobs would pile up. It does count this buffer,
 * which is never touched and so costs no memory.
 */
function hintGarbage(inputBytes: number): void {
  new ArrayBuffer(Math.min(inputBytes * SHARED_PER_BYTE, MOST_GARBAGE));
}

/** Runs tasks on other threads while they have room, and else on the caller's. */
export class Pool {
  readonly #plan: Plan;
  readonly #settings: Settings;
  readonly #tasks: Tasks;
  readonly #threads: Thread[] = [];
  #bytes = 0;
  #failure: unknown;
  #closed: Promise<unknown> | undefined;

  constructor(plan: Plan, settings: Settings) {
    this.#plan = plan;
    this.#settings = settings;
    this.#tasks = new Tasks(plan, settings.codec);
  }

  get hasThreads(): boolean {
    return this.#threads.length > 0;
  }

  /** Whether a task would go to another thread now. */
  get hasRoom(): boolean {
    return this.#leastBusy() !== undefined;
  }

  /** Tells of input that is coming. */
  expect(bytes: number): void {
    this.#bytes += bytes;
    if (!this.hasThreads) this.#grow();
  }

  readonly run: RunTask = (name, ...args) => this.#runOn(this.#leastBusy(), name, args);

  /** For each other thread that has started, what runs tasks on it in order, however busy it is. */
  pinned(): RunTask[] {
    return this.#threads
      .filter(({ ready }) => ready)
      .map(
        (thread): RunTask =>
          (name, ...args) =>
            this.#runOn(thread, name, args),
      );
  }

  #runOn(thread: Thread | undefined, name: TaskName, args: unknown[]): Promise<never> {
    const result = new Promise<never>((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      if (thread) {
        thread.waiting.push({ resolve, reject });
        thread.worker.ref();
        thread.worker.postMessage({ name, args } satisfies Request);
      } else {
        this.#grow();
        resolve(runTask(this.#tasks, name, args) as never);
      }
    });
    result.catch(() => {});
    return result;
  }

  /** Resolves when every thread has stopped. */
  close(): Promise<unknown> {
    this.#fail(new Error('The threads have been stopped.'));
    if (!this.#closed) hintGarbage(this.#bytes);
    this.#closed ??= Promise.all(this.#threads.map(({ worker }) => worker.terminate()));
    return this.#closed;
  }

  #leastBusy(): Thread | undefined {
    let best: Thread | undefined;
    for (const thread of this.#threads) {
      if (thread.ready && thread.waiting.length < (best?.waiting.length ?? QUEUE_DEPTH)) best = thread;
    }
    return best;
  }

  /** Adds a thread, unless one is still starting: that one may be enough. */
  #grow(): void {
    const { threads, batchSize } = this.#settings;
    if (this.#bytes < THREADS_FROM_BATCHES * batchSize || this.#threads.length + 1 >= threads) return;
    if (this.#failure || this.#threads.some(({ ready }) => !ready)) return;
    const require = createRequire(import.meta.url);
    const { Worker } = require('node:worker_threads') as typeof import('node:worker_threads');
    const worker = new Worker(require.resolve('#worker'), {
      workerData: this.#plan,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    const thread: Thread = { worker, ready: false, waiting: [] };
    const died = (cause: unknown) => {
      const problem = `a thread failed: ${causeOf(cause)}. Run again with "threads" set to 1 (--threads 1).`;
      this.#fail(new RowdiffError('THREAD_FAILED', problem, {}, { cause }));
    };
    worker.on('error', died).on('exit', (code) => died(new Error(`it stopped with code ${code}`)));
    worker.on('message', ({ result, failure }: Reply) => {
      const waiter = thread.waiting.shift();
      thread.ready = true;
      // An idle thread must not keep the process alive.
      if (thread.waiting.length === 0 && !this.#closed) worker.unref();
      if (failure) waiter?.reject(new RowdiffError(failure.code, failure.problem, { file: failure.file }));
      else waiter?.resolve(result as never);
    });
    this.#threads.push(thread);
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    for (const { waiting } of this.#threads) for (const { reject } of waiting.splice(0)) reject(this.#failure);
  }
}
