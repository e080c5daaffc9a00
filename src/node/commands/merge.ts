import { join } from 'node:path';
import { MotionQcError } from '../../core/base/errors.js';
import { parseWith, readJsonFile } from '../../core/base/json.js';
import { vetOptions } from '../../core/base/options.js';
import { listed } from '../../core/base/text.js';
import { DEFAULT_OUT, REPORTING, type ReportOptions } from '../../core/commands/option-groups.js';
import { Resources } from '../../core/formats/resources.js';
import { type Report, reportSchema, type SetReport } from '../../core/gate/report.js';
import { conclude } from '../../core/gate/verdict.js';
import { picturedIn } from '../../core/pictures/review-data.js';
import { Attachments } from '../../reporters/attachments.js';
import { requireCurrent, requireOneRun } from '../check/shards.js';
import { vetPaths } from '../discover.js';
import { readPageData } from '../page-data.js';
import { nodePlatform } from '../platform.js';
import { isSheetPath, PAGE_DATA, ReportFolder, replaceReport } from '../report-folder.js';
import { vetReportOptions, writeReports } from '../write-reports.js';

interface Part {
  folder: string;
  report: Report;
}

function readPart(folder: string): Part {
  const path = join(folder, 'report.json');
  if (!nodePlatform.stat(path))
    throw new MotionQcError(
      'USAGE',
      `${folder} holds no report.json.`,
      'A run that stops with exit code 2 leaves none. Mend what its log names, and run that shard again.',
    );
  const report = readJsonFile(nodePlatform, path);
  parseWith(reportSchema, report, path);
  // The parsed copy would lose the fields that a later release adds.
  return { folder, report: report as Report };
}

/** A lost shard must not turn into a pass. */
function requireWhole(parts: Part[]): void {
  const shards = parts.flatMap(({ report }) => report.shard ?? []);
  const expected = Array.from({ length: Math.min(shards[0]?.count ?? 0, 10_000) }, (_, at) => at + 1);
  const missing = expected.filter(
    (index) => !shards.some((shard) => shard.index === index && shard.count === expected.length),
  );
  if (missing.length > 0) {
    throw new MotionQcError(
      'USAGE',
      `Shard ${listed(missing.map(String))} of ${expected.length} is missing.`,
      'Give the report folder of every shard; a job that failed must still upload its report.',
    );
  }
  const seen = new Set<string>();
  const twice = parts.flatMap(({ report }) => report.files).find(({ path }) => seen.size === seen.add(path).size);
  if (twice)
    throw new MotionQcError(
      'USAGE',
      `${twice.path} is in more than one of the reports.`,
      'Give each report folder once.',
    );
}

/** Copies a report's pictures. One whose name another report has taken goes to a folder of its own. */
async function copyPictures({ folder, report }: Part, out: ReportFolder, taken: Set<string>): Promise<void> {
  const source = new Resources(nodePlatform, join(folder, 'report.json'), folder);
  const copy = async (path: string): Promise<string> => {
    if (!isSheetPath(path))
      throw new MotionQcError(
        'USAGE',
        `${folder} names the picture ${path}, which is not under sheets/.`,
        'Merge only folders that motionqc wrote.',
      );
    let target = path;
    for (let copyNumber = 2; taken.has(target.toLowerCase()); copyNumber++)
      target = path.replace('sheets/', `sheets/${copyNumber}/`);
    taken.add(target.toLowerCase());
    const bytes = source.find(path);
    if (!bytes)
      throw new MotionQcError(
        'USAGE',
        `${folder} lacks its picture ${path}.`,
        'Upload and download each report folder whole.',
      );
    await out.writeSheet(target, bytes);
    return target;
  };
  for (const file of report.files) {
    for (const shown of [...file.clips, ...picturedIn(file)]) {
      if (shown.sheet) shown.sheet = await copy(shown.sheet);
      if ('preview' in shown && shown.preview) shown.preview = await copy(shown.preview);
    }
  }
  for (const shown of (report.sets ?? []).flatMap(({ states, findings }) => [...states, ...findings]))
    if (shown.sheet) shown.sheet = await copy(shown.sheet);
}

/** Shards were dealt their state sets in turn; this puts them back in order. One that two reports hold counts once. */
function dealt(hands: SetReport[][]): SetReport[] {
  const inTurn = hands.flatMap((sets) => sets.map((set, turn) => ({ set, turn }))).sort((a, b) => a.turn - b.turn);
  // Of two verdicts on one set, a failure must not be the one that is lost.
  const distinct = new Map(inTurn.map(({ set }) => [JSON.stringify([set.source, set.name, set.verdict]), set]));
  return [...distinct.values()];
}

/** Joins the report folders of shards into the report that one run would have written. */
export async function merge(named: string | readonly string[], given: ReportOptions = {}): Promise<Report> {
  const folders = [named].flat();
  vetPaths(folders);
  const options = vetOptions('merge', REPORTING, given);
  const { out = DEFAULT_OUT } = options;
  const work = (folder: ReportFolder): Promise<Report> => mergeInto(folder, folders, options);
  const placeOf = (path: string): string | undefined => nodePlatform.stat(path)?.realPath;
  // A report that is one of the parts must outlast a merge that fails.
  const isPart = placeOf(out) && folders.some((folder) => placeOf(folder) === placeOf(out));
  return isPart ? work(new ReportFolder(out, 'check')) : replaceReport(out, 'check', work);
}

async function mergeInto(out: ReportFolder, folders: string[], options: ReportOptions): Promise<Report> {
  if (folders.length === 0)
    throw new MotionQcError('USAGE', 'No report folder was given.', 'Give the folder of each shard.');
  vetReportOptions(options);
  const { html = true } = options;
  const parts = folders.map(readPart);
  requireOneRun(parts);
  requireWhole(parts);
  for (const part of parts) await requireCurrent(part);
  const attachments = html ? new Attachments(options.maxHtmlSize) : undefined;
  const notes: string[] = [];
  const taken = new Set<string>();
  for (const part of parts) {
    await copyPictures(part, out, taken);
    if (!attachments) continue;
    const data = await readPageData(part.folder);
    for (const block of data?.blocks ?? []) attachments.add(block);
    notes.push(...(data?.omitted ?? [`${part.folder} has no ${PAGE_DATA} to take models and plots from.`]));
  }

  const reports = parts.map(({ report }) => report);
  const distinct = <Item>(items: Item[]): Item[] => [
    ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
  ];
  const report = conclude({
    ...reports[0],
    shard: undefined,
    rules: distinct(reports.flatMap(({ rules }) => rules)),
    notices: distinct(reports.flatMap(({ notices }) => notices)),
    staleBaseline: distinct(reports.flatMap(({ staleBaseline }) => staleBaseline)),
    sets: dealt(reports.toSorted((a, b) => (a.shard?.index ?? 0) - (b.shard?.index ?? 0)).map(({ sets = [] }) => sets)),
    unused: distinct(reports.flatMap(({ unused = [] }) => unused)),
    unknown: distinct(reports.flatMap(({ unknown = [] }) => unknown)),
    files: reports.flatMap(({ files }) => files).sort((a, b) => (a.path < b.path ? -1 : 1)),
  });
  await writeReports(out, report, options, attachments, notes);
  return report;
}
