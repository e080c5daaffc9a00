import { Vector3 } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { type FrameRange, highest, mean, quantile } from '../../base/series.js';
import { count, length } from '../../base/text.js';
import { editedTrack, replaceTracks } from '../../edit/keys.js';
import { mirrorClip } from '../../edit/mirror.js';
import { symmetryOf } from '../../edit/twins.js';
import type { Clip } from '../../formats/clip.js';
import { joltsOf, largeJointsOf } from '../../measure/jolts.js';
import { SampledClip } from '../../measure/sampled-clip.js';
import { subtree } from '../../motion/model.js';
import { Motion } from '../../motion/motion.js';
import { cutsOf, isStepped } from '../../profile/cuts.js';
import { limbsOf } from '../../rig/limbs.js';
import { BROKEN, type Fault } from '../api/fault.js';

// A tracker that takes left for right gives each limb its twin's pose, from one cut to the next.

/** Sides were swapped if swapping them back leaves under this share of each cut. */
const LEFT_OVER = 0.25;

interface Swap {
  limbs: 'legs' | 'arms' | 'limbs';
  ranges: FrameRange[];
  /** The clip with the sides swapped back. */
  keys: Clip;
}

/** The clip in which `nodes` take their rotations from `other` on some frames. */
function spliced({ motion }: SampledClip, other: Motion, nodes: number[], ranges: FrameRange[]): Clip {
  const tracks = nodes.flatMap((node) => {
    const values = other.channel(node, 'rotation')?.values;
    if (!values) return [];
    return editedTrack(motion, node, 'rotation', (value, frame) => {
      if (ranges.some(([from, to]) => frame >= from && frame <= to))
        value.set(values.subarray(frame * 4, frame * 4 + 4));
    });
  });
  return replaceTracks(motion.clip, tracks);
}

/** The swap of sides that explains a clip's cuts, if one does. Twins' keys are tried as mirror images, and as they are. */
export const swapOf = lazy((clip: SampledClip): Swap | undefined => {
  const { character, motion, facts } = clip;
  const { model } = character;
  const cuts = cutsOf(clip);
  if (cuts.length === 0 || isStepped(clip) || limbsOf(character).length === 0) return undefined;
  const ranges = cuts.flatMap(({ between: [, to] }, at): FrameRange[] =>
    at % 2 === 0 ? [[to, cuts[at + 1]?.between[0] ?? clip.frames - 1]] : [],
  );
  const { twins } = symmetryOf(character);
  const exchanged = motion.clip.tracks.flatMap((track) =>
    twins[track.node] < 0 ? [] : { ...track, node: twins[track.node] },
  );
  const others = [mirrorClip(character, motion.clip), { ...motion.clip, tracks: exchanged }].map(
    (keys) => new Motion(model, keys, motion.timeline),
  );
  const tried = (['legs', 'arms', 'limbs'] as const).flatMap((limbs) => {
    const nodes = limbsOf(character).flatMap(({ kind, chain }) =>
      limbs === 'limbs' || limbs === `${kind}s` ? subtree(model.rig, chain[0]) : [],
    );
    return others.map((other) => {
      const keys = spliced(clip, other, nodes, ranges);
      const { jolts } = joltsOf(new SampledClip(character, keys, facts, motion.timeline));
      return { limbs, ranges, keys, left: cuts.map(({ between, size }) => jolts[between[1]] / size) };
    });
  });
  const best = highest(tried, ({ left }) => -mean(left));
  return best?.left.every((share) => share < LEFT_OVER) ? best : undefined;
});

/** `symptoms` are the rules that a glitch sets off on its own frames. */
export function swapFault(clip: SampledClip, symptoms: string[]): Fault | undefined {
  const swap = swapOf(clip);
  if (!swap) return undefined;
  const { character, motion } = clip;
  const mended = new Motion(character.model, swap.keys, motion.timeline);
  const [there, here] = [new Vector3(), new Vector3()];
  const offsets = largeJointsOf(character).map((node) => ({
    node,
    values: new Float32Array(clip.frames).map((_, frame) =>
      there.fromArray(motion.path(node), frame * 3).distanceTo(here.fromArray(mended.path(node), frame * 3)),
    ),
  }));
  const { node, values } = highest(offsets, (own) => quantile(own.values, 1)) ?? offsets[0];
  const [joint, value] = [clip.jointName(node), quantile(values, 1)];
  const frames = swap.ranges.reduce((sum, [from, to]) => sum + to - from + 1, 0);
  return {
    size: BROKEN,
    code: 'swapped-sides',
    frame: swap.ranges[0][0],
    joint,
    value,
    unit: 'm',
    ranges: swap.ranges,
    message: `left and right ${swap.limbs} change places for ${count(frames, 'frame')}, which puts ${joint} up to ${length(value)} out of place`,
    hint: 'Swap the two sides’ keys back on these frames.',
    fixable: true,
    explains: [...symptoms, 'foot-slide'],
    series: () => ({ title: `Distance of ${joint} from its own side’s path`, lines: [{ label: joint, values }] }),
  };
}
