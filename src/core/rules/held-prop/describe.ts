import { highest, rangesWhere } from '../../base/series.js';
import { centreOf, gapBetween, type Holder, nearestOn, type Solid } from '../../measure/carried.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { isShown } from './grips.js';

/** Per frame, world units between a holder and a prop; NaN where the prop is put away. */
export function gapsOf(clip: SampledClip, prop: Solid, holder: Holder): Float32Array {
  return Float32Array.from({ length: clip.frames }, (_, frame) => {
    const world = clip.motion.worldAt(frame);
    return isShown(clip, prop, world) ? gapBetween(holder, prop, world) : Number.NaN;
  });
}

/** The fields that say where and how far, from a series of distances or angles. */
export function measured(
  clip: SampledClip,
  prop: Solid,
  holder: Holder,
  values: Float32Array,
  limit: number,
  among: Iterable<number>,
) {
  const frame = highest(among, (at) => values[at]) ?? 0;
  const world = clip.motion.worldAt(frame);
  const [centre, joint] = [centreOf(holder, world), clip.jointName(holder.node)];
  return {
    mesh: prop.part.name,
    joint,
    frame,
    position: nearestOn(prop, world, centre).toArray(),
    value: values[frame],
    limit,
    unit: 'm',
    ranges: rangesWhere(clip.frames, (at) => values[at] > limit),
    series: () => ({ title: `${prop.part.name} from its holder`, lines: [{ label: joint, values }] }),
    disturbs: [prop.node],
  };
}

export const nameOf = (clip: SampledClip, { part, node }: Solid): string =>
  part.skinning ? `the piece of ${part.name} on ${clip.jointName(node)}` : part.name;
