import { median } from '../../base/series.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { bindPosition, longestSide, skinBonesOf } from '../../measure/skin-shape.js';
import { boneMatricesAt } from '../../measure/skin-strain.js';
import { perBody } from '../../motion/bodies-seen.js';
import { matrixAt, positionAt, restWorld } from '../../motion/kinematics.js';
import type { Model, Part } from '../../motion/model.js';
import { scaleAt } from '../../motion/skinning.js';

/** Two surfaces meet if their boxes come within this share of the larger one's length. */
const MEETING = 0.25;
/** A bind matrix whose scale is this many times its skin's, or as many times less, is not that skin's. */
const ODD_SCALE = 5;

/** A joint whose surface meets its parent's in the undeformed mesh. */
interface Link {
  part: Part;
  bone: number;
  parent: number;
}

/** A joint that its inverse bind matrix and its parent's put in different places. */
export interface Misfit extends Link {
  node: number;
  /** World units between those places, or the size of the surface that an odd scale crushes or blows up. */
  gap: number;
  /** The latter alone. */
  misscaled: number;
}

const linksOf = perBody((model: Model): Link[] => {
  const { boxes, firstBones } = skinBonesOf(model);
  const partOf = new Map([...firstBones].toReversed().map(([part, first]) => [first, part]));
  return [...partOf].flatMap(([first, part]) => {
    const nodes = [...(part.skinning?.skin.nodes ?? [])];
    const fleshed = new Map(nodes.flatMap((node, slot) => (boxes.has(first + slot) ? [[node, first + slot]] : [])));
    return [...fleshed].flatMap(([node, bone]) => {
      const parent = fleshed.get(model.rig.parents[node]);
      const [own, above] = [boxes.get(bone), boxes.get(parent ?? -1)];
      if (parent === undefined || !own || !above) return [];
      const margin = MEETING * Math.max(longestSide(own), longestSide(above));
      return own.clone().expandByScalar(margin).intersectsBox(above) ? [{ part, bone, parent }] : [];
    });
  });
});

/** A rotation about the joint leaves this at zero, so a rest pose may differ from the bind pose as it likes. */
function gapOf(model: Model, { bone, parent }: Link, matrices: Float64Array, world: Float64Array): number {
  const own = skinBonesOf(model).bones[bone];
  return bindPosition(own).applyMatrix4(matrixAt(matrices, parent)).distanceTo(positionAt(world, own.node));
}

/** The size of a surface whose bind matrix has a scale that neither its skin nor its joint at rest accounts for. */
function misscaledSize(model: Model, { part, bone }: Link, usualScale: number): number {
  const { bones, boxes, firstBones, rest, units } = skinBonesOf(model);
  const unit = units.get(firstBones.get(part) as number) as number;
  const isOdd = (ratio: number): boolean => ratio > ODD_SCALE || ratio < 1 / ODD_SCALE;
  const box = boxes.get(bone);
  if (!box || !isOdd(scaleAt(rest, bone) / unit) || !isOdd(scaleAt(bones[bone].inverseBind, 0) / usualScale)) return 0;
  return longestSide(box) * Math.abs(scaleAt(rest, bone) - unit);
}

const restMisfitsOf = perBody((model: Model): Misfit[] => {
  const { bones, rest } = skinBonesOf(model);
  const links = linksOf(model);
  const usualScales = new Map<Part, number>();
  return links.map((link) => {
    const usualScale =
      usualScales.get(link.part) ??
      median(links.filter(({ part }) => part === link.part).map(({ bone }) => scaleAt(bones[bone].inverseBind, 0)));
    usualScales.set(link.part, usualScale);
    const misscaled = misscaledSize(model, link, usualScale);
    const gap = Math.max(gapOf(model, link, rest, restWorld(model.rig)), misscaled);
    return { ...link, node: bones[link.bone].node, gap, misscaled };
  });
});

/**
 * The joints whose bind matrices miss by more than `limit`, in world units, at rest and on the clip's first, middle and
 * last frame. A gap at rest alone is never played, and one in the clip alone is the clip's own doing.
 */
export function misfitsOf(clip: SampledClip, limit: number): Misfit[] {
  const { model } = clip.character;
  let misfits = restMisfitsOf(model).filter(({ gap }) => gap > limit);
  for (const frame of misfits.length > 0 ? [0, clip.frames >> 1, clip.frames - 1] : []) {
    const [matrices, world] = [boneMatricesAt(clip, frame), clip.motion.worldAt(frame)];
    misfits = misfits.filter((misfit) => Math.max(gapOf(model, misfit, matrices, world), misfit.misscaled) > limit);
  }
  return misfits;
}
