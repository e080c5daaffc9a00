import { DEGREES, Vector3 } from '../base/algebra.js';
import type { FrameRange } from '../base/series.js';
import type { Clip } from '../formats/clip.js';
import { kindOf } from '../infer/kind.js';
import { plantsOf, shiftAt, slideSpeedOf } from '../infer/slide.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { POSE } from '../motion/model.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { legOf } from '../rig/feet.js';
import { bridgeGaps } from './bridge-gaps.js';
import { editedTrack, replaceTracks } from './keys.js';
import { tidyQuaternions } from './quaternions.js';

/** Seconds over which a foot's correction fades once it is in the air. */
const FADE = 0.2;
/** A pass is kept if it leaves less than this share of the sliding. */
const WORTHWHILE = 0.95;

/** Per frame, the world offset that holds a foot where it is in the middle of each contact. */
function holdingOffsets(clip: SampledClip, ranges: FrameRange[], slipInto: (frame: number) => Vector3): Vector3[] {
  const known: (Vector3 | undefined)[] = Array(clip.frames).fill(undefined);
  const isLoop = kindOf(clip).value === 'loop';
  for (const [from, to] of ranges) {
    const drifts = [new Vector3()];
    for (let frame = from + 1; frame <= to; frame++) {
      drifts.push(slipInto(frame).add(drifts[drifts.length - 1]));
    }
    // A loop's ends must stay as they are, so a contact that touches one is held there.
    const [atStart, atEnd] = [isLoop && from === 0, isLoop && to === clip.frames - 1];
    const middle = drifts.reduce((sum, drift) => sum.addScaledVector(drift, 1 / drifts.length), new Vector3());
    for (const [at, drift] of drifts.entries()) {
      const anchor = atEnd
        ? drifts[drifts.length - 1].clone().multiplyScalar(atStart ? at / (drifts.length - 1 || 1) : 1)
        : atStart
          ? new Vector3()
          : middle.clone();
      known[from + at] = anchor.sub(drift);
    }
  }
  return bridgeGaps(known, FADE * clip.fps);
}

/** Pins each foot through its contacts with two-bone IK. The hips are not moved. */
export function lockFeet(clip: SampledClip): Clip {
  const { character, motion } = clip;
  const legs = plantsOf(clip).flatMap((plant) => {
    const leg = legOf(character, plant.track.foot);
    const slip = (frame: number): Vector3 => {
      const [x, z] = shiftAt(clip, plant.track, frame);
      return new Vector3(x, 0, z);
    };
    return leg ? [{ leg, offsets: holdingOffsets(clip, plant.ranges, slip) }] : [];
  });
  const nodes = legs.flatMap(({ leg }) => leg);
  const solved = nodes.map(() => new Float32Array(clip.frames * 4));
  const editor = new PoseEditor(character.model.rig);
  for (let frame = 0; frame < clip.frames; frame++) {
    editor.load(motion.poseAt(frame));
    const bearing = orientationOf(clip).facing[frame] / DEGREES;
    for (const { leg, offsets } of legs)
      if (offsets[frame].lengthSq() > 0)
        editor.reach(leg, offsets[frame], new Vector3(Math.sin(bearing), 0, Math.cos(bearing)));
    for (const [at, node] of nodes.entries())
      solved[at].set(editor.local.subarray(node * POSE + 3, node * POSE + 7), frame * 4);
  }
  const tracks = nodes.map((node, at) =>
    editedTrack(motion, node, 'rotation', (value, frame) => value.set(solved[at].subarray(frame * 4, frame * 4 + 4))),
  );
  return replaceTracks(motion.clip, tidyQuaternions({ ...motion.clip, tracks }).tracks);
}

/** `lockFeet`, repeated while that helps: contacts shift a little as feet are pinned. `sample` evaluates each result. */
export function pinFeet(clip: SampledClip, sample: (keys: Clip) => SampledClip): Clip {
  const once = sample(lockFeet(clip));
  const twice = sample(lockFeet(once));
  return [clip, once, twice].reduce((best, next) =>
    slideSpeedOf(next) < WORTHWHILE * slideSpeedOf(best) ? next : best,
  ).motion.clip;
}
