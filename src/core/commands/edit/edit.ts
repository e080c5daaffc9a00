import { account, EMPTY_TAKE, ledgerOf, NOT_KEPT } from '../../account/account.js';
import { dueOf } from '../../account/due.js';
import { isEmptyTake } from '../../account/keep.js';
import type { Layer } from '../../config/config.js';
import { layersFor } from '../../config/settings.js';
import { writeAsset } from '../../formats/write.js';
import { judgeFile } from '../../gate/judge-file.js';
import { isKept, openBytes, openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import { dueAfterEdits } from './due.js';
import { editClips } from './edit-clips.js';
import { withExtras } from './extras.js';
import type { ClipEdits } from './options.js';
import { planEdits } from './plan.js';
import type { EditedClip, EditResult } from './result.js';

export interface EditJob {
  path: string;
  out: string;
  edits: ClipEdits;
  extras?: boolean;
}

export interface Edited extends Pick<EditResult, 'clips' | 'report' | 'addedRoot' | 'leftOut'> {
  glb: Uint8Array;
  /** Files that the input reads, which must not be overwritten either. */
  resources: string[];
}

/**
 * The project in which the output is judged. What the settings say of the input's character and rules holds for it too;
 * what they say of the input's motion does not, since that is what was edited.
 */
function projectOfOutput(project: Project, { path, out }: EditJob, clips: EditedClip[]): Project {
  const { config } = project;
  const own = layersFor(config, out);
  const inherited = layersFor(config, path)
    .filter((layer) => !own.includes(layer))
    .map(({ files: _, kind, cycle, travel, speed, events, ...layer }): Layer => layer);
  const literally = (name: string): string => name.replace(/[^\p{L}\p{N}_ |()/]/gu, '\\$&');
  const made = clips.flatMap(({ name, kind }): Layer[] =>
    kind ? [{ folder: config.cwd, clips: [literally(name)], kind, rules: {} }] : [],
  );
  const general = own.filter(({ files }) => !files);
  const particular = own.filter(({ files }) => files);
  const layers = inherited.length > 0 ? [...general, ...inherited, ...particular] : own;
  return { ...project, config: { ...config, layers: [...layers, ...made] } };
}

/** Edits a file's clips, and judges the bytes that will be written. */
export async function editFile(project: Project, job: EditJob): Promise<Edited> {
  const file = await openFile(project, job.path);
  const { asset, model, clips, places } = await editClips(project, file, job.edits);
  const glb = await writeAsset(asset, model);
  const judging = projectOfOutput(project, job, clips);
  const result = await openBytes(judging, glb, job.out);
  const finished = withExtras(result, glb, job.extras);
  const names = new Map(places.map((place, at) => [place, clips[at].name]));
  const ledger = ledgerOf(file, (clip, at) => {
    const name = names.get(at);
    if (name !== undefined) return { ...dueAfterEdits(file, at, dueOf(file, clip), job.edits), name };
    if (!isKept(file, clip, planEdits(job.edits).keep)) return NOT_KEPT;
    return isEmptyTake(file.model, clip) ? EMPTY_TAKE : undefined;
  });
  return {
    glb: finished,
    leftOut: account([ledger], finished).flat(),
    report: await judgeFile(judging, result),
    clips,
    addedRoot: model.rig.names.find((name) => !file.model.rig.names.includes(name)),
    resources: [...file.asset.resources.used.keys()],
  };
}
