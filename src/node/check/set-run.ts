import { gzipSync } from 'node:zlib';
import { isRunError, toErrorRecord } from '../../core/base/errors.js';
import { distinctFileNames } from '../../core/base/escape.js';
import { displayPath } from '../../core/base/paths.js';
import type { CheckedSet } from '../../core/commands/check/check-set.js';
import { narrowedTo } from '../../core/config/settings.js';
import type { SetReport } from '../../core/gate/report.js';
import { modelBlockId } from '../../core/pictures/review-data.js';
import { type SetReview, setBlockId } from '../../core/pictures/set-review-data.js';
import type { SetSheet } from '../../core/pictures/set-sheets.js';
import type { StateSet } from '../../core/states/state-set.js';

import { nodePlatform } from '../platform.js';
import { drawPictures, notDrawn } from '../render/sheets.js';
import type { Run } from './run.js';

/** A state set judged and drawn: what the cache keeps. */
interface FinishedSet {
  report: SetReport;
  sheets: { of: SetSheet['of']; title: string; bytes: Uint8Array }[];
  review?: SetReview;
  /** The GLB for the HTML report, gzipped. */
  model?: Uint8Array;
}

/** The gate never passes what it could not judge. */
function failedSet({ name, source, engine }: StateSet, error: unknown, cwd: string): SetReport {
  const { code, message, hint } = toErrorRecord(error);
  const finding = {
    rule: 'state-set',
    severity: 'error',
    code: `unreadable:${code}`,
    property: 'files',
    message,
    hint,
  } as const;
  return {
    name,
    verdict: 'fail',
    source: displayPath(cwd, source),
    engine,
    states: [],
    transitions: [],
    findings: [finding],
    skipped: [],
    unknown: [],
  };
}

/** Undefined if they could not be drawn, which costs the set its pictures and nothing else. */
async function draw(
  { model, sheets, report }: CheckedSet,
  { pool, notices }: Run,
): Promise<FinishedSet['sheets'] | undefined> {
  if (!model || sheets.length === 0) return [];
  try {
    const drawn = await drawPictures(pool, [model], sheets);
    return sheets.map(({ of, sheet }, at) => ({
      of,
      // The folder is named after the set, so the file's name leaves that out.
      title: sheet.title.slice(`${report.name}: `.length),
      bytes: drawn[at].sheet,
    }));
  } catch (error) {
    notices.set('RENDER_FAILED', notDrawn('The sheets of a state set', error));
    return undefined;
  }
}

/** Judges a set, and leaves its drawing in the backlog, which later adds the sheets to the report that is returned. */
export async function runSet(set: StateSet, folder: string, run: Run): Promise<SetReport> {
  const { config, cache, dependencies, wants, pool } = run;
  const slot = JSON.stringify([set.source, set.name, wants]);
  const judgedUnder = set.files.length > 0 ? set.files : [set.source];
  const key =
    cache &&
    JSON.stringify([config.cwd, set, await Promise.all(judgedUnder.map((path) => dependencies.fingerprint(path)))]);
  const cached = key && (await cache?.get<FinishedSet>(slot, key));
  if (cached) {
    await publishSet(cached, cached.report, folder, run);
    return cached.report;
  }
  let judged: CheckedSet;
  try {
    const own = narrowedTo(config, (await dependencies.ofSet(set)).content);
    judged = await pool.run('checkSet', { set, config: own, run: run.id, pictures: wants }, [], set.files.length + 1);
  } catch (error) {
    if (isRunError(error)) throw error;
    return failedSet(set, error, config.cwd);
  }
  const { report } = judged;
  // The cache keeps the copy, which no baseline has touched.
  const finish = async (copy: CheckedSet): Promise<void> => {
    const sheets = await draw(copy, run);
    const model = copy.review && copy.model && gzipSync(copy.model, { level: 4 });
    const finished = { report: copy.report, review: copy.review, sheets: sheets ?? [], model };
    if (key && sheets) await cache?.set(slot, key, finished);
    await publishSet(finished, report, folder, run);
  };
  await (judged.sheets.length > 0 ? run.backlog.add(judged, finish) : finish(judged));
  return report;
}

/** Writes a set's sheets into `folder`, notes their paths in `report`, and hands the page what it embeds. */
async function publishSet(
  { sheets, review, model }: FinishedSet,
  report: SetReport,
  folder: string,
  { out, attachments }: Run,
): Promise<void> {
  const names = distinctFileNames(sheets.map(({ title }) => title.replace(' -> ', '-to-')));
  for (const [at, { of, bytes }] of sheets.entries()) {
    const shown = 'finding' in of ? report.findings[of.finding] : report.states[of.state];
    shown.sheet = `${folder}/${names[at]}.png`;
    await out.writeSheet(shown.sheet, bytes);
  }
  if (!attachments || !review || !model) return;
  const modelId = modelBlockId(nodePlatform.sha256(model));
  const add = (id: string, bytes: Uint8Array): void =>
    attachments.add({ id, failing: report.verdict === 'fail', data: Buffer.from(bytes).toString('base64') });
  add(modelId, model);
  add(setBlockId(report), gzipSync(JSON.stringify({ ...review, model: modelId })));
}
