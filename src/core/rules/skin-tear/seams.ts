import { Vector3 } from '../../base/algebra.js';
import { distanceBetween, highest, rangesWhere } from '../../base/series.js';
import { length } from '../../base/text.js';
import { exposedArea } from '../../measure/exposure.js';
import { weightsOn } from '../../measure/morphs.js';
import { shapeIn } from '../../measure/patches.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { type Stitch, stitchesAt, stitchesOf } from '../../measure/skin-seams.js';
import { jointOf, skinScaleOf } from '../../measure/skin-shape.js';
import { screenedFrames } from '../../measure/skin-strain.js';
import { matrixAt } from '../../motion/kinematics.js';
import type { Part } from '../../motion/model.js';
import { topologyOf } from '../../motion/topology.js';
import { jointNamesOf } from '../../rig/joint-name.js';
import { sized } from '../api/fault.js';
import { asNamed, mechanism } from '../common/waivers.js';
import type { Check } from './options.js';
import { hidden } from './seen.js';

/** Of more stitches than this, an even sample is screened. */
const MOST_SCREENED = 96;
/** Joints whose seams are compared. */
const MOST_COMPARED = 4;
/** Square metres of a body's inside, at the reference height, from which they show and are large. */
const INSIDE_AREA = { seen: 0.001, large: 0.1 };

/** The gap of each stitch, at its wider end. */
function gapsAt(clip: SampledClip, stitches: Stitch[], frame: number): number[] {
  const points = stitchesAt(clip, stitches, frame);
  return stitches.map((_, at) =>
    Math.max(distanceBetween(points, 4 * at, 4 * at + 1), distanceBetween(points, 4 * at + 2, 4 * at + 3)),
  );
}

/** How much of a mesh's inside shows through its seams: the backs of faces that are seen, less those seen with each gap filled. */
function insideArea(clip: SampledClip, stitches: Stitch[], frame: number): number {
  const world = clip.motion.worldAt(frame).slice();
  const { points } = shapeIn(clip.character.model, world, (part) => weightsOn(clip, part, frame));
  const corners = stitchesAt(clip, stitches, frame);
  const indices = Uint32Array.from(stitches.flatMap((_, at) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * at + corner)));
  const filling: Part = {
    ...stitches[0].ends[0].part,
    skinning: undefined,
    positions: Float32Array.from(corners),
    indices,
  };
  const ends = stitches.flatMap((stitch) => stitch.ends);
  const [parts, nodes] = [new Set(ends.map(({ part }) => part)), new Set(ends.map(({ node }) => node))];
  const [open, filled] = [points, new Map(points).set(filling, corners)].map((shape) =>
    exposedArea(
      shape,
      (part, a) => parts.has(part) && nodes.has(part.skinning?.skin.nodes[topologyOf(part).strongest[a]] ?? part.node),
      { counted: 'backs', isMirrored: (part) => matrixAt(world, part.node).determinant() < 0 },
    ),
  );
  return Math.max(open - filled, 0) / skinScaleOf(clip.character) ** 2;
}

export const openSeam: Check = (clip, { maxSeam }) => {
  const { model } = clip.character;
  // Lips and eyelids are modelled shut.
  const stitches = stitchesOf(model).filter(({ ends }) =>
    ends.every(
      ({ node }) =>
        node === ends[0].node || [node, ends[0].node].every((own) => jointNamesOf(model.rig)[own].part !== 'face'),
    ),
  );
  if (stitches.length === 0) return undefined;
  const limit = maxSeam * skinScaleOf(clip.character);
  const sample = stitches.filter((_, at) => at % Math.ceil(stitches.length / MOST_SCREENED) === 0);
  const frame = highest(screenedFrames(clip), (at) => gapsAt(clip, sample, at).reduce((sum, gap) => sum + gap, 0)) ?? 0;
  const gaps = gapsAt(clip, stitches, frame);
  const open = stitches.map((stitch, at) => ({ stitch, gap: gaps[at] })).filter(({ gap }) => gap > limit / 4);
  if (!open.some(({ gap }) => gap > limit)) return undefined;
  const areaOf = (some: typeof open): number =>
    insideArea(
      clip,
      some.map(({ stitch }) => stitch),
      frame,
    );
  const area = areaOf(open);

  // Of the joints where it is widest, the one that shows most is marked: the two sides of a twisted seam only slide.
  const nodeOf = ({ stitch }: (typeof open)[number]): number => Math.max(...stitch.ends.map(({ node }) => node));
  const nodes = new Set(
    open
      .filter(({ gap }) => gap > limit)
      .sort((a, b) => b.gap - a.gap)
      .map(nodeOf),
  );
  const places = [...nodes]
    .slice(0, area < INSIDE_AREA.seen ? 1 : MOST_COMPARED)
    .map((node) => open.filter((own) => nodeOf(own) === node));
  const place = (places.length > 1 && highest(places, areaOf)) || places[0];
  const { stitch, gap: value } = highest(place, ({ gap }) => gap) ?? place[0];
  const worst = [stitch];
  const [own, other] = stitch.ends;
  const series = Float32Array.from({ length: clip.frames }, (_, at) => gapsAt(clip, worst, at)[0]);
  const corners = stitchesAt(clip, worst, frame);
  const joint = clip.jointName(jointOf(model.rig, own.node));
  const between =
    own.part.name === other.part.name ? `of ${own.part.name}` : `between ${own.part.name} and ${other.part.name}`;
  return {
    size: sized(value / limit, area / INSIDE_AREA.large),
    // A body may be cut up beforehand, to fall apart as it dies.
    waivers: () => [hidden(area, INSIDE_AREA.seen), mechanism(clip), asNamed(clip, 'ending')],
    disturbs: [own.node, other.node],
    code: 'seam',
    mesh: own.part.name,
    joint,
    frame,
    position: new Vector3().fromArray(corners).lerp(new Vector3().fromArray(corners, 6), 0.5).toArray(),
    value,
    limit,
    unit: 'm',
    ranges: rangesWhere(clip.frames, (at) => series[at] > limit),
    series: () => ({ title: 'Gap in the seam', lines: [{ label: joint, values: series }] }),
    message: `a seam ${between} opens by ${length(value)} at ${joint} (limit ${length(limit)}), since its two sides move differently`,
    hint: 'Give the vertices on both sides the same weights and morph offsets, unless the opening is meant.',
  };
};
