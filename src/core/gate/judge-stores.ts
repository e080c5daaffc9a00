import { mergeLayers } from '../config/settings.js';
import { judgeFile, type Validation } from './judge-file.js';
import { type OpenFile, openFile } from './open.js';
import type { Project } from './project.js';
import type { FileReport } from './report.js';
import { addOutcome } from './verdict.js';

/** Adds the clips that an engine's file holds for other things than its first, such as a scene's weapon or its second character. */
async function judgeOtherStores(project: Project, { asset, layers }: OpenFile, report: FileReport): Promise<void> {
  for (const { id, clips = [] } of mergeLayers(layers).stored?.slice(1) ?? []) {
    const due = new Set(clips.filter((name) => !report.clips.some((own) => own.name === name)));
    if (due.size === 0) continue;
    const file = await openFile(project, asset.path, { files: [], store: id });
    const judged = file.character.model.clips.filter(({ name }) => due.has(name));
    const other = await judgeFile(project, file, undefined, judged);
    report.clips.push(...other.clips);
    addOutcome(report, other);
  }
}

/** The other stores' clips come last and have no pictures, since a file is drawn on one model. */
export async function judgeWholeFile(project: Project, file: OpenFile, validation?: Validation): Promise<FileReport> {
  const report = await judgeFile(project, file, validation);
  await judgeOtherStores(project, file, report);
  return report;
}
