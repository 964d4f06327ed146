import { readdirSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { folder } from './files.js';
import { openFiles, seesOpenFiles } from './leaks.js';
import { collector } from './rows.js';

const ROWS = 300;
const HIGH_WATER_MARK = 4;
const until = (condition) => vi.waitUntil(condition, { interval: 1, timeout: 20_000 });

/**
 * Crosses every port of an operator with an error, an abort, an early close and a slow consumer.
 *
 * `create(options)` makes the operator, keyed by `id`. Its ports but the first input and the first output are its
 * members. `row(input, index)` must give rows in key order, from which each output gets at least a third of the count.
 * `feeds` are the ways to connect inputs. An operator that `streams` puts out rows before its inputs end; any other
 * goes to disk here.
 */
export function describeLifecycle(name, subject) {
  const { inputs, outputs = ['output'], feeds = ['pipe', 'option'], streams } = subject;
  const ports = [...inputs, ...outputs];

  describe.each(feeds)(`${name}, fed by %s`, (feed) => {
    const start = (state) => startRun({ ...subject, outputs }, feed, state);

    describe.each(['at once', 'while reading', 'while writing'])('%s', (moment) => {
      const reach = async () => {
        const run = start({ hangs: moment === 'while reading', stalls: moment === 'while writing' });
        if (moment === 'while reading') await until(() => run.sources.every(({ sent }) => sent > ROWS / 2));
        if (moment === 'while writing') await until(() => run.ports[outputs[0]].readableLength >= HIGH_WATER_MARK);
        if (moment === 'while writing' && !streams && seesOpenFiles) expect(openFiles(run.dir)).not.toEqual([]);
        return run;
      };
      // By then, the inputs of an operator that does not stream have ended.
      const open = moment === 'while writing' && !streams ? outputs : ports;

      test.each(open)('an error on %s ends every port with it', async (port) => {
        const run = await reach();
        const error = new Error('broken');
        run.ports[port].destroy(error);
        await expectFailure(run, (actual) => expect(actual).toBe(error));
      });

      test.each(open)('an early close of %s is an error on the others', async (port) => {
        const run = await reach();
        run.ports[port].destroy();
        await expectFailure(run, (error) => expect(error.code).toBe('CLOSED_EARLY'), run.ports[port]);
      });

      test('an abort ends every port', async () => {
        const run = await reach();
        run.controller.abort();
        await expectFailure(run, (error) => expect(error.code).toBe('ABORT_ERR'));
      });
    });

    test.each(inputs)('a source of %s that closes early is an error, never an end', async (input) => {
      const run = start({ hangs: true });
      const source = run.sources[inputs.indexOf(input)];
      await until(() => source.sent > ROWS / 2);
      source.destroy();
      await expectFailure(run, (error) => expect(error).toMatchObject({ code: 'CLOSED_EARLY', side: input }), source);
    });

    test.each(outputs)('a slow consumer of %s loses no row, and all is freed at the end', async (slow) => {
      const [quick, slowed] = [start({}), start({ slow })];
      await Promise.all([...quick.done, ...slowed.done]);
      expect(slowed.sinks[outputs.indexOf(slow)].items.length).toBeGreaterThanOrEqual(ROWS / 3);
      expect(slowed.sinks.map(({ items }) => items)).toEqual(quick.sinks.map(({ items }) => items));
      await expectFreed(slowed);
    });

    test.each(streams ? outputs : [])('a stalled consumer of %s holds back every input', async (stalled) => {
      const run = start({ stalls: stalled, rows: 1e6 });
      await until(() => run.ports[stalled].readableLength >= HIGH_WATER_MARK);
      for (let turn = 0; turn < 200; turn++) await setImmediate();
      expect(Math.max(...run.sources.map(({ sent }) => sent))).toBeLessThan(ROWS);
      run.controller.abort();
      await expectFreed(run);
    });
  });
}

function startRun({ create, inputs, outputs, row }, feed, { hangs, stalls, slow, rows = ROWS }) {
  const dir = folder()();
  const controller = new AbortController();
  const sources = inputs.map((input) => sourceOf((index) => row(input, index), rows, hangs));
  const given = feed === 'option' ? Object.fromEntries(inputs.map((input, index) => [input, sources[index]])) : {};
  const op = create({
    ...given,
    signal: controller.signal,
    tempDir: dir,
    memory: 8000,
    highWaterMark: HIGH_WATER_MARK,
  });
  const own = (names) => Object.fromEntries(names.map((port) => [port, op[port] ?? op]));
  const ports = { ...own(inputs), ...given, ...own(outputs) };
  if (feed === 'pipe') for (const [index, input] of inputs.entries()) sources[index].pipe(ports[input]);
  const sinks = outputs.map((output) => collector({ slow: output === slow }));
  for (const [index, sink] of sinks.entries()) if (stalls === true || stalls === outputs[index]) sink.cork();
  const done = outputs.map((output, index) => pipeline(ports[output], sinks[index]));
  for (const promise of done) promise.catch(() => {});
  return { dir, controller, sources, ports, sinks, done };
}

function sourceOf(row, count, hangs) {
  const source = new Readable({
    objectMode: true,
    highWaterMark: 1,
    read() {
      if (source.sent < count) this.push(row(source.sent++));
      else if (!hangs) this.push(null);
    },
  });
  return Object.assign(source, { sent: 0 });
}

/** Every port but `closed`, and those that had ended, must hold an error that passes `check`. */
async function expectFailure(run, check, closed) {
  await expectFreed(run);
  const hasEnded = (stream) => stream.readableEnded ?? stream.writableFinished;
  for (const stream of Object.values(run.ports)) if (stream !== closed && !hasEnded(stream)) check(stream.errored);
  const results = await Promise.allSettled(run.done);
  expect(results.map(({ status }) => status)).not.toContain('fulfilled');
}

async function expectFreed({ ports, dir }) {
  await until(() => Object.values(ports).every(({ closed }) => closed));
  expect([...openFiles(dir), ...readdirSync(dir)]).toEqual([]);
}
