import { type Command, InvalidArgumentError, Option } from 'commander';
import { splitEscaped, unescapeName } from '../lib/keys/spec.js';

/** The flags of a command, under the names of the library's options. */
// biome-ignore lint/suspicious/noExplicitAny: the library checks every option that it is given
export type Flags = Record<string, any>;

export const STATS_FLAG = ['--stats <file>', 'write the counts as JSON'] as const;
export const EQUAL_NULL_FLAG = ['--no-equal-null', 'a key with a null matches nothing'] as const;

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

/** Call it after the command's arguments are added: their names are those of its inputs. */
function addSpellingFlags(command: Command): Command {
  const sides = command.registeredArguments.map((argument) => argument.name());
  const forOne = sides.length > 1 ? ` (the last three also for one input, as in --${sides[0]}-decimal)` : '';
  command
    .optionsGroup(`Spelling${forOne}:`)
    .option('--trim', 'ignore white space around text')
    .option('--ignore-case', 'ignore letter case')
    .option('--normalize', 'ignore how Unicode composes accents');
  for (const option of [
    new Option('--null <words>', 'words that stand for null, as in NA,NULL').argParser(list),
    new Option('--decimal <mark>', 'point or comma: the decimal mark in 1,234'),
    new Option('--date-order <order>', 'dmy, mdy or ymd: the order in 02/11/24'),
  ]) {
    addPerInput(command, option, sides);
  }
  return command;
}

/** Adds the option, and a hidden twin for each input. Where a twin is given, the value becomes an object by input. */
function addPerInput(command: Command, option: Option, sides: readonly string[]): void {
  const name = option.attributeName();
  const twins = sides.map((side) => new Option(option.flags.replace('--', `--${side}-`)).hideHelp());
  command.addOption(option);
  for (const twin of twins) command.addOption(Object.assign(twin, { parseArg: option.parseArg }));
  command.hook('preAction', () => {
    const flags = command.opts();
    const own = twins.map((twin) => flags[twin.attributeName()]);
    if (own.every((value) => value === undefined)) return;
    const entries = sides.map((side, index) => [side, own[index] ?? flags[name]]);
    command.setOptionValue(name, Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
  });
}

export function addKeyFlags(command: Command): Command {
  command
    .optionsGroup('Keys:')
    .option(
      '-k, --key <columns>',
      'what identifies a row: id, or a,b, or id=customer_id, or id:number:desc',
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .option('--type <column:type>', 'read a column as text, number, boolean, date or timestamp', pairs(':'));
  // What the caller adds next belongs with the keys.
  return addSpellingFlags(command).optionsGroup('Keys:');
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
    .option('--tolerance <column:amount>', 'numbers this close are equal: price:0.01, or price:1%', pairs(':'));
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
