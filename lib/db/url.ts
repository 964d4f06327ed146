import { isUtf8 } from 'node:buffer';
import { badOption, quote } from '../errors.js';

export type DialectName = 'postgres' | 'mysql' | 'sqlite';

/** A URL, or your own pool or connection from pg, mysql2 or better-sqlite3. */
export type Database = string | URL | object;

const SCHEMES = new Map<string, DialectName>([
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
]);
const URL_LIKE = /^(?:sqlite:|[\s"']*(?:(?!file:)[a-z][\w+:]+:\/\/|(?:postgres(?:ql)?|mysql|mariadb):.*@))/i;
const USUAL_URLS = 'postgres://USER@HOST/DATABASE, mysql://USER@HOST/DATABASE or sqlite:FILE';

/** True for a driver's object, and for any URL but a file's, so that a mistyped one is never printed as a path, with its password. */
export function isDatabase(given: unknown): boolean {
  const isUrl = typeof given === 'string' || given instanceof URL;
  return isUrl ? URL_LIKE.test(String(given)) : dialectOfObject(given) !== undefined;
}

/** The file that an `sqlite:` URL names. */
export function sqliteFile(url: string): string | undefined {
  return /^sqlite:(?:\/\/)?(.*)$/is.exec(url)?.[1];
}

/** Percent-encodes each space, and each % that begins no character. The drivers fail on them, or misread the rest. */
export function escapeStrays(url: string): string {
  return url.replace(/(?:%[\da-f]{2})+|[% ]/gi, (part) => {
    const isCode = part.length > 1 && isUtf8(Buffer.from(part.replaceAll('%', ''), 'hex'));
    return isCode ? part : encodeURIComponent(part);
  });
}

/** Throws unless it is a URL or a driver's object. No message holds more of a URL than its scheme. */
export function dialectOf(database: Database): DialectName {
  if (typeof database === 'string' || database instanceof URL) return dialectOfUrl(String(database));
  const dialect = dialectOfObject(database);
  if (dialect) return dialect;
  throw badOption('the database must be a URL, or a pool or connection from pg, mysql2 or better-sqlite3.');
}

function dialectOfObject(given: unknown): DialectName | undefined {
  const has = (method: string) => typeof Object(given)[method] === 'function';
  if (has('query')) return has('execute') ? 'mysql' : 'postgres';
  return has('pragma') ? 'sqlite' : undefined;
}

function dialectOfUrl(url: string): DialectName {
  if (sqliteFile(url)) return 'sqlite';
  const scheme = /^([\w+:]+):\/\//.exec(url)?.[1];
  const dialect = SCHEMES.get(scheme?.toLowerCase() ?? '');
  if (!dialect) {
    throw badOption(
      `a database URL cannot ${scheme ? `begin with ${quote(scheme)}` : 'lack its scheme and ://'}. Use ${USUAL_URLS}.`,
    );
  }
  // After an unescaped / ? or #, the rest of a password would pass for a host or a database, and be printed as one.
  if (
    /^[^/]*\/\/[^/?#@]*:[^/?#@]*(?:[/#][^?]*|\?[^=]*)@/.test(url) ||
    !URL.canParse(url.replace('@/', '@localhost/'))
  ) {
    throw badOption(
      `the ${scheme} URL cannot be read. Percent-encode any of / ? # @ in its password, as in %2F for /.`,
    );
  }
  return dialect;
}
