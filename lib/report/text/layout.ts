import { fromDifference, visiblePair } from '../cell-text.js';
import type { Cell } from '../findings.js';

type Colors = ReturnType<typeof import('picocolors').createColors>;

export const NULL = '(empty)';
const ARROW = ' → ';

/** Measures, cuts and colours text for one terminal. It takes text that is already visible. */
export class Layout {
  private constructor(
    readonly width: number,
    readonly colors: Colors,
    /** The columns that text takes up. Colour codes take none. */
    readonly measure: (text: string) => number,
  ) {}

  static async load(width: number, color: boolean): Promise<Layout> {
    const [stringWidth, picocolors] = await Promise.all([import('string-width'), import('picocolors')]);
    const measure = (text: string) => (/^[ -~·…→]*$/.test(text) ? text.length : stringWidth.default(text));
    return new Layout(width, picocolors.default.createColors(color), measure);
  }

  /** Cuts text without colour codes to `room` columns. */
  clip(text: string, room = this.width): string {
    if (this.measure(text) <= room) return text;
    return room < 1 ? '' : `${this.#head(text, room - 1)}…`;
  }

  #head(text: string, room: number): string {
    let head = '';
    for (const character of text) {
      if (this.measure(head + character) > room) break;
      head += character;
    }
    return head;
  }

  padEnd(text: string, room: number): string {
    return text + ' '.repeat(Math.max(room - this.measure(text), 0));
  }

  widest(texts: readonly string[]): number {
    return texts.reduce((most, text) => Math.max(most, this.measure(text)), 0);
  }

  /** Breaks text into lines at spaces, and within a word that is longer than a line. */
  wrap(text: string): string[] {
    const lines: string[] = [];
    for (let rest = text; rest !== ''; ) {
      const head = this.#head(rest, this.width);
      const space = head === rest ? -1 : rest.lastIndexOf(' ', head.length);
      lines.push(space > 0 ? rest.slice(0, space) : head);
      rest = rest.slice(space > 0 ? space + 1 : head.length);
    }
    return lines;
  }

  /** "old → new" in `room` columns, cut so that the place where they differ stays in sight. */
  change(before: Cell, after: Cell, room: number): string {
    const { red, green, dim } = this.colors;
    const both = room - ARROW.length;
    let texts = visiblePair(before, after).map((text) => text ?? NULL);
    const total = (pair: string[]) => this.measure(pair[0]) + this.measure(pair[1]);
    if (total(texts) > both && this.#head(texts[0], both / 2 - 4) === this.#head(texts[1], both / 2 - 4)) {
      const spare = both - total(fromDifference(texts[0], texts[1], 0));
      const density = texts[0].length / this.measure(texts[0]);
      texts = fromDifference(texts[0], texts[1], Math.max(spare / 2, both / 10) * density);
    }
    const old = this.clip(texts[0], Math.max(Math.floor(both / 2), both - this.measure(texts[1])));
    const now = this.clip(texts[1], both - this.measure(old));
    return (before === null ? dim : red)(old) + dim(ARROW) + (after === null ? dim : green)(now);
  }
}
