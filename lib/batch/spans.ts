import { Page } from './page.js';

export const PLAIN = 0;
export const QUOTED = 1;
/** The bytes do not spell the value: they hold escapes, say. */
export const ESCAPED = 2;

/** Where values stand on a page, without their quotes. */
export class Spans {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly forms: Uint8Array;
  page = Page.allocate(0);

  constructor(count: number) {
    this.starts = new Int32Array(count);
    this.ends = new Int32Array(count);
    this.forms = new Uint8Array(count);
  }
}
