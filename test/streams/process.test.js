import { expect, test } from 'vitest';
import { runScript } from '../support/script.js';

const run = (body) =>
  runScript(`
    import { Readable } from 'node:stream';
    import { pipeline } from 'node:stream/promises';
    import { diff } from 'rowdiff';
    const report = (how) => (error) => console.log(how, error.code, error.side);
    process.on('uncaughtException', report('thrown'));
    ${body}`).stdout;

test('an input that was never connected is an error when the process runs out of work', () => {
  expect(run(`diff({ key: 'id', before: [{ id: 1 }] }).toArray().catch(report('caught'))`)).toBe(
    'caught NOT_CONNECTED after\n',
  );
});

test('sorted inputs that wait for each other through one producer are an error, not a silent exit', () => {
  const body = `
    const op = diff({ key: 'id', sorted: true });
    const rows = Array.from({ length: 5000 }, (_, id) => ({ id }));
    op.after.write(rows[0]);
    pipeline(rows, op).then(() => op.after.end(), () => {});
    op.toArray().catch(report('caught'))`;
  expect(run(body)).toBe('caught DEADLOCK before\n');
});

const PIPED = `
  const op = diff({ key: 'id', sorted: true });
  Readable.from([{ id: 2 }, { id: 1 }]).pipe(op).resume();
  new Readable({ objectMode: true, read() { this.push({ id: this.id = (this.id ?? 0) + 1 }); } }).pipe(op.after);`;

test('an error that nobody listens for is thrown once', () => {
  expect(run(PIPED)).toBe('thrown NOT_SORTED before\n');
});

test.each(['op', 'op.after'])('an error is not thrown when %s alone has a listener', (port) => {
  expect(run(`${PIPED} ${port}.on('error', report('heard'))`)).toBe('heard NOT_SORTED before\n');
});

test('destroying an operator on purpose throws nothing', () => {
  expect(run(`${PIPED} op.after.on('close', () => console.log('closed')); op.destroy();`)).toBe('closed\n');
});
