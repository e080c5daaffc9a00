import { fixFile } from '../../core/commands/fix/fix.js';
import { onFoundCharacter } from '../../core/commands/studio/on-found-character.js';
import { endingsFor, type RepairJob, repairedName } from '../../core/commands/studio/repair-job.js';
import { reviewRepair } from '../../core/commands/studio/review-repair.js';
import type { Project } from '../../core/gate/project.js';
import type { FileReport } from '../../core/gate/report.js';
import { packModel } from '../../reporters/versions.js';
import type { Tasks } from './messages.js';

/** In the worker: what `fix` makes of a dropped file, judged by the settings of that file. */
export async function repairDropped(given: Project, original: FileReport, job: RepairJob): ReturnType<Tasks['repair']> {
  const { path, rule, ending = endingsFor(original)[0] } = job;
  const project = { ...given, config: onFoundCharacter(given.config, original) };
  const { glb, clips, meshes, leftOut, sets } = await fixFile(project, {
    path,
    only: rule === undefined ? undefined : [rule],
    isForFbx: ending === '.fbx',
  });
  const {
    bytes,
    model: played,
    ...reviewed
  } = await reviewRepair(project, { original, glb, copy: repairedName(path, ending) });
  const model = played && packModel(played);
  return {
    preview: { ...reviewed, clips, meshes, leftOut, sets, edits: [], model: model?.[0] },
    model,
    bytes,
  };
}
