import type { Compared } from '../compare/compare.js';
import { versionOf } from '../gate/judge-change.js';
import type { OpenFile } from '../gate/open.js';
import type { Project } from '../gate/project.js';
import type { FileReport, Finding } from '../gate/report.js';
import type { ChangeFault } from '../rules/api/change-rule.js';
import { planDeleted, planEdit, planFault, planFinding, planSurface } from './before-and-after.js';
import { picturedIn } from './review-data.js';
import type { Sheet } from './sheets.js';
import { viewerModel } from './viewer-model.js';

/** Of a file's findings, so many get a picture: the gravest, and no symptom. */
const MOST_FINDINGS = 12;

/** The before and after pictures of one file, as plain data. */
export interface ChangePictures {
  /** The later model, then the earlier. */
  models: Uint8Array[];
  /** `of` is a place in `picturedIn(report)`. */
  sheets: { of: number; sheet: Sheet }[];
}

export interface Versions {
  past: Project;
  before: OpenFile;
  today: Project;
  after: OpenFile;
  compared: Compared;
}

const isNews = ({ severity, status, causedBy }: Finding): boolean =>
  severity !== 'info' && status !== undefined && causedBy === undefined;

/** A picture for each thing that broke and each that changed. `model` is the later one, if it has been made. */
export async function planChanges(
  { past, before, today, after, compared }: Versions,
  report: FileReport,
  faults: Map<Finding, ChangeFault>,
  model?: Uint8Array,
): Promise<ChangePictures | undefined> {
  const { comparison, clips } = compared;
  const planned = new Map<object, Sheet | undefined>(
    clips.map((clip) => [clip.change, planEdit(clip, comparison.tolerance)]),
  );
  if (comparison.surface) planned.set(comparison.surface, planSurface(compared, comparison.surface));
  const showing = ({ clips: names }: Finding): number | undefined =>
    names && report.clips.findIndex(({ name }) => name === names[0]);
  const placed = [
    ...report.findings.map((finding) => ({ finding, at: showing(finding) })),
    ...report.clips.flatMap(({ findings }, at) => findings.map((finding) => ({ finding, at }))),
  ].filter(({ finding }) => isNews(finding));
  const gravest = placed.toSorted(
    (a, b) => Number(b.finding.severity === 'error') - Number(a.finding.severity === 'error'),
  );
  for (const { finding, at } of gravest.slice(0, MOST_FINDINGS)) {
    const fault = faults.get(finding);
    if (fault) planned.set(finding, fault.shown && planFault(compared, finding, fault.shown));
    else if (at !== undefined || finding.joint || finding.mesh)
      planned.set(finding, planFinding(compared, finding, at));
  }
  const sheets = picturedIn(report).flatMap((holder, of) => {
    const sheet = planned.get(holder);
    return sheet ? { of, sheet } : [];
  });
  if (sheets.length === 0) return undefined;
  return { models: [model ?? (await viewerModel(today, after)), await viewerModel(past, before)], sheets };
}

export async function planDeletion(
  past: Project,
  before: OpenFile,
  report: FileReport,
): Promise<ChangePictures | undefined> {
  const finding = report.findings.find(isNews);
  if (!finding) return undefined;
  const sheet = planDeleted(versionOf(before), finding);
  return { models: [await viewerModel(past, before)], sheets: [{ of: picturedIn(report).indexOf(finding), sheet }] };
}
