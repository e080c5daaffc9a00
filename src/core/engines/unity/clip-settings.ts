import type { Layer } from '../../config/config.js';
import type { ClipUse } from '../../states/state-set.js';
import { type Fields, isOn, numberIn } from './yaml.js';

// What a clip's settings mean, whether it is a model's or in a file of its own.

/**
 * Where a clip's root motion comes from: a humanoid's body, a generic rig's root node, a motion node, all of whose
 * motion is taken, or nowhere.
 */
export type Root = 'body' | 'node' | 'motion node' | 'none';

/** What the editor calls Bake Into Pose keeps that part of the root's motion in the pose. The rest is extracted. */
function keptBy(clip: Fields, root: Root): Required<NonNullable<ClipUse['keeps']>> {
  const isKept = (flag: unknown): boolean => root === 'none' || (root !== 'motion node' && isOn(flag));
  return {
    travel: isKept(clip.loopBlendPositionXZ),
    climb: isKept(clip.loopBlendPositionY),
    turn: isKept(clip.loopBlendOrientation),
  };
}

/**
 * Unity stores a humanoid's pose against its root transform. The root is under the body and faces as it does, unless the
 * clip's settings base it upon "Original". An offset is taken to have been set so that the body stands and faces ahead.
 */
function placement(clip: Fields): Pick<ClipUse, 'isMirrored' | 'isCentred' | 'isGrounded' | 'facesAhead'> {
  return {
    isMirrored: isOn(clip.mirror),
    isCentred: !(isOn(clip.keepOriginalPositionXZ) && isOn(clip.loopBlendPositionXZ)),
    isGrounded: !isOn(clip.keepOriginalPositionY ?? '1') || numberIn(clip.level) !== 0,
    facesAhead: !isOn(clip.keepOriginalOrientation) || numberIn(clip.orientationOffsetY) !== 0,
  };
}

/** How a state plays the clip. Without `root`, it is not known what becomes of its root motion. */
export function useOf(clip: Fields, root?: Root): Omit<ClipUse, 'clip'> {
  const loop = isOn(clip.loopTime);
  // The editor calls loopBlend "Loop Pose". It spreads the gap at the wrap over the clip, that of the root too.
  const isClosed = loop && isOn(clip.loopBlend);
  return {
    loop,
    offset: numberIn(clip.cycleOffset) || undefined,
    keeps: isClosed ? undefined : root && keptBy(clip, root),
    ...(root === 'body' && placement(clip)),
  };
}

/** The same as settings for the clip in its file. */
export function factsOf(clip: Fields, root?: Root): Partial<Layer> {
  const { isMirrored, isGrounded, facesAhead } = placement(clip);
  const kept = root && keptBy(clip, root);
  return {
    ...(isOn(clip.loopTime) ? { isWrapped: true, isSeamBlended: isOn(clip.loopBlend) } : { playsOnce: true }),
    ...(root === 'body' && { isMirrored, isGrounded, facesAhead }),
    extracts: kept && { travel: !kept.travel, climb: !kept.climb, turn: !kept.turn },
  };
}
