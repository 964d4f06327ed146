// Bundles the library, the thread and the command: a few large files load several times faster than many small ones.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const packages = Object.keys({ ...dependencies, ...peerDependencies });
/** The command needs these on every run, and finding them in node_modules would take a fifth of its start-up. */
const INLINED = ['commander', 'lossless-json', 'signal-exit'];

// `minifySyntax` keeps names and lines, and turns constants into literals, which the scanners' loops need.
const common = { bundle: true, minifySyntax: true, platform: 'node', target: 'node20.19', outdir: 'dist' };

// The command and the thread are CommonJS, which spares them the start-up time of the ES module loader.
const commonJs = {
  ...common,
  external: packages.filter((name) => !INLINED.includes(name)),
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define: { 'import.meta.url': '__filename' },
};

function licenceOf(name) {
  const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e/i.test(each));
  return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
}

/** Makes the command one function, as cli/launch.ts expects. A script has no `import()` of its own, so it is given one. */
async function buildCommand() {
  const { outputFiles } = await build({
    ...commonJs,
    entryPoints: ['cli/main.ts'],
    minifyWhitespace: true,
    write: false,
  });
  const body = outputFiles[0].text.replace(/\bimport\(/g, 'importModule(').replace(/[^\0-\x7f]/g, escapeUnit);
  writeFileSync('dist/command.js', `(function (require, __filename, importModule) {${body}})`);
}

const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

function saveBytecode() {
  const warmUp = `
    process.argv = ['', '', 'diff', 'examples/data/old.csv', 'examples/data/new.csv', '--key=sku', '-o', 'dist/warm-up.csv'];
    process.execArgv = [];
    const { script } = require('./dist/cli.cjs');
    process.on('exit', () => {
      fs.writeFileSync('dist/command.bytecode', script.createCachedData());
      fs.rmSync('dist/warm-up.csv');
      process.exitCode = 0;
    });`;
  writeFileSync('dist/command.bytecode', '');
  execFileSync(process.execPath, ['--eval', warmUp], { stdio: 'pipe' });
}

rmSync('dist', { recursive: true, force: true });
await build({ ...common, entryPoints: ['index.ts'], external: packages, format: 'esm', splitting: true });
await build({ ...commonJs, entryPoints: { cli: 'cli/launch.ts', worker: 'lib/engine/worker.ts' } });
await buildCommand();
saveBytecode();
writeFileSync('dist/LICENSES.txt', INLINED.map(licenceOf).join('\n\n'));
