import { describeSet, judgeStateSet } from '../../gate/judge-states.js';
import { openSet } from '../../gate/open-set.js';
import type { Project } from '../../gate/project.js';
import type { SetReport } from '../../gate/report.js';
import type { PictureOptions } from '../../pictures/file-pictures.js';
import type { SetPictures } from '../../pictures/set-pictures.js';
import type { StateSet } from '../../states/state-set.js';
import type { ManifestSet } from '../inspect/manifest.js';

export interface CheckedSet extends SetPictures {
  report: SetReport;
}

/** Judges one state set, and then plans its pictures. */
export async function checkSet(
  project: Project,
  { set, pictures }: { set: StateSet; pictures: PictureOptions },
): Promise<CheckedSet> {
  const judged = await judgeStateSet(project, set);
  const planned =
    pictures.sheets || pictures.reviews
      ? await (await import('../../pictures/set-pictures.js')).planSetPictures(project, judged, pictures)
      : { sheets: [] };
  return { ...planned, report: judged.report };
}

/** How a set's names resolve, with no rule run. */
export async function inspectSet(project: Project, { set }: { set: StateSet }): Promise<ManifestSet> {
  const opened = await openSet(project, set);
  const { name, source, default: start, states, transitions } = describeSet(project, opened);
  const idOf = (state: string, at: number): string | undefined => {
    const own = opened.set.states.get(state);
    return own?.members.find(({ use }) => use === own.definition.members[at])?.stored.id();
  };
  return {
    name,
    source,
    default: start,
    states: states.map(({ name, clips, loop, members }) => ({
      name,
      clips,
      loop,
      members: members.map((member, at) => ({ ...member, id: idOf(name, at) })),
    })),
    transitions: transitions.map(({ from, to, exit, crossfade }) => ({ from, to, exit, crossfade })),
  };
}
