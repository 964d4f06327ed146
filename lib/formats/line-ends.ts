import type { Scope } from '../scope.js';
import { type ByteSource, chunksOf, type FreshBytes } from './bytes.js';
import { peekUntil } from './signature.js';
import { streamedBytes } from './streamed-bytes.js';

/**
 * Turns `odd`, a line end that the scanners do not know, into LF, if the start of the text matches `symptom`.
 * That start is looked at once it matches `enough`, which by default is at the end of the first line.
 */
export async function mendLineEnds(
  bytes: FreshBytes,
  symptom: RegExp,
  odd: string,
  scope: Scope,
  enough = /\n|\r[^\r]|\r\r\r/,
): Promise<ByteSource> {
  const start = await peekUntil(bytes, enough);
  return symptom.test(start) ? streamedBytes(mend(bytes, odd), scope) : bytes;
}

async function* mend(bytes: ByteSource, odd: string): AsyncGenerator<Buffer> {
  let returns = '';
  for await (const chunk of chunksOf(bytes)) {
    const text = (returns + chunk.toString('latin1')).replaceAll(odd, '\n');
    returns = /\r*$/.exec(text.slice(-odd.length))?.[0] ?? '';
    yield Buffer.from(text.slice(0, text.length - returns.length), 'latin1');
  }
  yield Buffer.from(returns);
}
