import type { GLTF } from '@gltf-transform/core';
import { sideOfFoot } from '../../edit/left-strike.js';
import { GlbEditor } from '../../formats/gltf/glb-editor.js';
import { type Notes, notesIn } from '../../formats/notes.js';
import { movedBy, type OpenFile, openBytes, openClip } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import { displacementOf, length2 } from '../../measure/displacement.js';
import { firstBrokenKey } from '../../measure/keys.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { footstepsOf } from '../../profile/footsteps.js';
import { kindOf } from '../../profile/kind.js';
import { measuredSpeedOf, travelOf, treadmillOf } from '../../profile/travel.js';

export interface ExtrasJob {
  glb: Uint8Array;
  /** The path whose name and settings apply. */
  path: string;
  /** Whether every animation gets them. If not, only those that have them are brought up to date. */
  all?: boolean;
}

const short = (value: number): number => Number(value.toFixed(4)) + 0;

/** Where the clip goes, or would go; ahead, if nothing shows. */
function directionOf(clip: SampledClip): number[] {
  const travels = travelOf(clip).value === 'travelling';
  const [x, z] = travels ? displacementOf(clip) : treadmillOf(clip).map((part) => -part);
  const length = length2([x, z]);
  return length > 0 ? [x / length, 0, z / length].map(short) : [0, 0, 1];
}

function playbackNotes(clip: SampledClip): Notes {
  const { times } = clip.motion.timeline;
  const isAdditive = kindOf(clip).value === 'additive';
  const footsteps = (isAdditive ? [] : footstepsOf(clip)).flatMap(({ joint, strikes }) =>
    strikes.map((frame) => ({
      time: short(times[frame]),
      joint: clip.jointName(joint),
      side: sideOfFoot(clip.character, joint),
    })),
  );
  // Where feet show no speed, as in a swim, the travel that was removed does.
  const speed = measuredSpeedOf(clip).value || notesIn(clip.motion.clip.attached?.extras).speed || 0;
  return {
    version: 1,
    loop: kindOf(clip).value === 'loop',
    inPlace: travelOf(clip).value === 'in-place',
    speed: isAdditive ? 0 : short(speed),
    direction: directionOf(clip),
    footsteps: footsteps.sort((a, b) => a.time - b.time),
  };
}

/** The GLB that `file` was opened from, with what a game needs to play each clip in its animation's extras. */
export function withExtras(file: OpenFile, glb: Uint8Array, all = false): Uint8Array {
  const editor = new GlbEditor(glb as Uint8Array<ArrayBuffer>, file.asset.resources);
  const notesOf = ({ extras }: GLTF.IAnimation): Notes => Object(Object(extras).motionqc);
  let isChanged = false;
  for (const [at, animation] of (editor.json.animations ?? []).entries()) {
    const keys = file.character.model.clips[at];
    const { extras = {} } = animation;
    // Extras may be any JSON, and only an object has room for more.
    const hasRoom = typeof extras === 'object' && !Array.isArray(extras);
    if (!(all || 'footsteps' in notesOf(animation)) || !hasRoom || firstBrokenKey(keys)) continue;
    const { clip } = openClip({ ...file, character: movedBy(file, keys)[0] }, keys);
    animation.extras = { ...extras, motionqc: { ...notesOf(animation), ...playbackNotes(clip) } };
    isChanged = true;
  }
  return isChanged ? editor.finish() : glb;
}

/** The last step on a finished GLB. Only its JSON changes. */
export async function writeExtras(project: Project, { glb, path, all }: ExtrasJob): Promise<Uint8Array> {
  return withExtras(await openBytes(project, glb as Uint8Array<ArrayBuffer>, path), glb, all);
}
