import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { folder } from './files.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A user's project that holds `files`, and has the built package and its development dependencies installed. */
export function project(files = {}) {
  const path = folder({ 'package.json': '{"type":"module"}', ...files });
  mkdirSync(path('node_modules'));
  symlinkSync(ROOT, path('node_modules/rowdiff'));
  for (const name of readdirSync(join(ROOT, 'node_modules'))) {
    symlinkSync(join(ROOT, 'node_modules', name), path(`node_modules/${name}`));
  }
  return path;
}

export const node = (args, options) =>
  spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 50_000, ...options });

/** Runs a module in a process of its own, where it can import 'rowdiff'. */
export const runScript = (source, cwd = ROOT) => node(['--input-type=module', '--eval', source], { cwd });

/** What the compiler says of a user's TypeScript files, by name. */
export function typeErrors(files) {
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', target: 'es2023', types: ['node'] };
  const path = project({ ...files, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const { stdout, stderr } = node([join(ROOT, 'node_modules/typescript/bin/tsc')], { cwd: path() });
  return stdout + stderr;
}
