import { listed } from '../base/text.js';
import { perBody } from '../motion/bodies-seen.js';
import { positionAt } from '../motion/kinematics.js';
import { lineage, type Model, type Rig } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { storedPoseOf } from './bind-pose.js';
import { BodyFrame, isBody } from './body-frame.js';
import { guessHumanoid } from './guess.js';
import { jointNamesOf } from './joint-name.js';
import { rolesByName, twistsByName } from './named-roles.js';
import { plainName } from './names.js';
import { poseSamplesOf } from './pose-samples.js';
import { builtInRigMaps, type RigMap } from './rig-map.js';
import { CRITICAL_ROLES, isHumanoid, type RigRoles, ROLES, type Role, SIDES } from './roles.js';
import { skeletonsOf } from './skeleton.js';

/** A larger skeleton is a crowd or a machine, and searching it for one body would be slow. */
const MOST_JOINTS = 1000;
/** Even a frog's hips are over its ankles by this share of the distance between them; and its wrists are as near their level. */
const SQUAT = 0.3;
/** Frames of a capture in which a humanoid's shape is looked for. */
const MOST_POSES = 6;

/** Finds what the joints mean: by the given map, the file's own table, the best built-in map, their names, or their shape. */
export function identifyRig(model: Model, declared?: RigMap): RigRoles {
  const { rig } = model;
  const joints = skeletonsOf(model)[0]?.nodes ?? [];
  if (declared) return { ...applyMap(rig, joints, declared), evidence: 'declared' };

  const own = ROLES.filter((role) => rig.declaredRoles.has(role));
  if (own.length > 0) {
    const table = new Map(own.map((role) => [role, rig.declaredRoles.get(role) as number]));
    return {
      family: 'VRM',
      evidence: 'the file’s humanoid table',
      joints: table,
      twists: new Map(),
      restCorrections: new Map(),
    };
  }

  const { best, named } = readNames(model);
  const found = best ? completed(best.roles, named) : byNamesOrShape(model, joints, named);
  if (isHumanoid(found) && isOnAllFours(model, found))
    return withoutRoles('its joints have a humanoid’s names, but it goes on all fours');
  // A skin shows the body's shape as it was bound, so roles that make no body of that are a wrong guess.
  if (
    !best &&
    isHumanoid(found) &&
    model.parts.some(({ skinning }) => skinning) &&
    !isBody(new BodyFrame(found.joints, storedPoseOf(model).world))
  )
    return withoutRoles('its mesh is not shaped as the humanoid that its joints suggest');
  return { ...found, twists: new Map([...twistsByName(rig, joints, found.joints), ...found.twists]) };
}

/** What the joints' names alone say: the built-in map that fits best, and the roles that their words give. */
const readNames = perBody((model: Model) => {
  const { rig } = model;
  const joints = skeletonsOf(model)[0]?.nodes ?? [];
  const matches = [...builtInRigMaps().values()].map((map) => {
    const roles = applyMap(rig, joints, map);
    const marked = map.marks.some((mark) => joints.some((joint) => rig.names[joint].includes(mark)));
    // An absent mark counts against a map, so that the plainer of two alike maps takes an unmarked rig.
    return { roles, score: roles.joints.size + roles.twists.size + (marked ? 8 : map.marks.length > 0 ? -0.5 : 0) };
  });
  const best = matches
    .filter(({ roles }) => isHumanoid(roles) && limbsAreChains(rig, roles))
    .sort((a, b) => b.score - a.score)[0];
  const named =
    joints.length <= MOST_JOINTS ? rolesByName(rig, joints, deformingJoints(model)) : new Map<Role, number>();
  return { best, named };
});

export function withoutRoles(evidence: string): RigRoles {
  return { family: 'unknown', evidence, joints: new Map(), twists: new Map(), restCorrections: new Map() };
}

/** The joints that some vertex is weighted to. */
const deformingJoints = (model: Model): Set<number> => {
  const { clusters, bones } = surfaceOf(model);
  return new Set(
    clusters.flatMap(({ part, boneSet }) => (part.skinning ? boneSet.map((bone) => bones[bone].node) : [])),
  );
};

/** Rigs stray from their family's map in a joint or two, such as "LeftToe" for "LeftToeBase". */
function completed(roles: RigRoles, named: Map<Role, number>): RigRoles {
  const taken = new Set(roles.joints.values());
  const agrees = CRITICAL_ROLES.every((role) => role === 'hips' || named.get(role) === roles.joints.get(role));
  const more = [...named].filter(
    ([role, joint]) => agrees && !roles.joints.has(role) && !taken.has(joint) && /^(left|right|neck)/.test(role),
  );
  return { ...roles, joints: new Map([...roles.joints, ...more]) };
}

