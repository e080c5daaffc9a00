import * as z from 'zod';
import { DEGREES, Vector3 } from '../../base/algebra.js';
import { highest } from '../../base/series.js';
import { count, degrees, length, rounded } from '../../base/text.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { signalsOf } from '../../measure/signals.js';
import { hostOf, skinBonesOf, skinScaleOf } from '../../measure/skin-shape.js';
import { boneMatricesAt } from '../../measure/skin-strain.js';
import { unweightedOf } from '../../measure/skin-weights.js';
import { positionAt } from '../../motion/kinematics.js';
import { lineage } from '../../motion/model.js';
import { skinVertex } from '../../motion/skinning.js';
import { kindOf } from '../../profile/kind.js';
import { movesAs } from '../../profile/movement.js';
import { isAccessory } from '../../profile/significance.js';
import { bodyOf } from '../../rig/body.js';
import { jointNamesOf } from '../../rig/joint-name.js';
import { isHumanoid } from '../../rig/roles.js';
import type { Fault, Waiver } from '../api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, LARGE, sized } from '../api/fault.js';
import { asNamed, mechanism, pushedPose } from '../common/waivers.js';
import { misfitsOf } from './bind-faults.js';
import { loosePartsOf } from './loose-parts.js';
import { looseArea, tornArea } from './seen.js';
import type { Separation } from './separation.js';
import { separationOf } from './separation.js';
import { spansCloth, worstPinch, worstTear } from './tears.js';
import { unboundMeshOf } from './unbound-mesh.js';

const positive = (value: number, meaning: string) => z.number().positive().default(value).describe(meaning);

const options = z.strictObject({
  maxGrowth: positive(0.17, 'Metres that an edge may grow, if it also passes maxStretch.'),
  maxStretch: positive(6, 'Times its modelled length that an edge may reach, if it also passes maxGrowth.'),
  blockGrowth: positive(
    0.26,
    'The growth that blocks at twice maxStretch. Two and a half times this blocks at 3 times.',
  ),
  maxTwist: positive(140, 'Degrees that skin may stay wrung between two joints for half of the clip.'),
  blockTwist: positive(150, 'The twist that blocks.'),
  maxDrift: positive(0.018, 'Metres that the body may move from under a piece that no joint carries.'),
  blockDrift: positive(0.035, 'The drift that blocks.'),
  maxGap: positive(0.14, 'Metres that a wrong joint or bind matrix may carry a piece from the body. More blocks.'),
});

type Options = z.output<typeof options>;
type Check = (clip: SampledClip, limits: Options) => Fault | undefined;

/** A mesh that is out of shape is measured in the wrong place by these. */
const SYMPTOMS = ['ground-penetration', 'floating', 'foot-slide', 'self-intersection'];
/** An edge that has grown by most of a body's height is torn, unless it was long to begin with. */
const HUGE = { growth: 2.5, stretch: 3 };
/** A mesh that tears between this many pairs of joints does not fit its skeleton, however slight each tear. */
const WIDESPREAD = 4;
/** Codes of the faults that are in the skin, and so in the file, whichever clip shows them. */
const IN_THE_SKIN = ['no-skin', 'no-weight', 'bind-matrix', 'left-behind', 'wrong-joint'];

/** Square metres, at the reference height, of a loose piece or of torn triangles: from which they show, and are large. */
const LOOSE_AREA = { seen: 0.0004, large: 0.001 };
const TORN_AREA = { seen: 0.003, large: 0.05 };

/** Loose pieces of a clip whose area is measured. */
const MOST_LOOKED_AT = 3;

