import * as fs from 'node:fs';
import { finished, type Writable } from 'node:stream';
import { promisify } from 'node:util';
import { onExit } from 'signal-exit';
import { draftPath, removeDraft, sweepDrafts } from './drafts.js';
import { GZIP_EXTENSION } from './format.js';

/** Where the bytes of one output go. */
export interface Destination {
  /** Whether a reader sees the bytes before the commit. */
  readonly isLive: boolean;
  /** One call at a time. The bytes are free to be reused once it resolves. */
  write(bytes: Uint8Array): Promise<void>;
  commit(): Promise<void>;
  /** Undoes what it can of an output that was not committed. Does nothing after a commit. */
  discard(error?: Error): void;
}

/** `onError` hears of a stream that fails or closes, also while nothing is written to it. */
export function streamDestination(stream: Writable, onError?: (error: Error) => void): Destination {
  const isStandard = stream === process.stdout || stream === process.stderr;
  let committed = false;
  let rejectWrite: (error: Error) => void = () => {};
  let stopWatching = () => {};
  // A stream that fails in the middle of a write may never call back.
  const ended = new Promise<Error | null | undefined>((resolve) => {
    stopWatching = finished(stream, { readable: false }, (error) => {
      if (error) rejectWrite(error);
      if (error) onError?.(error);
      resolve(error);
    });
  });
  return {
    isLive: true,
    write: (bytes) =>
      new Promise((resolve, reject) => {
        rejectWrite = reject;
        stream.write(Buffer.from(bytes), (error) => (error ? reject(stream.errored ?? error) : resolve()));
      }),
    async commit() {
      committed = true;
      if (isStandard) return stopWatching();
      stream.end();
      const error = await ended;
      if (error) throw error;
    },
    discard(error) {
      if (!committed && !isStandard) stream.destroy(error);
    },
  };
}

/** The file appears whole or not at all, and is compressed if its name ends in .gz. */
export function fileDestination(path: string): Destination {
  const file = plainFile(path);
  return GZIP_EXTENSION.test(path) ? compressing(file) : file;
}

function compressing(file: Destination): Destination {
  const gzip = import('./gzip.js').then(({ gzipInto }) => {
    const { input, copied } = gzipInto(file);
    return { ...streamDestination(input), copied };
  });
  return {
    isLive: file.isLive,
    write: async (bytes) => (await gzip).write(bytes),
    async commit() {
      const { commit, copied } = await gzip;
      await commit();
      await copied;
      await file.commit();
    },
    discard(error) {
      file.discard(error);
      void gzip.then((stream) => stream.discard(error));
    },
  };
}

/** A regular file is written under another name beside its own, then renamed. */
function plainFile(path: string): Destination {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) throw Object.assign(new Error(), { code: 'EISDIR' });
  // A device or a pipe cannot be replaced, nor can the file behind a descriptor such as /dev/stdout.
  if (existing && (!existing.isFile() || /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path))) {
    return streamDestination(fs.createWriteStream(path, { flags: 'a' }));
  }
  const target = existing ? fs.realpathSync(path) : path;
  if (existing) fs.accessSync(target, fs.constants.W_OK);
  sweepDrafts(target);
  const draft = draftPath(target);
  let fd: number | undefined;
  let writing: Promise<unknown> = Promise.resolve();
  const remove = () => removeDraft(draft);
  const forget = onExit(remove);
  try {
    fd = fs.openSync(draft, 'wx', existing?.mode);
  } catch (error) {
    forget();
    throw error;
  }
  /** Whoever takes the descriptor closes it. */
  const takeFd = () => {
    const taken = fd;
    fd = undefined;
    return taken;
  };
  return {
    isLive: false,
    async write(bytes) {
      if (fd === undefined) return;
      const written = promisify(fs.writeFile)(fd, bytes);
      writing = written.catch(() => {});
      await written;
    },
    async commit() {
      fs.closeSync(takeFd() as number);
      if (existing) fs.chmodSync(draft, existing.mode);
      fs.renameSync(draft, target);
      forget();
    },
    discard() {
      const open = takeFd();
      if (open !== undefined) void writing.then(() => fs.close(open, () => {}));
      remove();
      forget();
    },
  };
}
