import type { Command } from 'commander';
import { PRESET_NAMES } from '../lib/values/presets.js';
import { pairs } from './flags.js';

/** Adds the flags that say how flat rows are coded. */
export function addCodingFlags(command: Command): Command {
  return command
    .optionsGroup('Flagged rows:')
    .option('--preset <name>', `the code column and codes of ${PRESET_NAMES.join(', ')}`)
    .option('--column <name>', 'the name of the code column')
    .option('--codes <type=code>', 'other codes, as in added=I,removed=D,changed=U', parseCodes);
}

/** A code that is spelled as a whole number is one, as those of the presets are. */
function parseCodes(text: string, earlier: object = {}): object {
  const codes = Object.entries(pairs('=')(text));
  return {
    ...earlier,
    ...Object.fromEntries(
      codes.map(([type, code]) => [type, /^(?:0|-?[1-9]\d{0,14})$/.test(code) ? Number(code) : code]),
    ),
  };
}