function hidden(area: number, least: number): Waiver | undefined {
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

const bindMatrix: Check = (clip, { maxGap }) => {
  const limit = maxGap * skinScaleOf(clip.character);
  const misfits = misfitsOf(clip, limit);
  const worst = highest(misfits, ({ gap }) => gap);
  if (!worst) return undefined;
  const joint = clip.jointName(worst.node);
  return {
    size: BROKEN,
    // A cloak's joint may have been moved since the binding, with the skin still whole. A limb's skin is then misplaced.
    waivers: () => [
      misfits.length < WIDESPREAD &&
        misfits.every(({ node }) => isAccessory(clip.character, node)) &&
        hidden(tornArea(clip, clip.frames >> 1), TORN_AREA.seen),
    ],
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
  const [limit, block] = limits[loose.kind];
  const { name, skinning } = loose.part;
  const [joint, followed] = [worst.host, loose.node].map((node) => clip.jointName(node));
  const what = skinning ? `a piece of ${name} (${count(loose.vertices, 'vertex', 'vertices')})` : name;
  const cause = skinning ? `it is weighted to ${followed}` : 'it is not parented to that joint';
  return {
    size: sized(
      distance / limit,
      area < LOOSE_AREA.seen ? distance / block : Math.min(distance / block, area / LOOSE_AREA.large),
    ),
    // A body that appears or dies may leave its things behind.
    waivers: () => [hidden(area, LOOSE_AREA.seen), !loose.isTied && asNamed(clip, 'ending')],
    disturbs: [loose.node],
    code: loose.kind === 'unmoved' ? 'left-behind' : 'wrong-joint',
    mesh: name,
    joint,
    frame,
    position: worst.position.toArray(),
    value: distance,
    limit,
    unit: 'm',
    message: `${what} sits on ${joint} and comes ${length(distance)} away from it (limit ${length(limit)}): ${cause}`,
    // Which joint it belongs to is the artist's to say: the nearest may be an arm that only hangs beside it.
    hint: `${skinning ? 'Weight' : 'Parent'} it to the joint that it should move with, unless it is meant to stay.`,
  };
};

/** A tongue or a tentacle that the clip slides out takes its skin along. */
function shootsOut(clip: SampledClip, node: number): Waiver | undefined {
  const slides = signalsOf(clip).some((signal) => signal.node === node && !signal.isRotation && !signal.isRoot);
  return slides && jointNamesOf(clip.character.model.rig)[node].part === 'face' ? mechanism(clip, node) : undefined;
}

/** Bones from the chest to the upper arm. */
const NEIGHBOURS = 3;

/** Skin stretches over an armpit, a neck or a hip as it bends. A stray weight ties joints that are far apart. */
function bendsThere({ character }: SampledClip, nodes: number[]): Waiver | undefined {
  const lines = nodes.map((node) => lineage(character.model.rig, node));
  const between = lines.flat().filter((node) => !lines.every((line) => line.includes(node)));
  return between.length <= NEIGHBOURS
    ? { id: 'pushed-pose', evidence: 'the joints are neighbours, and the skin stretches as they bend' }
    : undefined;
}

const stretch: Check = (clip, { maxGrowth, maxStretch, blockGrowth }) => {
  const scale = skinScaleOf(clip.character);
  /** Over 1 for an edge that is reported, and over 2 for one that blocks. */
  const scoreOf = (now: number, modelled: number): number => {
    const [growth, ratio] = [(now - modelled) / scale, now / modelled];
    const blocking = Math.max(
      Math.min(growth / blockGrowth, ratio / (2 * maxStretch)),
      Math.min(growth / (HUGE.growth * blockGrowth), ratio / HUGE.stretch),
    );
    return blocking > 1 ? 1 + blocking : Math.min(growth / maxGrowth, ratio / maxStretch, 2);
  };
  const limit = Math.min(maxGrowth, blockGrowth) * scale;
  const tear = worstTear(clip, limit, scoreOf);
  if (!tear) return undefined;
  const [first, joint] = tear.nodes.toSorted((a, b) => a - b).map((node) => clip.jointName(node));
  const growth = tear.length - tear.bindLength;
  const isHuge = tear.score > 2 && growth > HUGE.growth * blockGrowth * scale;
  // Where it is longest, a tear may lie along a limb and inside it.
  const atWorst = tornArea(clip, tear.frame);
  const others =
    atWorst < TORN_AREA.seen
      ? [1, 2].map((third) => (tear.frame + Math.round((third * clip.frames) / 3)) % clip.frames)
      : [];
  const area = Math.max(atWorst, ...others.map((frame) => tornArea(clip, frame)));
  const isWidespread = tear.places >= WIDESPREAD;
  return {
    size: isHuge
      ? BROKEN
      : isWidespread
        ? LARGE * (1 + tear.places / WIDESPREAD)
        : Math.min(Math.max(tear.score, sized(0, area / TORN_AREA.large)), 1.5 * LARGE),
    waivers: () => [
      hidden(area, TORN_AREA.seen),
      pushedPose(clip),
      tear.score < LARGE && !isWidespread && area < TORN_AREA.large && bendsThere(clip, tear.nodes),
      shootsOut(clip, Math.max(...tear.nodes)),
      spansCloth(clip.character, tear.nodes) && {
        id: 'accessory',
        evidence: 'a skirt stretches between the legs, and a sleeve under the arm',
      },
    ],
    disturbs: isWidespread ? undefined : tear.nodes,
    code: 'stretch',
    mesh: tear.part.name,
    joint,
    frame: tear.frame,
    position: tear.position.toArray(),
    value: growth,
    limit,
    unit: 'm',
    ranges: tear.ranges,
    message: `an edge of ${tear.part.name} between ${first} and ${joint} grows by ${length(growth)}, from ${length(tear.bindLength)} (limit ${length(limit)})${tear.places > 1 ? `, and others do at ${count(tear.places - 1, 'more place')}` : ''}`,
    hint:
      tear.places >= WIDESPREAD
        ? 'Check that mesh and skeleton were bound in one place and pose, and that the clip was made for this rig.'
        : 'Look for stray weights of one of these joints, or for keys that pull the two apart.',
  };
};

const collapse: Check = (clip, { maxTwist, blockTwist }) => {
  const pinch = worstPinch(clip, Math.min(maxTwist, blockTwist));
  if (!pinch) return undefined;
  const joint = clip.jointName(pinch.node);
  const girth = Math.round(100 * Math.cos(pinch.median / DEGREES / 2));
  return {
    size: sized(
      pinch.median / maxTwist,
      isHumanoid(clip.character.roles) || movesAs(clip, 'stride') ? pinch.median / blockTwist : 0,
    ),
    waivers: () => [pushedPose(clip)],
    code: 'collapse',
    mesh: pinch.part.name,
    joint,
    frame: pinch.frame,
    position: pinch.position.toArray(),
    value: pinch.median,
    limit: maxTwist,
    unit: 'deg',
    message: `${pinch.part.name} is wrung ${degrees(pinch.median)} or more at ${joint} for half of the clip, and keeps ${rounded(girth)}% of its girth (limit ${degrees(maxTwist)})`,
    hint: 'Correct the joint’s roll, or spread it over twist joints.',
  };
};

/** Causes come before what they cause. */
const CHECKS = [noSkin, noWeight, bindMatrix, loosePart, stretch, collapse];

export default defineBuiltIn({
  id: 'skin-tear',
  summary: 'The deformed mesh tears, collapses, or does not go with the body.',
  reports:
    'Edges that stretch; a limb wrung thin; vertices or parts that stay behind or follow the wrong joint; vertices with no weight; bind matrices that do not fit; joints that move a mesh with no skin.',
  blocks:
    'All of these, except a slight stretch, twist or drift, a strain in one action of a library, and what no camera can see.',
  options,
  check({ sampled: clip, options: limits }) {
    if (kindOf(clip).value === 'additive') return inapplicable('the clip is additive');
    if (bodyOf(clip.character).clusters.length === 0) return { skipped: 'the file has no mesh' };
    const faults: Fault[] = [];
    for (const check of CHECKS) {
      const found = check(clip, limits);
      if (!found) continue;
      // The file's finding is the one cause. A clip that it breaks must fail too.
      const isInSkin = IN_THE_SKIN.includes(found.code ?? '');
      if (isInSkin)
        faults.push({ ...found, wholeFile: true, explains: ['skin-tear', 'skin-binding'], disturbs: undefined });
      if (!isInSkin || found.size >= LARGE)
        faults.push({ ...found, explains: found.code === 'collapse' ? [] : SYMPTOMS });
      if (found.size >= LARGE && !found.waivers?.().some(Boolean)) break;
    }
    return faults;
  },
});
