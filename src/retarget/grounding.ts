import { DEGREES, Vector3 } from '../base/algebra.js';
import { holdingOffsets } from '../edit/lock-feet.js';
import { bridgeGaps, PoseEditor } from '../edit/pose.js';
import { scaleOf } from '../measure/body.js';
import { footTracksOf } from '../measure/contacts.js';
import { legOf } from '../measure/feet.js';
import { orientationOf } from '../measure/heading.js';
import { lowestOf } from '../measure/lowest.js';
import { plantsOf } from '../measure/slide.js';
import { floorOf } from '../measure/stance.js';
import { soundRangeOf } from '../measure/stray-frames.js';
import type { Performance } from '../measure/subject.js';
import type { Clip } from '../motion/model.js';
import { type Figure, figureOf } from './figure.js';
import { Recording } from './recording.js';
import { clearancesOf, solesOf } from './soles.js';
import type { Placement } from './transfer.js';

// Metres at the reference height.
/** A sole within the first is planted, and beyond the second it is free. */
const [PLANTED, FREE] = [0.012, 0.05];
/** Misses that are left alone, since a near-straight knee would turn by degrees to mend them. */
const [HEIGHT_SLACK, SLIDE_SLACK] = [0.007, 0.03];
/** Degrees by which IK may turn a thigh or shin between rigs of like proportions, and of unlike. */
const [LIKE_LIMIT, UNLIKE_LIMIT] = [7.5, 30];

const between = (value: number, from: number, to: number): number =>
  Math.min(Math.max((value - from) / (to - from), 0), 1);

/** Whether legs, against the rest of the body and against each other, are within a fifth on the two rigs. */
export function alikeInProportion(source: Figure, target: Figure): boolean {
  const shares = (figure: Figure): number[] => [
    figure.hipHeight / scaleOf(figure.character),
    (figure.at('leftUpperLeg')?.distanceTo(figure.at('leftLowerLeg') ?? new Vector3()) ?? 0) / figure.hipHeight,
  ];
  return shares(source).every((share, at) => Math.abs(Math.log(share / shares(target)[at])) < 0.2);
}

/** How much further a foot of the result moves into `frame` than the same foot of the source, in the target’s world. */
export function slipAt(
  source: Performance,
  result: Performance,
  { scale, turn }: Placement,
  foot: number,
  frame: number,
): Vector3 {
  const [own, other] = [source, result].map((clip) => {
    const { shifts } = footTracksOf(clip)[foot];
    return new Vector3(shifts[frame * 2], 0, shifts[frame * 2 + 1]);
  });
  return other.sub(own.multiplyScalar(scale).applyQuaternion(turn));
}

/** Per frame, the rise that puts what the source rests on at the source's own height: its feet, or its back. */
function bodyRises(source: Performance, result: Performance, scale: number): number[] {
  const unit = scaleOf(source.character);
  const [clearances, soles] = [clearancesOf(source), solesOf(result)];
  const known = Array.from({ length: source.frames }, (_, frame) => {
    const lowest = lowestOf(source).heights[frame] - floorOf(source).value;
    const belowFeet = Math.min(...solesOf(source).map((heights) => heights[frame])) - lowestOf(source).heights[frame];
    const supports = [
      // Of two feet, the one that is truly on the floor counts for more than one that dips through it.
      ...clearances.map((own, foot) => ({
        weight: between(own[frame], FREE * unit, PLANTED * unit) ** 2 * (own[frame] < -PLANTED * unit ? 0.3 : 1),
        rise: own[frame] * scale - soles[foot][frame],
      })),
      {
        weight: 4 * between(lowest, 2 * FREE * unit, 0) * between(belowFeet, 0.02 * unit, 0.08 * unit),
        rise: lowest * scale - lowestOf(result).heights[frame],
      },
    ];
    const total = supports.reduce((sum, { weight }) => sum + weight, 0);
    return total > 0.01
      ? new Vector3(0, supports.reduce((sum, { weight, rise }) => sum + weight * rise, 0) / total, 0)
      : undefined;
  });
  const [first, last] = [known.find(Boolean), known.findLast(Boolean)];
  const rises = bridgeGaps(
    known.map((rise, frame) => rise ?? (frame === 0 ? first : frame === known.length - 1 ? last : undefined)),
    Infinity,
  ).map(({ y }) => y);
  const { stride } = source;
  const [from, to] = soundRangeOf(source);
  return rises.map((rise, frame) =>
    frame - stride < from || frame + stride > to
      ? rise
      : (rises[frame - stride] + 4 * rise + rises[frame + stride]) / 6,
  );
}

