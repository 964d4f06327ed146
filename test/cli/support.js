import { readdirSync, readFileSync } from 'node:fs';
import { rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';

/** A folder that holds `files`, and the command run in it. */
export function workspace(files) {
  const path = folder(files);
  return {
    path,
    run: (args, options) => rowdiff(args, { cwd: path(), ...options }),
    read: (name) => readFileSync(path(name), 'utf8'),
    list: (name) => readdirSync(path(name)).sort(),
  };
}
