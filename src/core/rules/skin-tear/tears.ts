import { Box3, type Vector3 } from '../../base/algebra.js';
import { type FrameRange, highest, quantile, rangesWhere } from '../../base/series.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import type { Join } from '../../measure/skin-joins.js';
import { bindPosition, longestSide, skinBonesOf, skinSizeOf } from '../../measure/skin-shape.js';
import { type Stretch, type StretchScore, screenedFrames, strainsOf, stretchAt } from '../../measure/skin-strain.js';
import { twistOf } from '../../measure/skin-twist.js';
import { positionAt } from '../../motion/kinematics.js';
import { lineage, type Part } from '../../motion/model.js';

/** Joins confirmed a clip. An exploded mesh strains them all, and any of the worst tells the story. */
const MOST_CONFIRMED = 24;
/** Bones from the chest to the upper arm. */
const NEIGHBOURS = 3;
/** Times its length. An edge that a bend stretches further is a step in the weights, and makes a shard. */
const MOST_BENT = 20;
/** Bones that share less weight than this across an edge, and are not neighbours, only brush each other's skin. */
const SHARED_WEIGHT = 0.25;
/** Shares of the character's size. Flesh shorter than this is a finger, whose pinch no player sees. */
const LEAST_FLESH = 0.04;

export interface Tear extends Stretch {
  /** The nodes between which the edge runs. */
  nodes: number[];
  ranges: FrameRange[];
  /** Whether it is only the skin over a joint that bends. */
  isBend: boolean;
  /** The joins at which some edge scores over 1, and not by a bend, of those confirmed. */
  places: number;
}

/**
 * Skin stretches over an armpit, a neck or a hip as it bends, and far on a thick body: the joints are neighbours, stay
 * together, and lie in the flesh. A stray weight ties joints that are far apart, and a misplaced mesh has its joints outside it.
 */
function isBend(clip: SampledClip, join: Join, { frame, length, bindLength }: Stretch): boolean {
  const { rig } = clip.character.model;
  const { bones, boxes, units } = skinBonesOf(clip.character.model);
  const [upper, lower] = join.bones.toSorted((a, b) => bones[a].node - bones[b].node);
  const lines = [upper, lower].map((bone) => lineage(rig, bones[bone].node));
  if (lines.flat().filter((node) => !lines.every((line) => line.includes(node))).length > NEIGHBOURS) return false;
  const [top, joint] = [upper, lower].map((bone) => bindPosition(bones[bone]));
  const world = clip.motion.worldAt(frame);
  const apart = positionAt(world, bones[upper].node).distanceTo(positionAt(world, bones[lower].node));
  const pulled = apart - top.distanceTo(joint) * (units.get(join.firstBone) as number);
  const flesh = [upper, lower].reduce((all, bone) => all.union(boxes.get(bone) ?? all), new Box3());
  return pulled < (length - bindLength) / 2 && length < MOST_BENT * bindLength && flesh.containsPoint(joint);
}

/** The edge that scores highest in a clip, if over 1. No edge that grows by less than `leastGrowth` may do so. */
export function worstTear(clip: SampledClip, leastGrowth: number, scoreOf: StretchScore): Tear | undefined {
  const confirmed = strainsOf(clip)
    .filter(({ pull }) => pull > leastGrowth)
    .sort((a, b) => b.pull - a.pull)
    .slice(0, MOST_CONFIRMED)
    .map(({ join, pullFrame }) => ({ join, stretch: stretchAt(clip, join, pullFrame, scoreOf) }));
  const worst = highest(confirmed, ({ stretch }) => stretch.score);
  if (!worst || worst.stretch.score <= 1) return undefined;

  const { join, stretch } = worst;
  const edge = new Map([[stretch.part, stretch.ends]]);
  const series = Array.from({ length: clip.frames }, (_, frame) => stretchAt(clip, join, frame, scoreOf, edge));
  const { bones } = skinBonesOf(clip.character.model);
  return {
    ...(highest(series, ({ score }) => score) ?? stretch),
    nodes: join.bones.map((bone) => bones[bone].node),
    isBend: isBend(clip, join, stretch),
    places: confirmed.filter((own) => own.stretch.score > 1 && !isBend(clip, own.join, own.stretch)).length,
    ranges: rangesWhere(clip.frames, (frame) => series[frame].score > 1),
  };
}

/** A limb that is wrung like a sweet wrapper. */
export interface Pinch {
  part: Part;
  node: number;
  frame: number;
  /** Degrees: at worst, and for at least half of the clip. */
  peak: number;
  median: number;
  position: Vector3;
}

/** The join of a limb that stays most twisted, if by more than `limit` degrees for half of the clip. */
export function worstPinch(clip: SampledClip, limit: number): Pinch | undefined {
  const suspects = strainsOf(clip).filter(({ join, turn }) => turn > limit && isLimbJoin(clip, join));
  const frames = screenedFrames(clip);
  const pinches = suspects.map(({ join }): Pinch => {
    const { node, angles, positionAt: placeAt } = twistOf(clip, join, frames);
    const peak = quantile(angles, 1);
    const frame = frames[angles.indexOf(peak)];
    const [part] = join.edges.keys();
    return { part, node, frame, peak, median: quantile(angles, 0.5), position: placeAt(frame) };
  });
  return highest(
    pinches.filter(({ median }) => median > limit),
    ({ median }) => median,
  );
}

/** Whether the skin passes here from a joint to the next one down that has flesh. */
function isLimbJoin({ character }: SampledClip, { bones: pair, firstBone, transfer }: Join): boolean {
  const { bones, boxes, units } = skinBonesOf(character.model);
  const [upper, lower] = pair.toSorted((a, b) => bones[a].node - bones[b].node);
  // One twist joint or helper may stand between them.
  const isNext = lineage(character.model.rig, bones[lower].node).slice(1, 3).includes(bones[upper].node);
  const flesh = boxes.get(lower);
  const length = flesh ? longestSide(flesh) * (units.get(firstBone) as number) : 0;
  return isNext && transfer >= SHARED_WEIGHT && length > LEAST_FLESH * skinSizeOf(character);
}
