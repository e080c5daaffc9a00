import { type Command, InvalidArgumentError, Option } from 'commander';

// Flags that several commands share, so that they are spelt and explained once.

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError('It must be a positive number.');
  return Number(text);
}

export function numberFromZero(text: string): number {
  if (!(text.trim() && Number(text) >= 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError('It must be a number, 0 or more.');
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** For a flag that may be repeated. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** For a flag that may be repeated or hold several values. */
export function commaList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())];
}

const UNIT_NAMES: [RegExp, string][] = [
  [/^met(re|er)s?$/, 'm'],
  [/^centimet(re|er)s?$/, 'cm'],
  [/^millimet(re|er)s?$/, 'mm'],
  [/^inch(es)?$/, 'in'],
  [/^f(oo|ee)t$/, 'ft'],
];

function unit(text: string): string | number {
  const name = UNIT_NAMES.find(([pattern]) => pattern.test(text))?.[1] ?? text;
  if (['m', 'dm', 'cm', 'mm', 'in', 'ft'].includes(name)) return name;
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be m, dm, cm, mm, in, ft, or a number of metres.');
}

export function withReadFlags(command: Command): Command {
  return command
    .optionsGroup('Reading:')
    .option('--config <file>', 'config file (default: the nearest motionqc.config.json)')
    .option('--unit <unit>', 'unit of BVH files: m, dm, cm, mm, in, ft, or metres (default: inferred)', unit)
    .option('--encoding <name>', 'text encoding of names in FBX and BVH, such as shift_jis (default: utf-8)')
    .addOption(
      new Option('--fbx-reader <name>', 'FBX reader; ufbx needs the lecodes-assets package').choices([
        'babylon',
        'ufbx',
      ]),
    )
    .option('--root <folder>', 'folder under which models may read buffers and textures')
    .optionsGroup('Running:')
    .option('--timeout <seconds>', 'time limit for one file (default: 300)', positiveNumber);
}

export function withJobsFlag(command: Command): Command {
  return command.option('--jobs <n>', 'worker threads (default: one per core, at most 8)', (text) =>
    positiveNumber(String(wholeNumber(text))),
  );
}

export function withRuleFlags(command: Command): Command {
  return command
    .optionsGroup('Judging:')
    .option('--rules <name-or-file>', 'rule set: recommended, strict, mocap, or a file')
    .option('--mesh <file>', 'model that lends its mesh to clips that have none')
    .option('--loop <glob>', 'clips that are loops; may be repeated', repeated);
}

export function withBaselineFlags(command: Command): Command {
  return command
    .option('--baseline <file>', 'accept the findings in this file (default: motionqc.baseline.json, if it is there)')
    .option('--no-baseline', 'accept no findings');
}

export function withSheetFlags(command: Command): Command {
  return command
    .option('--no-sheets', 'render no contact sheets')
    .option('--browser <path>', 'Chrome, Chromium or Edge executable');
}

export function withReportFlags(command: Command): Command {
  return command
    .optionsGroup('Reporting:')
    .option('-o, --out <folder>', 'folder for the report', 'motionqc-report')
    .option('--reporter <names>', 'also write markdown, junit, sarif or github; comma-separated', commaList)
    .option('--asset-url <url>', 'where the report folder will be published, for pictures in the Markdown')
    .option('--no-html', 'write no report.html')
    .option('--max-html-size <megabytes>', 'most that report.html may embed (default: 64)', positiveNumber)
    .option('-q, --quiet', 'print errors only');
}

/** Commander's names for flags, as the functions behind the commands name them. */
export function toOptions<Options extends object>({
  loop,
  reporter,
  ...flags
}: Options & { loop?: string[]; reporter?: string[] }): Options {
  return { ...flags, loops: loop, reporters: reporter } as Options;
}

export function withExtrasFlag(command: Command): Command {
  return command.option('--extras', 'store loop, speed and footsteps in each animation’s extras');
}
