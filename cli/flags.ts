import { type Command, InvalidArgumentError } from 'commander';
import { splitEscaped, unescapeName } from '../lib/keys/spec.js';

/** The flags of a command, under the names of the library's options. */
// biome-ignore lint/suspicious/noExplicitAny: the library checks every option that it is given
export type Flags = Record<string, any>;

/** Reads `a,b`. The flag may be repeated. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...splitEscaped(text, ',').filter(Boolean).map(unescapeName)];
}

/** Reads `name:value,name:value`, with the separator given. The flag may be repeated. */
export function pairs(separator: string): (text: string, earlier?: Record<string, string>) => Record<string, string> {
  return (text, earlier = {}) => {
    const entries = list(text).map((item) => {
      const at = item.lastIndexOf(separator);
      if (at < 1) throw new InvalidArgumentError(`Write it as NAME${separator}VALUE.`);
      return [item.slice(0, at), item.slice(at + 1)];
    });
    return { ...earlier, ...Object.fromEntries(entries) };
  };
}

export function addKeyFlags(command: Command): Command {
  return command
    .optionsGroup('Keys:')
    .option(
      '-k, --key <columns>',
      'what identifies a row: id, or a,b, or id=customer_id, or id:number:desc',
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .option('--type <column:type>', 'read a column as text, number, boolean, date or timestamp', pairs(':'));
}

export function addMatchFlags(command: Command, duplicates: string): Command {
  return addKeyFlags(command)
    .option('--duplicates <policy>', `when a key repeats: ${duplicates}`)
    .option('--sorted', 'the inputs are in key order: stream them, and check that');
}

export function addCompareFlags(command: Command): Command {
  return command
    .optionsGroup('Comparing:')
    .option('--compare <columns>', 'compare only these', list)
    .option('--ignore <columns>', 'do not compare these', list)
    .option('--shared-columns', 'leave out columns that only one input has')
    .option('--tolerance <column:amount>', 'numbers this close are equal', pairs(':'));
}

export function addResourceFlags(command: Command): Command {
  return command
    .optionsGroup('Resources:')
    .option('--memory <size>', 'memory for sorting (default: 256MB)')
    .option('--threads <count>', 'most threads to use (default: one for each core)', Number)
    .option('--batch-size <size>', 'input in one piece of work (default: 1MB)')
    .option('--temp-dir <folder>', 'where temporary files go');
}

export function addExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText(
    'after',
    `\nExamples:\n${examples.map((example) => `  rowdiff ${command.name()} ${example}`).join('\n')}`,
  );
}