/** Keeps the source's contacts: first by raising the body, which bends nothing, and then by IK for what is left. */
export function keepContacts(source: Performance, result: Performance, placement: Placement): Clip {
  const { character, motion } = result;
  const target = figureOf(character);
  const tracks = footTracksOf(result);
  if (tracks.length !== 2 || footTracksOf(source).length !== 2) return motion.clip;
  const unit = scaleOf(character);
  const rises = bodyRises(source, result, placement.scale);
  const limit = alikeInProportion(figureOf(source.character), target) ? LIKE_LIMIT : UNLIKE_LIMIT;
  const legs = tracks.flatMap(({ foot }, at) => {
    const leg = legOf(character, foot);
    const offsets = holdingOffsets(source, plantsOf(source)[at].ranges, (frame) =>
      slipAt(source, result, placement, at, frame),
    );
    for (const [frame, offset] of offsets.entries()) {
      const clearance = clearancesOf(source)[at][frame] * placement.scale;
      const height = solesOf(result)[at][frame] + rises[frame];
      // A free foot is only kept out of the floor.
      const miss = Math.max(
        (clearance - height) * between(clearance, FREE * unit, PLANTED * unit),
        height < 0 ? Math.min(clearance, 0) - height : -Infinity,
      );
      offset
        .setLength(Math.max(offset.length() - SLIDE_SLACK * unit, 0))
        .setY(Math.sign(miss) * Math.max(Math.abs(miss) - HEIGHT_SLACK * unit, 0));
    }
    return leg ? { leg, offsets } : [];
  });

  const hips = target.node('hips') as number;
  const { rig } = character.model;
  const moved = motion.channels
    .filter(({ path, node }) => path === 'translation' && node !== hips)
    .map(({ node }) => node);
  const recording = new Recording(source.motion, rig, rig.joints, [...moved, hips]);
  const editor = new PoseEditor(rig);
  for (let frame = 0; frame < result.frames; frame++) {
    editor.load(motion.poseAt(frame));
    const carried = [hips, ...tracks.filter(({ foot }) => !legOf(character, foot)).map(({ foot }) => foot.joint)];
    for (const node of carried) editor.setPosition(node, editor.position(node).add(new Vector3(0, rises[frame], 0)));
    const bearing = orientationOf(result).facing[frame] / DEGREES;
    for (const { leg, offsets } of legs)
      reachWithin(editor, leg, offsets[frame], new Vector3(Math.sin(bearing), 0, Math.cos(bearing)), limit);
    recording.record(frame, editor.local);
  }
  return recording.finish();
}

/** As much of `offset` as turns the leg by at most `limit` degrees. The slide is given up before the height. */
function reachWithin(editor: PoseEditor, leg: number[], offset: Vector3, forward: Vector3, limit: number): void {
  if (offset.lengthSq() === 0) return;
  const pose = editor.local.slice();
  const before = leg.slice(0, 2).map((node) => editor.rotation(node));
  const fits = (share: number): boolean => {
    const level = Math.max(2 * share - 1, 0);
    editor
      .load(pose)
      .reach(leg, new Vector3(offset.x * level, offset.y * Math.min(2 * share, 1), offset.z * level), forward);
    return before.every((rotation, at) => rotation.angleTo(editor.rotation(leg[at])) * DEGREES <= limit);
  };
  if (fits(1)) return;
  let low = 0;
  for (let step = 0.5; step > 0.01; step /= 2) if (fits(low + step)) low += step;
  fits(low);
}
