import { toText } from '../../values/json.js';
import type { ColumnType, Fit } from '../column.js';
import { fitOf } from '../values/fit.js';

const BARE = String.raw`(?:[^ \t-\r{},"\\]|\\.)`;
/** The bounds before an array, an item in quotes, or one without, which may have spaces inside it. */
const TOKEN = new RegExp(String.raw`^\s*\[.*?=|"[^"\\]*(?:\\.[^"\\]*)*"|${BARE}(?:[ \t-\r]*${BARE})*`, 'gs');

const quoted = (item: string) => `"${item.replace(/["\\]/g, '\\$&')}"`;

/** Takes a JavaScript array or the server's text. Each item must fit, as it would in a column of its own. */
export function arrayFit(item: ColumnType): Fit {
  const fitItem = fitOf(item);
  return (value, _type, { emptyIsNull }, round) => {
    const spell = (each: unknown): string => {
      if (each === null || each === undefined) return 'NULL';
      return Array.isArray(each) ? `{${each.map(spell)}}` : quoted(fitItem(each, item, { emptyIsNull }, round));
    };
    if (Array.isArray(value)) return spell(value);
    const text = toText(value);
    // Nothing is known of such items, not even what separates them.
    if (item.kind === 'other' && !item.fit) return text;
    return text.replace(TOKEN, (token, at) => {
      if ((at === 0 && token[0] !== '"') || /^null$/i.test(token)) return token;
      const inner = token[0] === '"' ? token.slice(1, -1) : token;
      return spell(inner.replace(/\\(.)/gs, '$1'));
    });
  };
}
