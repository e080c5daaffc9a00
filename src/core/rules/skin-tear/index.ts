import { Vector3 } from '../../base/algebra.js';
import { highest } from '../../base/series.js';
import { count, length } from '../../base/text.js';
import { hostOf, jointOf, skinBonesOf, skinScaleOf } from '../../measure/skin-shape.js';
import { boneMatricesAt } from '../../measure/skin-strain.js';
import { unweightedOf } from '../../measure/skin-weights.js';
import { positionAt } from '../../motion/kinematics.js';
import { skinVertex } from '../../motion/skinning.js';
import { isAsTaken } from '../../profile/assumptions.js';
import { kindOf } from '../../profile/kind.js';
import { isAccessory } from '../../profile/significance.js';
import { bodyOf } from '../../rig/body.js';
import type { Fault } from '../api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, LARGE, sized, UNSEEN, VISIBLE } from '../api/fault.js';
import { asNamed } from '../common/waivers.js';
import { misfitsOf } from './bind-faults.js';
import { loosePartsOf } from './loose-parts.js';
import { type Check, options } from './options.js';
import { openSeam } from './seams.js';
import { hidden, LOOSE_AREA, looseArea } from './seen.js';
import type { Separation } from './separation.js';
import { separationOf } from './separation.js';
import { collapse, stretch } from './strain.js';
import { unboundMeshOf } from './unbound-mesh.js';

/** A mesh that is out of shape is measured in the wrong place by these. */
const SYMPTOMS = ['ground-penetration', 'floating', 'foot-slide', 'self-intersection'];
/** Codes of the faults that are in the skin, and so in the file, whichever clip shows them. */
const IN_THE_SKIN = ['no-skin', 'no-weight', 'bind-matrix', 'left-behind', 'wrong-joint', 'seam'];

/** Loose pieces of a clip whose area is measured. */
const MOST_LOOKED_AT = 3;

/** One mesh with no parent is a slip. So many are a kit, which the game may put together itself. */
const KIT = 3;

const noSkin: Check = (clip) => {
  const unbound = unboundMeshOf(clip.character);
  const moving = unbound?.joints.filter((joint) => clip.motion.channel(joint, 'rotation')?.moves) ?? [];
  if (!unbound || moving.length === 0) return undefined;
  const { name, skinning } = unbound.part;
  const cause = skinning ? `all of it follows ${clip.jointName(unbound.node)}` : 'it has no skin';
  return {
    size: BROKEN,
    code: 'no-skin',
    mesh: name,
    joint: clip.jointName(moving[0]),
    frame: clip.frames >> 1,
    position: unbound.centre.toArray(),
    value: moving.length,
    limit: 0,
    unit: 'joints',
    message: `${count(moving.length, 'joint moves', 'joints move')} and ${name} does not bend: ${cause}`,
    hint: 'Bind the mesh to the skeleton that is animated, and export with skinning on.',
  };
};

const noWeight: Check = (clip) => {
  const { character } = clip;
  const unweighted = unweightedOf(character.model);
  const worst = highest(unweighted, ({ vertices }) => vertices.length);
  if (!worst) return undefined;
  const { part, vertices } = worst;
  const point = new Float64Array(3);
  const firstBone = skinBonesOf(character.model).firstBones.get(part) as number;
  skinVertex(part, vertices[0], firstBone, boneMatricesAt(clip, 0), point, 0);
  const value = unweighted.reduce((sum, own) => sum + own.vertices.length, 0);
  const joint = clip.jointName(hostOf(character, part, vertices[0]));
  return {
    size: BROKEN,
    code: 'no-weight',
    mesh: part.name,
    joint,
    frame: 0,
    position: new Vector3().fromArray(point).toArray(),
    value,
    limit: 0,
    unit: 'vertices',
    message: `no joint has any weight on ${count(value, 'vertex', 'vertices')} of ${part.name}, near ${joint}`,
    hint: 'Weight them. Engines drop such vertices to the origin, or leave them on the first joint.',
  };
};

const bindMatrix: Check = (clip, limits) => {
  const limit = limits.maxGap * skinScaleOf(clip.character);
  const misfits = misfitsOf(clip, limit);
  const worst = highest(misfits, ({ gap }) => gap);
  if (!worst) return undefined;
  const joint = clip.jointName(worst.node);
  // An accessory may have been moved since it was bound, as a staff is into a hand. Only torn skin shows that it was not meant.
  const mayBeMoved = misfits.length === 1 && worst.misscaled <= limit && isAccessory(clip.character, worst.node);
  const isShown = !mayBeMoved || (stretch(clip, limits)?.size ?? 0) >= VISIBLE;
  return {
    size: isShown ? BROKEN : UNSEEN,
    assumes: [isAsTaken(clip)],
    code: 'bind-matrix',
    mesh: worst.part.name,
    joint,
    frame: 0,
    position: positionAt(clip.motion.worldAt(0), worst.node).toArray(),
    value: worst.gap,
    limit,
    unit: 'm',
    message: `the inverse bind matrices of ${worst.part.name} do not fit ${count(misfits.length, 'joint')}; its skin is ${length(worst.gap)} out at ${joint} (limit ${length(limit)})`,
    hint: 'Bind the mesh again and export it. The matrices are in another order or unit, or from another skeleton.',
  };
};