function byNamesOrShape(model: Model, joints: number[], named: Map<Role, number>): RigRoles {
  const roles = (table: Map<Role, number>, evidence: string): RigRoles => ({
    ...withoutRoles(`no rig map fits${evidence}`),
    joints: table,
  });
  if (isHumanoid({ joints: named }))
    return roles(named, '; a humanoid by the words in its joint names, and their hierarchy');
  // Unnamed IK targets and poles look like further limbs, and no skin follows them.
  const fleshed = new Set([...deformingJoints(model)].flatMap((joint) => lineage(model.rig, joint)));
  const shown = joints.filter(
    (joint) =>
      fleshed.size === 0 ||
      fleshed.has(joint) ||
      (fleshed.has(model.rig.parents[joint]) && isOnlyChild(model.rig, joint)),
  );
  for (const world of joints.length <= MOST_JOINTS ? posesToRead(model) : []) {
    const guessed = guessHumanoid(model.rig, shown, world);
    const agrees = [...named].every(([role, joint]) => !/Upper(Arm|Leg)/.test(role) || guessed.get(role) === joint);
    if (guessed.size > 0 && agrees && !namesContradict(model.rig, guessed))
      return roles(guessed, '; a humanoid by its shape');
  }
  const missing = CRITICAL_ROLES.filter((role) => !named.has(role));
  return roles(
    named,
    named.size > 0
      ? `; its joint names give all but ${listed(missing, 4)}`
      : ', and neither its names nor its shape are a humanoid’s',
  );
}

const isOnlyChild = ({ parents }: Rig, joint: number): boolean =>
  parents.indexOf(parents[joint]) === parents.lastIndexOf(parents[joint]);

/** A bird's wings, or a pair of hands, can have the shape of a humanoid's limbs. */
function namesContradict(rig: Rig, roles: Map<Role, number>): boolean {
  const others = {
    Arm: /^(wing|fin|tail|face|\w*leg|foot|toes)$/i,
    Leg: /^(wing|fin|tail|face|\w*arm|hand|thumb|index|finger)$/i,
  };
  return [...roles].some(([role, joint]) =>
    Object.entries(others).some(
      ([limb, parts]) => role.endsWith(limb) && parts.test(jointNamesOf(rig)[joint].part ?? ''),
    ),
  );
}

/** The stored pose; then, for a capture, whose stored pose may mean nothing, a few frames of its motion. */
function* posesToRead(model: Model): Generator<Float64Array> {
  yield storedPoseOf(model).world;
  const samples = model.parts.length === 0 ? poseSamplesOf(model) : [];
  for (let at = 0; at < samples.length; at += Math.ceil(samples.length / MOST_POSES)) yield samples[at].world;
}

/** Animal rigs borrow human joint names. Only a mesh's own pose is evidence: a clip file may be saved crawling. */
function isOnAllFours(model: Model, { joints }: RigRoles): boolean {
  const body = new BodyFrame(joints, storedPoseOf(model).world);
  const hang = body.limbs('UpperLeg', 'Foot').y < -0.7;
  const { world } = storedPoseOf(model);
  const [hip, ankle, wrist, shoulder] = (['leftUpperLeg', 'leftFoot', 'leftHand', 'leftUpperArm'] as const).map(
    (role) => positionAt(world, joints.get(role) as number),
  );
  const rise = hip.y - ankle.y;
  const standsOnHands =
    rise > SQUAT * hip.distanceTo(ankle) && wrist.y < ankle.y + SQUAT * rise && shoulder.y > wrist.y + rise / 2;
  return model.parts.length > 0 && ((hang && Math.abs(body.up.y) < 0.5) || standsOnHands);
}

/** Matches a map's names under whichever prefix fits the most of them. */
function applyMap(rig: Rig, joints: number[], map: RigMap): RigRoles {
  const byName = new Map(joints.toReversed().map((joint) => [plainName(rig.names[joint]), joint]));
  const wanted = map.joints.map(([name]) => plainName(name));
  const anchors = wanted.filter((_, at) => ['hips', 'head', 'leftFoot'].includes(map.joints[at][1]));
  const prefixes = new Set([
    '',
    ...[...byName.keys()].flatMap((name) =>
      anchors.filter((anchor) => name.endsWith(anchor)).map((anchor) => name.slice(0, -anchor.length)),
    ),
  ]);
  const count = (prefix: string): number => wanted.filter((name) => byName.has(prefix + name)).length;
  // Rigify repeats its skeleton under several prefixes, and only the DEF one deforms.
  const prefix = [...prefixes].reduce((best, next) =>
    count(next) + (next === 'def' ? 0.5 : 0) > count(best) + (best === 'def' ? 0.5 : 0) ? next : best,
  );

  const find = <Value>(table: [string, Value][]): [number, Value][] =>
    table.flatMap(([name, value]) => {
      const joint = byName.get(prefix + plainName(name));
      return joint === undefined ? [] : [[joint, value]];
    });
  const found = new Map(
    find(map.joints)
      .toReversed()
      .map(([joint, role]) => [role, joint]),
  );
  return {
    family: map.name,
    evidence: `${found.size} joint names match the ${map.name} map`,
    joints: new Map(ROLES.filter((role) => found.has(role)).map((role) => [role, found.get(role) as number])),
    twists: new Map(find(map.twist)),
    restCorrections: new Map(find(map.restCorrection)),
  };
}

/** Families reuse each other's names for other joints, and the hierarchy tells them apart. */
function limbsAreChains(rig: Rig, { joints }: RigRoles): boolean {
  const links = [
    ['UpperArm', 'LowerArm'],
    ['LowerArm', 'Hand'],
    ['UpperLeg', 'LowerLeg'],
  ] as const;
  return SIDES.every((side) =>
    links.every(([upper, lower]) =>
      lineage(rig, joints.get(`${side}${lower}`) ?? -1).includes(joints.get(`${side}${upper}`) ?? -1),
    ),
  );
}
