import { Random } from './random.js';
import { shapes, standard } from './shapes.js';

/** Each run of this many keys has one added row and one removed, so each side gets 100. A prime. */
const BLOCK = 101;
const STREAMS = { cells: 0, edits: 1, types: 2, before: 3, after: 4 };
const ABSENT = { before: 'added', after: 'removed' };

/**
 * Two sides of generated rows, and the truth about how they differ. A row is an array of cells in the order of
 * `columns`, and a pure function of its index: nothing is held in memory, and every order has the same rows.
 */
export class Dataset {
  #makers;
  #editable;
  #ignored;
  #total;

  /** `size` is the rows a side of the standard shape; other shapes scale it. */
  constructor(name, size) {
    if (!Object.hasOwn(shapes, name)) throw new Error(`No shape is named ${name}`);
    this.shape = { ...standard, ...shapes[name] };
    const { columns, key, ignore, scale, typeOf } = this.shape;
    this.name = name;
    this.size = Math.ceil(size * scale);
    this.key = key;
    this.ignore = ignore;
    this.columns = Object.keys(columns);
    this.compared = this.columns.filter((column) => !key.includes(column) && !ignore.includes(column));
    this.#makers = Object.values(columns);
    this.#editable = this.compared.map((column) => this.columns.indexOf(column));
    this.#ignored = ignore.map((column) => this.columns.indexOf(column));
    this.#total = typeOf ? this.size : Math.ceil((this.size * BLOCK) / 100);
  }

  /** The rows of `before` or `after`, `sorted` by key or `shuffled`. Each side has its own shuffle. */
  *rows(side, order = 'sorted') {
    const indexes = new Uint32Array(this.#total).map((_, index) => index);
    if (order === 'shuffled') new Random(0, STREAMS[side]).shuffle(indexes);
    for (const index of indexes) {
      const type = this.#typeOf(index);
      if (type !== ABSENT[side]) yield this.#row(side, index, type);
    }
  }

  /** The true difference in key order, as `{ type, before, after }`. A side that lacks the row is undefined. */
  *changes(types = ['added', 'removed', 'changed']) {
    for (let index = 0; index < this.#total; index++) {
      const type = this.#typeOf(index);
      if (types.includes(type)) {
        yield { type, before: this.#row('before', index, type), after: this.#row('after', index, type) };
      }
    }
  }

  /** The true number of rows of each type. */
  counts() {
    const counts = { added: 0, removed: 0, changed: 0, identical: 0 };
    for (let index = 0; index < this.#total; index++) counts[this.#typeOf(index)]++;
    return counts;
  }

  toObject(row) {
    const object = {};
    for (let column = 0; column < row.length; column++) object[this.columns[column]] = row[column];
    return object;
  }

  #typeOf(index) {
    if (this.shape.typeOf) return this.shape.typeOf(index);
    // A multiplication modulo a prime permutes the block: the shares are exact, and the places irregular.
    const random = new Random(Math.floor(index / BLOCK), STREAMS.types);
    const place = ((index % BLOCK) * (1 + random.below(BLOCK - 1)) + random.below(BLOCK)) % BLOCK;
    if (place < 2) return place === 0 ? 'added' : 'removed';
    return place < 2 + this.shape.changed ? 'changed' : 'identical';
  }

  #row(side, index, type) {
    if (type === ABSENT[side]) return undefined;
    const random = new Random(index, STREAMS.cells);
    const row = this.#makers.map((make) => make(random, index, this.#total));
    if (side === 'after') this.#edit(row, index, type);
    return row;
  }

  #edit(row, index, type) {
    const random = new Random(index, STREAMS.edits);
    const edited = type === 'changed' ? new Set([random.pick(this.#editable), random.pick(this.#editable)]) : [];
    for (const column of [...edited, ...this.#ignored]) {
      const old = row[column];
      while (row[column] === old) row[column] = this.#makers[column](random, index, this.#total);
    }
  }
}