const loosePart: Check = (clip, { maxDrift, blockDrift, maxGap }) => {
  const scale = skinScaleOf(clip.character);
  const limits = { unmoved: [maxDrift * scale, blockDrift * scale], astray: [maxGap * scale, maxGap * scale] };
  const separations = loosePartsOf(clip.character).flatMap((loose) => separationOf(clip, loose) ?? []);
  const excess = ({ loose, distance }: Separation, of: 0 | 1): number => distance / limits[loose.kind][of];
  const furthest = separations.filter((own) => excess(own, 0) > 1).sort((a, b) => excess(b, 1) - excess(a, 1));
  const looked = furthest.slice(0, MOST_LOOKED_AT).map((own) => ({ ...own, area: looseArea(clip, own) }));
  const worst = highest(looked, (own) => Math.min(excess(own, 1), own.area / LOOSE_AREA.large));
  if (!worst) return undefined;
  const { loose, distance, frame, area } = worst;
  const [limit] = limits[loose.kind];
  const { name, skinning } = loose.part;
  const followed = clip.jointName(jointOf(clip.character.model.rig, loose.node));
  const joint = loose.hosts.length > 0 ? clip.jointName(loose.hosts[0].node) : followed;
  const what = skinning ? `a piece of ${name} (${count(loose.vertices, 'vertex', 'vertices')})` : name;
  const breaks = area < LOOSE_AREA.seen ? excess(worst, 1) : Math.min(excess(worst, 1), area / LOOSE_AREA.large);
  const orphans = separations.filter((own) => own.loose.kind === 'unmoved' && !own.loose.part.skinning);
  const isInKit = !skinning && new Set(orphans.map((own) => own.loose.node)).size >= KIT;
  const cause = skinning
    ? `it is weighted to ${followed}`
    : loose.kind === 'astray'
      ? `it follows ${followed}`
      : 'it is not parented to that joint';
  return {
    size: sized(distance / limit, isInKit || loose.isParked ? 0 : breaks),
    // A body that appears or dies may leave its things behind.
    waivers: () => [hidden(area, LOOSE_AREA.seen), !loose.isTied && asNamed(clip, 'ending')],
    assumes: [isAsTaken(clip)],
    disturbs: [loose.node],
    code: loose.kind === 'unmoved' ? 'left-behind' : 'wrong-joint',
    mesh: name,
    joint,
    frame,
    position: worst.position.toArray(),
    value: distance,
    limit,
    unit: 'm',
    message: loose.remote
      ? `${what} ${loose.hosts.length > 0 ? `sits on ${joint} and ` : ''}follows ${followed}, but lies ${length(distance)} from it (limit ${length(limit)})`
      : `${what} sits on ${joint} and comes ${length(distance)} away from it (limit ${length(limit)}): ${cause}`,
    // Which joint it belongs to is the artist's to say: the nearest may be an arm that only hangs beside it.
    hint: loose.remote
      ? `Unless it is meant to hover, move it to ${followed}, or give it to the joint that it should move with.`
      : `${skinning ? 'Weight' : 'Parent'} it to the joint that it should move with, unless it is meant to stay.`,
  };
};

/** Causes come before what they cause. */
const CHECKS = [noSkin, noWeight, bindMatrix, loosePart, stretch, collapse, openSeam];

export default defineBuiltIn({
  id: 'skin-tear',
  summary: 'The deformed mesh tears, collapses, or does not go with the body.',
  reports:
    'Edges that stretch; a limb wrung thin; vertices or parts that stay behind or follow the wrong joint; seams that open; vertices with no weight; bind matrices that do not fit; joints that move a mesh with no skin.',
  blocks:
    'All of these, except a slight stretch, twist, gap or drift, a kit of parts with no parent, a strain in one action of a library, and what no camera can see.',
  judgesSkin: true,
  options,
  check({ sampled: clip, options: limits }) {
    if (kindOf(clip).value === 'additive') return inapplicable('the clip is additive');
    if (bodyOf(clip.character).clusters.length === 0) return { skipped: 'the file has no mesh' };
    const faults: Fault[] = [];
    for (const check of CHECKS) {
      const fault = check(clip, limits);
      if (!fault) continue;
      const waivers = (fault.size >= VISIBLE && fault.waivers?.()) || [];
      const found = { ...fault, waivers: () => waivers };
      // The file's finding is the one cause. A clip that it breaks must fail too.
      const isInSkin = IN_THE_SKIN.includes(found.code ?? '');
      if (isInSkin)
        faults.push({ ...found, wholeFile: true, explains: ['skin-tear', 'skin-binding'], disturbs: undefined });
      if (!isInSkin || found.size >= LARGE)
        faults.push({ ...found, explains: found.code === 'collapse' ? [] : SYMPTOMS });
      if (found.size >= LARGE && !waivers.some(Boolean)) break;
    }
    return faults;
  },
});
