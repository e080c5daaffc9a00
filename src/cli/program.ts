import { CommanderError } from 'commander';
import { isRunError, MotionQcError, toErrorRecord } from '../core/base/errors.js';
import { plain } from '../core/base/escape.js';
import { VERSION } from '../core/base/version.generated.js';
import { addBuild } from './build.js';
import { addCheck } from './check.js';
import { addConvert } from './convert.js';
import { addDiff } from './diff.js';
import { addEdit } from './edit.js';
import { withdrawReport } from './failed-usage.js';
import { addFix } from './fix.js';
import { StrictCommand } from './flags.js';
import { addInit } from './init.js';
import { addInspect } from './inspect.js';
import { addMap } from './map.js';
import { addMeasure } from './measure.js';
import { addMerge } from './merge.js';
import { addPack } from './pack.js';
import { addRetarget } from './retarget.js';
import { addRules } from './rules.js';
import { addStudio } from './studio.js';

const program = new StrictCommand('motionqc')
  .description('A QC gate for skeletal animation in FBX, glTF and BVH.')
  .version(VERSION)
  .showHelpAfterError('(add --help for usage)')
  .addHelpText('after', '\nExit codes: 0 pass; 1 a file or clip failed; 2 the run itself was wrong.')
  .configureOutput({ outputError: (text, write) => write(text.replace(/[^\n]+/g, plain)) })
  .exitOverride();
for (const add of [
  addCheck,
  addConvert,
  addFix,
  addEdit,
  addBuild,
  addStudio,
  addDiff,
  addRetarget,
  addMap,
  addInspect,
  addPack,
  addMeasure,
  addMerge,
  addRules,
  addInit,
])
  add(program);

/** Runs the command line and sets the exit code. Returns the command's name. */
export async function runProgram(): Promise<string | undefined> {
  // Leaving through process.exit runs the handlers that remove half-written files.
  for (const [signal, code] of [
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ] as const)
    process.on(signal, () => process.exit(code));
  // A reader such as `head` may close the pipe; the reports and the exit code still count.
  process.stdout.on('error', () => {});

  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      if (error.exitCode !== 0) await withdrawReport(process.argv.slice(2));
    } else {
      const { code, message, hint } = toErrorRecord(error);
      console.error(`error ${code}: ${plain(message)}\n${plain(hint)}`);
      if (process.env.MOTIONQC_DEBUG) console.error(error);
      process.exitCode = error instanceof MotionQcError && !isRunError(error) ? 1 : 2;
    }
  }
  return program.commands.find((command) => command.name() === program.args[0])?.name();
}
