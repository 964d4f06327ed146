import { Command, CommanderError } from 'commander';
import { causeOf, printable, RowdiffError } from '../lib/errors.js';
import packageJson from '../package.json' with { type: 'json' };
import { addApply } from './apply.js';
import { addDiff } from './diff.js';
import { addIntersect } from './intersect.js';
import { addPartition } from './partition.js';
import { addSort } from './sort.js';
import { addSync } from './sync.js';

const FAILED = 2;
const COMMANDS = {
  diff: addDiff,
  intersect: addIntersect,
  apply: addApply,
  sort: addSort,
  partition: addPartition,
  sync: addSync,
};

function reportFailure(error: unknown): void {
  if (error instanceof CommanderError) {
    // Commander has printed its own message, or the help.
    process.exitCode = error.exitCode === 0 ? 0 : FAILED;
    return;
  }
  process.exitCode = FAILED;
  // A reader such as `head` has all that it wants.
  if ([error, Object(error).cause].some((each) => each?.code === 'EPIPE')) return;
  process.stderr.write(`rowdiff: ${printable(error instanceof RowdiffError ? error.message : causeOf(error))}\n`);
}

const program = new Command('rowdiff')
  .description('Compare two keyed datasets of any size, and act on the difference.')
  .version(packageJson.version)
  .showHelpAfterError('Add --help to see the options and some examples.')
  .addHelpText('after', '\nExample:\n  rowdiff diff old.csv new.csv --key id -o changes.csv')
  .exitOverride();
// Only the command that is named pays for setting up its flags.
const isNamed = Object.hasOwn(COMMANDS, process.argv[2]);
for (const [name, add] of Object.entries(COMMANDS)) if (!isNamed || name === process.argv[2]) add(program);

// Exit 1 means "different", so no failure may end the process in Node's own way.
process.on('uncaughtException', (error) => {
  reportFailure(error);
  process.exit();
});
program.parseAsync().catch(reportFailure);
