import { clipNamesIn, noClip, requireMatches } from '../../account/keep.js';
import { matchesName } from '../../base/globs.js';
import { tidy } from '../../base/series.js';
import { isKept, openClip, openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { frameSeries } from '../../profile/frame-series.js';
import { bodyOf } from '../../rig/body.js';
import type { Measurements } from './result.js';

export interface MeasureJob {
  path: string;
  /** Globs of the names of the clips. Default: all. */
  keep?: string[];
  /** Globs of the joints whose world positions are wanted. */
  joints?: string[];
}

function columnsOf(clip: SampledClip, joints?: string[]): [name: string, values: Float32Array][] {
  const { lowest, heading, fromFirstPose, feet } = frameSeries(clip);
  const { rig } = clip.character.model;
  const position = (name: string, node: number): [string, Float32Array][] =>
    ['x', 'y', 'z'].map((axis, k) => [`${name}_${axis}`, clip.motion.path(node).filter((_, at) => at % 3 === k)]);
  return [
    ['time', clip.motion.timeline.times],
    ['lowest', lowest],
    ['heading', heading],
    ['from_first_pose', fromFirstPose],
    ...position('hips', Math.max(bodyOf(clip.character).hips, 0)),
    ...feet.flatMap(({ joint, height, speed, down }): [string, Float32Array][] => [
      [`${joint}_height`, height],
      [`${joint}_speed`, speed],
      [`${joint}_planted`, down],
    ]),
    ...rig.joints
      .filter((node) => joints && matchesName(joints, rig.names[node]))
      .flatMap((node) => position(`joint_${rig.names[node]}`, node)),
  ];
}

/** The per-frame series of a file's clips. */
export async function measureFile(project: Project, { path, keep, joints }: MeasureJob): Promise<Measurements> {
  const file = await openFile(project, path);
  requireMatches(keep, clipNamesIn(file));
  const wanted = file.character.model.clips.filter((clip) => isKept(file, clip, keep));
  if (wanted.length === 0) throw noClip(`to measure in ${path}`, keep);
  const numbers = (values: Float32Array): (number | null)[] => Array.from(values, (value) => tidy(value) ?? null);
  const clips = wanted.map((source) => {
    const { clip } = openClip(file, source);
    const series = Object.fromEntries(columnsOf(clip, joints).map(([name, values]) => [name, numbers(values)]));
    return { name: source.name, fps: tidy(clip.fps), frames: clip.frames, series };
  });
  return { schemaVersion: 1, path, clips };
}
