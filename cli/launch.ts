#!/usr/bin/env node
// Starts the command from the bytecode that the build saved: compiling would take a third of a small job's time.
// V8 itself sets aside bytecode from another version of Node, and compiles the source.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

const filename = `${__dirname}/command.js`;
const cachedData = readFileSync(`${__dirname}/command.bytecode`);

/** The build runs a small diff through this, and then saves what was compiled. */
export const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

script.runInThisContext()(require, filename, (name: string) => import(name));
