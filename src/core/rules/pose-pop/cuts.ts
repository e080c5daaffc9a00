import { distanceBetween, highest, mean } from '../../base/series.js';
import { count, length } from '../../base/text.js';
import { joltsOf, largeJointsOf } from '../../measure/jolts.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { isAsTaken, isPlayedWhole } from '../../profile/assumptions.js';
import { ABRUPT, bleedsOf, CHANGES_POSE, type Cut, isStepped, jumpsOf, LEAST_CUT } from '../../profile/cuts.js';
import { isRun, movesAs } from '../../profile/movement.js';
import { movesAtAll } from '../../profile/significance.js';
import { strayFramesOf } from '../../profile/stray-frames.js';
import { scaleOf } from '../../rig/size.js';
import { type Fault, sized, type Waiver } from '../api/fault.js';
import type { Pop } from '../common/pops.js';
import { asNamed, mechanism, vanished } from '../common/waivers.js';
import { swapFault } from './swapped-sides.js';

/** An action hides a jolt this many times as large as a cycle shows, and breaks at one this many times as large. */
const [HIDDEN_BY_ACTION, BREAKS_ACTION] = [5, 2.5];
/** In an action, a step this many times those beside it is surely no blow. */
const NO_BLOW = 15;

/** Stop motion is a style, unless a gait or an idle has it among smooth clips. */
function stopMotion(clip: SampledClip): Waiver | undefined {
  if (!isStepped(clip)) return undefined;
  const others = clip.siblings().filter(movesAtAll);
  return movesAs(clip, 'action') || others.filter(isStepped).length >= others.length / 2
    ? { id: 'regular-beat', evidence: 'it holds each pose, and moves only in steps' }
    : undefined;
}

/** A recoil leaves its stance at once, and settles back into it. */
function recoil(clip: SampledClip, { between: [from], size }: Cut): Waiver | undefined {
  const { character, motion, frames, stride } = clip;
  const apart = mean(largeJointsOf(character).map((joint) => distanceBetween(motion.path(joint), from, frames - 1)));
  const settles = from < 3 * stride && apart < (size * scaleOf(character)) / 4;
  return settles && movesAs(clip, 'action')
    ? { id: 'fast-action', evidence: 'it springs from its stance, and settles back into it' }
    : undefined;
}

/** The frames that belong to another take. */
function bledRangeOf(clip: SampledClip, { between: [from, to] }: Cut): [number, number] {
  return from < clip.frames / 2 ? [0, to - 1] : [from + 1, clip.frames - 1];
}

/** The jumps of the whole body, but those that are a pop of the root alone. `symptoms` are the rules that one sets off on its own frames. */
export function cutFaults(clip: SampledClip, pops: Pop[], symptoms: string[]): Fault[] {
  const { character, motion } = clip;
  const isStray = ({ between: [from, to] }: Cut): boolean =>
    strayFramesOf(clip).some(({ inner }) => inner >= from && inner <= to);
  const isOfRoot = ({ between: [from, to] }: Cut): boolean => {
    const within = pops.filter(({ between }) => between[0] < to && from < between[1]);
    return within.length > 0 && within.every(({ signal }) => signal.isRoot);
  };
  // A burst is how a blow or a sprint looks, and how one joint's glitch does.
  const isBurstSeen =
    !movesAs(clip, 'action') && !isRun(clip) && jumpsOf(clip).length > 1 && pops.every(({ shape }) => shape === 'step');
  const cuts = jumpsOf(clip).filter((cut) => (isBurstSeen || !cut.isCrowded) && !isStray(cut) && !isOfRoot(cut));
  const swap = bleedsOf(clip).length === 0 ? swapFault(clip, symptoms) : undefined;
  if (swap) return [swap];
  const scale = scaleOf(character);
  return cuts.map((cut): Fault => {
    const { between, size: jolt, abruptness } = cut;
    const isBled = bleedsOf(clip).includes(cut);
    const isAction = movesAs(clip, 'action');
    const least = LEAST_CUT * (isAction ? HIDDEN_BY_ACTION : 1);
    const bled = isBled ? bledRangeOf(clip, cut) : undefined;
    // The blend into an action hides its first frame, but its last is held.
    const breaks =
      isStepped(clip) || cut.isCrowded ? 0 : !isAction || bled?.[0] ? 1 : abruptness > NO_BLOW ? 1 / BREAKS_ACTION : 0;
    const size = isAction && abruptness < ABRUPT ? 0 : sized(jolt / least, (breaks * jolt) / CHANGES_POSE);
    const moved = (joint: number): number => distanceBetween(motion.path(joint), ...between);
    const node = highest(largeJointsOf(character), moved) as number;
    const frame = bled?.[0] === 0 ? bled[1] : between[1];
    const jump = `the body jumps ${length(jolt * scale)} on average, and ${clip.jointName(node)} ${length(moved(node))}, with no motion before or after to explain it (limit ${length(least * scale)})`;
    const [code, cause, hint] = bled
      ? [
          'bled-frame',
          `the ${bled[0] === 0 ? 'first' : 'last'} ${bled[1] > bled[0] ? `${count(bled[1] - bled[0] + 1, 'frame')} are` : 'frame is'} of another pose: `,
          'It probably belongs to the take beside this one on the timeline. Leave it out of the export range.',
        ]
      : ['cut', '', 'Look for two takes joined here, dropped frames or a stepped key, and blend across it.'];
    return {
      size,
      assumes: [isAsTaken(clip), ...(isBled ? [] : isPlayedWhole(clip))],
      waivers: () => [
        ...between.map((at) => vanished(clip, node, at)),
        mechanism(clip),
        stopMotion(clip),
        recoil(clip, cut),
        asNamed(clip, 'vanishing'),
      ],
      code,
      frame,
      joint: clip.jointName(node),
      value: jolt * scale,
      limit: least * scale,
      unit: 'm',
      ranges: bled ? [bled] : cuts.map((own) => own.between),
      message: cause + jump,
      hint,
      fixable: isBled,
      explains: [...symptoms, ...(isBled ? ['loop-seam', 'root-motion'] : ['foot-slide'])],
      series: () => ({
        title: 'Jump of the body that its motion does not explain',
        lines: [{ label: 'jolt', values: joltsOf(clip).jolts.map((own) => own * scale) }],
      }),
    };
  });
}
