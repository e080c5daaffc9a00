import { MotionQcError } from '../core/base/errors.js';
import { plain } from '../core/base/escape.js';
import type { CheckOptions } from '../core/commands/check/options.js';
import { DEFAULT_PORT, type StudioOptions } from '../core/commands/studio/options.js';
import { totals } from '../core/gate/occurrences.js';
import type { Report } from '../core/gate/report.js';
import { studio } from '../node/commands/studio.js';
import { type Listener, LiveCheck } from '../node/studio/live-check.js';
import { openBrowser } from '../node/studio/open-browser.js';
import { vetReportOptions, writeReports } from '../node/write-reports.js';
import { type Activity, NO_MODELS_YET } from '../reporters/studio-state.js';
import { printReport, printVerdict } from './print-report.js';
import { showProgress } from './progress.js';

const clockTime = (): string => new Date().toTimeString().slice(0, 8);

/** Shows on stderr what a live check is doing, and says each thing once. */
function activityPrinter(): Listener['onActivity'] {
  let last: Activity = { waiting: [] };
  return (activity) => {
    const { progress, waiting, problem } = activity;
    if (progress) showProgress(progress);
    for (const path of waiting.filter((own) => !last.waiting.includes(own)))
      console.error(`Waiting for ${plain(path)} to be written in full.`);
    if (problem && problem.message !== last.problem?.message)
      console.error(`error ${problem.code}: ${plain(problem.message)}\n${plain(problem.hint)}`);
    last = activity;
  };
}

/** `check --watch`: writes and prints the reports, and again after each change, until it is interrupted. */
export async function watchCheck(inputs: string[], options: CheckOptions): Promise<void> {
  let printed: Report | undefined;
  const live: LiveCheck = new LiveCheck(inputs, options, {
    onActivity: activityPrinter(),
    onStopped: () => live.folder.clear(),
    onVerdict(report) {
      printed = report;
      printVerdict(report, options);
    },
    async onRun(run) {
      if (run) {
        await writeReports(live.folder, run.report, options, run.attachments, run.notes);
        await printReport(run.report, options, printed);
        printed = undefined;
      } else {
        live.folder.clear();
        console.log(NO_MODELS_YET);
      }
      console.log(`${clockTime()}  Watching for changes. Ctrl+C stops.\n`);
    },
  });
  try {
    live.folder.begin();
    vetReportOptions(options);
    // One would accept each new fault as it appears, and the other would move files between shares.
    const misfit = (options.updateBaseline && '--update-baseline') || (options.shard && '--shard');
    if (misfit)
      throw new MotionQcError('USAGE', `${misfit} cannot be used with --watch.`, 'Run it once, without --watch.');
    await live.start();
  } catch (error) {
    live.folder.clear();
    await live.close();
    throw error;
  }
}

/** `studio`: says where the page is, and logs each verdict, until it is interrupted. */
export async function serveStudio(inputs: string[], options: StudioOptions, opens: boolean): Promise<void> {
  const { address } = await studio(inputs, options, {
    onActivity: activityPrinter(),
    onRun(run) {
      const verdict = run && `${run.report.verdict.toUpperCase()}  ${totals(run.report)}`;
      console.error(`${clockTime()}  ${verdict ?? NO_MODELS_YET}`);
    },
  });
  if (options.port === undefined && new URL(address).port !== String(DEFAULT_PORT))
    console.error(`Port ${DEFAULT_PORT} is taken, so the studio is on another.`);
  console.log(address);
  console.error('The studio is at that address, and checks each export as it is saved. Ctrl+C stops it.');
  if (opens) openBrowser(address);
}
