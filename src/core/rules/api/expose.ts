import { lazy } from '../../base/lazy.js';
import { editedTrack, replaceTracks } from '../../edit/keys.js';
import { sliceClip } from '../../edit/slice.js';
import type { Clip } from '../../formats/clip.js';
import { orientationOf } from '../../measure/heading.js';
import { lowestOf } from '../../measure/lowest.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { type Model, nodeNamed, POSE } from '../../motion/model.js';
import { Motion } from '../../motion/motion.js';
import { floorOf } from '../../profile/floor.js';
import { kindOf } from '../../profile/kind.js';
import { bodyOf } from '../../rig/body.js';
import type { Character } from '../../rig/character.js';
import type { Role } from '../../rig/roles.js';
import { sizeOf } from '../../rig/size.js';
import type { ClipContext } from './define.js';
import type { FileSubject } from './file-subject.js';
import type { ClipEditor, RuleClip, RuleFile } from './subjects.js';

/** The stable face of a clip. Series are copied, so that a plugin cannot change what other rules read. */
function exposeClip(clip: SampledClip): RuleClip {
  const { character, motion } = clip;
  const { names } = character.model.rig;
  const nodeOf = (joint: string, frame: number): number => {
    if (!names.includes(joint)) throw new Error(`there is no joint "${joint}"`);
    if (!Number.isInteger(frame) || frame < 0 || frame >= clip.frames) throw new Error(`there is no frame ${frame}`);
    return nodeNamed(character.model.rig, joint);
  };
  return {
    name: motion.clip.name,
    path: character.path,
    fps: clip.fps,
    frames: clip.frames,
    duration: motion.clip.duration,
    kind: kindOf(clip).value,
    size: sizeOf(character).value,
    floor: floorOf(clip).value,
    joints: bodyOf(character).joints.map((node) => names[node]),
    lowest: lowestOf(clip).heights.slice(),
    heading: orientationOf(clip).heading.slice(),
    jointFor: (role) => names[character.roles.joints.get(role as Role) ?? -1],
    position(joint, frame) {
      const [x, y, z] = motion.path(nodeOf(joint, frame)).subarray(frame * 3);
      return [x, y, z];
    },
    rotation(joint, frame) {
      const [x, y, z, w] = motion.poseAt(frame).subarray(nodeOf(joint, frame) * POSE + 3);
      return [x, y, z, w];
    },
  };
}

export function exposeFile(opened: FileSubject, path: string): RuleFile {
  const { asset, model, character } = opened;
  const clipsOf = lazy((own: Character) => own.model.clips.map((clip) => exposeClip(opened.sample(clip))));
  return {
    path,
    format: asset.format,
    bytes: asset.size,
    size: sizeOf(character).value,
    joints: model.rig.joints.map((node) => model.rig.names[node]),
    meshes: model.parts.map(({ name, triangles }) => ({ name, triangles })),
    get clips() {
      return clipsOf(character);
    },
    opened,
  };
}

/** The public face of the clip is made only for a rule that looks at it. */
export function clipContext<Options>(sampled: SampledClip, options: Options): ClipContext<Options> {
  let exposed: RuleClip | undefined;
  return {
    sampled,
    options,
    get clip() {
      exposed ??= exposeClip(sampled);
      return exposed;
    },
  };
}

export function clipEditor(model: Model, keys: Clip): ClipEditor {
  const motion = (): Motion => new Motion(model, keys);
  return {
    keys,
    trim(first, last) {
      const { times } = motion().timeline;
      if (!(first <= last && first in times && last in times))
        throw new Error(`there are no frames ${first} to ${last}`);
      return clipEditor(model, sliceClip(keys, times[first], times[last]));
    },
    rewrite(joint, property, change) {
      const node = nodeNamed(model.rig, joint);
      if (node < 0) throw new Error(`there is no joint "${joint}"`);
      return clipEditor(model, replaceTracks(keys, [editedTrack(motion(), node, property, change)]));
    },
  };
}
