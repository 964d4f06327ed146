// hyparquet makes maps and structs by assignment. That spells a key as JavaScript does, a Date in local time and to
// the second, and it loses a member named __proto__.
import type { SchemaTree } from 'hyparquet';
import { isPlainObject } from '../../values/fields.js';
import { toText } from '../../values/json.js';

const PROTO = '__proto__';
/** No UTF-8 decodes to this. */
const STAND_IN = '\ud800';

/** Names the members of the nested values of one column chunk. */
export class MemberNames {
  #hasStandIn = false;

  /** What hyparquet is to call a member with this key. */
  of(key: unknown): string {
    if (key !== PROTO) return toText(key);
    this.#hasStandIn = true;
    return STAND_IN;
  }

  /** A column as hyparquet is to see it. */
  inSchema(node: SchemaTree): SchemaTree {
    const element = { ...node.element, name: this.of(node.element.name) };
    return { ...node, element, children: node.children.map((child) => this.inSchema(child)) };
  }

  /** Gives the members of what hyparquet has made their true names. */
  restore(value: unknown): unknown {
    if (!this.#hasStandIn) return value;
    if (Array.isArray(value)) return value.map((item) => this.restore(item));
    if (!isPlainObject(value)) return value;
    const members = Object.entries(value);
    return Object.fromEntries(members.map(([name, each]) => [name === STAND_IN ? PROTO : name, this.restore(each)]));
  }
}
