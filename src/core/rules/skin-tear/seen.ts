import { distanceBetween } from '../../base/series.js';
import { rounded } from '../../base/text.js';
import type { TrianglePick } from '../../measure/exposure.js';
import { exposedArea } from '../../measure/exposure.js';
import type { Shape } from '../../measure/patches.js';
import { referenceShapeOf, shapeIn } from '../../measure/patches.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { skinBonesOf, skinScaleOf } from '../../measure/skin-shape.js';
import type { Part } from '../../motion/model.js';
import { topologyOf } from '../../motion/topology.js';
import type { Waiver } from '../api/fault.js';
import type { Separation } from './separation.js';

// How much of a fault of the skin a player can see, in square metres at the reference height.

/** An edge is torn at this many times its modelled length, if it has also grown by this many metres. */
const TORN = { stretch: 4, growth: 0.1 };
/** The same for one that a loose piece pulls on. */
const PULLED = { stretch: 3, growth: 0.02 };

/** Skin that is pulled out is still the body's, and shows this much as a piece of its area does that has come off. */
const SPIKE_WEIGHT = 0.15;

function hasEdgeOver({ stretch, growth }: typeof TORN, clip: SampledClip, points: Shape['points']): TrianglePick {
  const modelled = referenceShapeOf(clip.character).points;
  const least = growth * skinScaleOf(clip.character);
  return (part, a, b, c) => {
    const [now, before] = [points.get(part), modelled.get(part)] as Float64Array[];
    const isOver = (from: number, to: number): boolean => {
      const [length, was] = [distanceBetween(now, from, to), distanceBetween(before, from, to)];
      return length > stretch * was && length - was > least;
    };
    return isOver(a, b) || isOver(b, c) || isOver(a, c);
  };
}

const pointsOn = ({ character, motion }: SampledClip, frame: number): Shape['points'] =>
  shapeIn(character.model, motion.worldAt(frame)).points;

export function tornArea(clip: SampledClip, frame: number): number {
  const points = pointsOn(clip, frame);
  return exposedArea(points, hasEdgeOver(TORN, clip, points)) / skinScaleOf(clip.character) ** 2;
}

/** Of the piece itself, where it is or where it is missed, or of the spike that it pulls. */
export function looseArea(clip: SampledClip, { loose, frame }: Separation): number {
  const { bones, firstBones } = skinBonesOf(clip.character.model);
  const islands = new Map<Part, Set<number>>();
  for (const { part, island } of loose.patches) islands.set(part, (islands.get(part) ?? new Set()).add(island));
  const isIn = (part: Part, vertex: number): boolean =>
    islands.get(part)?.has(topologyOf(part).islands[vertex]) === true &&
    bones[(firstBones.get(part) as number) + topologyOf(part).strongest[vertex]].node === loose.node;
  const isOwn: TrianglePick = (part, a, b, c) => isIn(part, a) && isIn(part, b) && isIn(part, c);
  const points = pointsOn(clip, frame);
  const isPulled = hasEdgeOver(PULLED, clip, points);
  const spike = exposedArea(
    points,
    (part, a, b, c, at) => (isIn(part, a) || isIn(part, b) || isIn(part, c)) && isPulled(part, a, b, c, at),
  );
  const own = [points, referenceShapeOf(clip.character).points].map((shape) => exposedArea(shape, isOwn));
  return Math.max(...own, SPIKE_WEIGHT * spike) / skinScaleOf(clip.character) ** 2;
}

/** Square metres, at the reference height, of a loose piece or of torn triangles: from which they show, and are large. */
export const LOOSE_AREA = { seen: 0.0004, large: 0.001 };
export const TORN_AREA = { seen: 0.003, large: 0.05 };

export function hidden(area: number, least: number): Waiver | undefined {
  return area < least
    ? {
        id: 'hidden',
        evidence:
          area < 1e-5
            ? 'none of it can be seen, from any side'
            : `from any side, at most ${rounded(Math.round(area * 1e5) / 10)} cm² of it would show on a person`,
      }
    : undefined;
}
