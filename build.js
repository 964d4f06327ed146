// Bundles the three entry points: a few large files load several times faster than many small ones.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const packages = Object.keys({ ...dependencies, ...peerDependencies });
/** The command needs these on every run, and finding them in node_modules would take a fifth of its start-up. */
const INLINED = ['commander', 'lossless-json', 'signal-exit'];

// `minifySyntax` keeps names and lines, and turns constants into literals, which the scanners' loops need.
const common = { bundle: true, minifySyntax: true, platform: 'node', target: 'node20.19', outdir: 'dist' };

function licenceOf(name) {
  const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e/i.test(each));
  return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
}

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({ ...common, entryPoints: ['index.ts'], external: packages, format: 'esm', splitting: true }),
  // The command and the thread are CommonJS, which spares them the start-up time of the ES module loader.
  build({
    ...common,
    entryPoints: { cli: 'cli/main.ts', worker: 'lib/engine/worker.ts' },
    external: packages.filter((name) => !INLINED.includes(name)),
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': '__filename' },
  }),
]);
writeFileSync('dist/LICENSES.txt', INLINED.map(licenceOf).join('\n\n'));
