import { lineage, type Model, type Rig } from '../motion/model.js';
import { guessHumanoid } from './guess.js';
import { plainName } from './names.js';
import { builtInRigMaps, type RigMap } from './rig-map.js';
import { isHumanoid, type RigRoles, ROLES, SIDES } from './roles.js';
import { skeletonsOf } from './skeleton.js';

/** Finds what the joints mean: by the given map, the file's own table, the best built-in map, or the rig's shape. */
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

  const matches = [...builtInRigMaps().values()].map((map) => {
    const roles = applyMap(rig, joints, map);
    const marked = map.marks.some((mark) => joints.some((joint) => rig.names[joint].includes(mark)));
    // An absent mark counts against a map, so that the plainer of two alike maps takes an unmarked rig.
    return { roles, score: roles.joints.size + roles.twists.size + (marked ? 8 : map.marks.length > 0 ? -0.5 : 0) };
  });
  const best = matches
    .filter(({ roles }) => isHumanoid(roles) && limbsAreChains(rig, roles))
    .sort((a, b) => b.score - a.score)[0];
  if (best) return best.roles;

  const guessed = guessHumanoid(rig, joints);
  const evidence =
    guessed.size > 0
      ? 'no rig map fits; a humanoid by its shape and names'
      : 'no rig map fits, and its shape is not a humanoid’s';
  return { family: 'unknown', evidence, joints: guessed, twists: new Map(), restCorrections: new Map() };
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
