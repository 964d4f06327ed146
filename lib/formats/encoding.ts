import { TextDecoder } from 'node:util';
import { badOption, quote, RowdiffError } from '../errors.js';
import type { Scope } from '../scope.js';
import { type ByteSource, chunksOf, type FreshBytes } from './bytes.js';
import { lookUpStart } from './signature.js';
import { streamedBytes } from './streamed-bytes.js';
import { NAME_THE_ENCODING } from './utf8.js';

const BYTE_ORDER_MARKS = { '\xef\xbb\xbf': 'utf-8', '\xff\xfe': 'utf-16le', '\xfe\xff': 'utf-16be' };

export function markedEncoding(bytes: FreshBytes): Promise<string | undefined> {
  return lookUpStart(bytes, BYTE_ORDER_MARKS);
}

/** Text as UTF-8. A byte order mark counts for more than `encoding`. */
export async function decoded(bytes: FreshBytes, encoding: string | undefined, scope: Scope): Promise<FreshBytes> {
  const label = (await markedEncoding(bytes)) ?? encoding;
  const decoder = label === undefined ? undefined : decoderOf(label);
  return !decoder || decoder.encoding === 'utf-8' ? bytes : streamedBytes(decode(bytes, decoder), scope);
}

function decoderOf(label: string): TextDecoder {
  try {
    return new TextDecoder(label, { fatal: true });
  } catch {
    throw badOption(`there is no encoding ${quote(label)}. ${NAME_THE_ENCODING}`);
  }
}

async function* decode(bytes: ByteSource, decoder: TextDecoder): AsyncGenerator<string> {
  try {
    for await (const chunk of chunksOf(bytes)) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new RowdiffError(
      'BAD_ENCODING',
      `this is not valid ${decoder.encoding}, or is cut short. ${NAME_THE_ENCODING}`,
    );
  }
}
