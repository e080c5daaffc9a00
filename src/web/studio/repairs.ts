import { messageOf } from '../../core/base/errors.js';
import { placeIn, type RepairJob } from '../../core/commands/studio/repair-job.js';
import type { FileReport, Finding } from '../../core/gate/report.js';
import { findingsOf } from '../../core/gate/verdict.js';
import type { RepairPreview } from '../../reporters/studio-state.js';
import { clipTargets, hashOf } from '../report/address.js';
import { h } from '../report/dom.js';
import type { Source } from '../report/source.js';

/** The one repair that a page has open. It holds for all of its file's clips, and for one version of that file. */
export interface OpenRepair {
  job: RepairJob;
  version?: string;
  /** While another is made for the same version, the one before stays. */
  preview?: RepairPreview;
  isBusy: boolean;
  /** How it came to be wider than was asked for, why it failed, or where it was saved. */
  remark?: string;
  error?: string;
  saved?: string;
  /** The first version that came after it. */
  overtakenBy?: string;
}

let open: OpenRepair | undefined;

export const versionOf = ({ exports }: Source, path: string): string | undefined =>
  exports.find((told) => told.path === path)?.version;

function show(repair: OpenRepair | undefined): void {
  open = repair;
  dispatchEvent(new Event('redraw'));
}

/** Sliding feet are not marked fixable, since `fix` pins them only on request. Here the animator asks. */
const hasRepair = ({ rule, code, fixable }: Finding): boolean =>
  fixable === true || (rule === 'foot-slide' && code === undefined);

export const isFixable = ({ fixable, severity }: Finding): boolean => fixable === true && severity !== 'info';

export function changesAnything({ clips, meshes }: RepairPreview): boolean {
  return [...clips.flatMap(({ outcomes }) => outcomes), ...meshes].some(({ droppedFor }) => !droppedFor);
}

/** The file's open repair. Of one that a newer version has overtaken only that is told, until the next comes. */
export function repairOf(source: Source, { path }: FileReport): OpenRepair | undefined {
  const version = versionOf(source, path);
  if (open?.job.path !== path) return undefined;
  if (open.version === version) return open;
  const { job, saved, overtakenBy = version } = open;
  open = saved || overtakenBy !== version ? undefined : { job, isBusy: false, overtakenBy };
  return open;
}

/** A repair, with the place in it of the clip that is open. */
export type ShownRepair = RepairPreview & { index: number };

/** The repair to play in place of a file's clip. */
export function shownRepair(source: Source, file: FileReport, clip: number): ShownRepair | undefined {
  const preview = repairOf(source, file)?.preview;
  const index = preview && changesAnything(preview) ? placeIn(preview.report.clips, file.clips, clip) : -1;
  return preview && index >= 0 ? { ...preview, index } : undefined;
}

export const closeRepair = (): void => show(undefined);

/** After an undo, it may no longer be saved. */
export function closeSavedRepair(): void {
  if (open?.saved) closeRepair();
}

/** With `isEnough`, a repair of one rule that does not satisfy it gives way to all of them, if those do. */
export async function startRepair(
  source: Source,
  job: RepairJob,
  isEnough?: (preview: RepairPreview) => boolean,
): Promise<void> {
  const { repairs } = source;
  const version = versionOf(source, job.path);
  const mine: OpenRepair = {
    job,
    version,
    isBusy: true,
    preview: open?.version === version ? open?.preview : undefined,
  };
  if (!repairs) return;
  show(mine);
  const done: OpenRepair = { job, version, isBusy: false };
  try {
    done.preview = await repairs.preview(job);
    if (open === mine && isEnough && !isEnough(done.preview)) {
      const all = { ...job, rule: undefined };
      const preview = await repairs.preview(all);
      const remark = `The repair of ${job.rule} alone is not enough, so all repairs were made.`;
      if (isEnough(preview)) Object.assign(done, { job: all, preview, remark });
    }
  } catch (error) {
    done.error = messageOf(error);
  }
  if (open !== mine) return;
  show(done);
  if (!document.activeElement?.closest('#repair')) document.getElementById('repair')?.focus();
}

export async function saveRepair({ repairs }: Source, repair: OpenRepair): Promise<void> {
  if (!repairs || !repair.preview || repair.isBusy || repair.saved) return;
  // Saving may change the settings, and so the version, before it has answered.
  const mine = { ...repair, saved: 'Saving…', error: undefined };
  show(mine);
  const outcome = await repairs.save(repair.preview).then(
    (saved) => ({ saved }),
    (error) => ({ saved: undefined, error: messageOf(error) }),
  );
  if (open === mine) show({ ...mine, ...outcome });
}

/** For a finding of the clip at `clip`, or of the file. */
export function repairButtons(source: Source, finding: Finding, file: FileReport, clip?: number): HTMLElement[] {
  if (!source.repairs || !hasRepair(finding)) return [];
  const { rule, severity, fixable } = finding;
  const isMended = ({ report }: RepairPreview): boolean => {
    const own = clip === undefined ? report : report.clips[placeIn(report.clips, file.clips, clip)];
    // Another error that has a repair may be the cause, which this one alone would only paper over.
    return !own?.findings.some((left) =>
      left.rule === rule ? left.severity === severity : left.severity === 'error' && left.fixable,
    );
  };
  const isEnough = fixable && severity !== 'info' ? isMended : undefined;
  const onclick = (): Promise<void> => startRepair(source, { path: file.path, rule }, isEnough);
  const hasOthers = findingsOf(file).some((other) => isFixable(other) && other.rule !== rule);
  return [
    h(
      'button',
      { type: 'button', class: 'preview-repair', 'data-key': `repair ${rule}`, onclick },
      'Preview the repair',
    ),
    (hasOthers && isFixable(finding) && repairAllButton(source, file)) || [],
  ].flat();
}

/** Previews all that `fix` would mend in a file. From the list, it opens the first clip that needs it. */
export function repairAllButton(source: Source, file: FileReport, opensClip = false): HTMLElement | false {
  const onclick = (): void => {
    const first = file.clips.findIndex(({ findings }) => findings.some(isFixable));
    const target = clipTargets(file.clips)[Math.max(first, 0)];
    if (opensClip && target) location.hash = hashOf({ file: file.path, ...target });
    startRepair(source, { path: file.path, ending: repairOf(source, file)?.job.ending });
  };
  return (
    source.repairs !== undefined &&
    findingsOf(file).some(isFixable) &&
    h('button', { type: 'button', class: 'repair-all', 'data-key': `repair all ${file.path}`, onclick }, 'Repair all')
  );
}
