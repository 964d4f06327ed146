// Bundles the three entry points: a few large files load several times faster than many small ones.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

// `minifySyntax` keeps names and lines, and turns constants into literals, which the scanners' loops need.
const common = {
  bundle: true,
  minifySyntax: true,
  platform: 'node',
  target: 'node20.19',
  packages: 'external',
  outdir: 'dist',
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({ ...common, entryPoints: ['index.ts'], format: 'esm', splitting: true }),
  // The command and the thread are CommonJS, which spares them the start-up time of the ES module loader.
  build({
    ...common,
    entryPoints: { cli: 'cli/main.ts', worker: 'lib/engine/worker.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': '__filename' },
  }),
]);
