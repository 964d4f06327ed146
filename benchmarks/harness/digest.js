import { scatter } from '../datasets/random.js';

/**
 * A fingerprint of a sequence of records. It ignores the order of a record's members, takes a missing member as null,
 * and takes a number as its text, so that a CSV file and the generator's rows can agree.
 */
export class Digest {
  count = 0;
  inAnyOrder = 0;
  inOrder = 0;

  add = (record) => {
    const hash = hashRecord(record);
    this.count++;
    this.inAnyOrder = (this.inAnyOrder + hash) | 0;
    this.inOrder = scatter(this.inOrder + hash);
  };
}

function hashRecord(record) {
  let sum = 0;
  for (const name in record) {
    const value = record[name];
    if (value === null || value === undefined) continue;
    const hash = typeof value === 'object' ? hashRecord(value) : hashText(String(value), 1);
    sum = (sum + scatter(hashText(name, hash))) | 0;
  }
  return scatter(sum) | 0;
}

function hashText(text, seed) {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}
