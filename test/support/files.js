import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that holds `files`, by name, and is removed after the test. Returns what makes a path in it. */
export function folder(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'rowdiff-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content);
  return (name = '') => join(dir, name);
}
