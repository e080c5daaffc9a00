import type { Vector3 } from '../base/algebra.js';
import { lazy } from '../base/lazy.js';
import { highest } from '../base/series.js';
import { lineage, subtree } from '../motion/model.js';
import { bodyOf } from './body.js';
import type { Character } from './character.js';
import { feetOf } from './feet.js';
import { humanoidOf } from './humanoid.js';
import { referencePosition } from './reference-pose.js';
import { CRITICAL_ROLES, isHumanoid, SIDES, type Side } from './roles.js';
import { reachOf, sizeOf } from './size.js';

/** A branch that reaches less than this share of the character's size is an ear, a finger or the like. */
const LEAST_LIMB_REACH = 0.15;
/** Twins' reaches are within this ratio of each other. */
const TWIN_REACH = 0.85;
/** And their ends are at one height, within this share of the character's size. */
const TWIN_HEIGHT = 0.03;

export interface Limb {
  /** A creature's wings and feelers are arms too. */
  kind: 'arm' | 'leg';
  /** A humanoid's only. */
  side?: Side;
  /** From the trunk outwards. A humanoid's is the upper bone, the lower bone, and the hand or foot. */
  chain: number[];
  /** The same limb on the other side. */
  twin: Limb;
}

/** Whether roles are all there, each on a joint of its own, with the head over the hips and the feet under them. */
export const hasHumanBuild = lazy((character: Character): boolean => {
  const { roles, facts } = character;
  if (!isHumanoid(roles) || (facts.subject ?? 'humanoid') !== 'humanoid') return false;
  if (new Set(CRITICAL_ROLES.map((role) => roles.joints.get(role))).size < CRITICAL_ROLES.length) return false;
  const humanoid = humanoidOf(character);
  const rise = (bone: Vector3 | undefined): number => bone?.dot(humanoid.up) ?? 0;
  return (
    rise(humanoid.bone('leftUpperLeg', 'head')) > 0 &&
    SIDES.every((side) => rise(humanoid.bone(`${side}Foot`, `${side}UpperLeg`)) > 0)
  );
});

function paired(first: Omit<Limb, 'twin'>, second: Omit<Limb, 'twin'>): Limb[] {
  const [one, other] = [first as Limb, second as Limb];
  [one.twin, other.twin] = [other, one];
  return [one, other];
}

function humanLimbs({ roles }: Character): Limb[] {
  const parts = { arm: ['UpperArm', 'LowerArm', 'Hand'], leg: ['UpperLeg', 'LowerLeg', 'Foot'] } as const;
  return (['arm', 'leg'] as const).flatMap((kind) => {
    const [left, right] = SIDES.map((side) => ({
      kind,
      side,
      chain: parts[kind].map((part) => roles.joints.get(`${side}${part}`) as number),
    }));
    return paired(left, right);
  });
}

/** Without roles, limbs are the branches that leave one joint as a like pair. No name is read. */
function creatureLimbs(character: Character): Limb[] {
  const { rig } = character.model;
  const { drivers } = bodyOf(character);
  const reach = reachOf(character);
  const size = sizeOf(character).value;
  const children = new Map<number, number[]>();
  for (const node of drivers) children.set(rig.parents[node], [...(children.get(rig.parents[node]) ?? []), node]);
  const chainFrom = (node: number): number[] => {
    const next = highest(children.get(node) ?? [], (child) => reach[child]);
    return next === undefined ? [node] : [node, ...chainFrom(next)];
  };
  const feet = new Set(feetOf(character).flatMap(({ joint }) => lineage(rig, joint)));
  const endOf = (chain: number[]): Vector3 => referencePosition(character, chain[chain.length - 1]);
  const areTwins = (one: number[], other: number[]): boolean =>
    one.length === other.length &&
    Math.min(reach[one[0]], reach[other[0]]) > TWIN_REACH * Math.max(reach[one[0]], reach[other[0]]) &&
    Math.abs(endOf(one).y - endOf(other).y) < TWIN_HEIGHT * size &&
    endOf(one).distanceTo(endOf(other)) > TWIN_HEIGHT * size;

  const limbs: Limb[] = [];
  const inLimb = new Set<number>();
  for (const [parent, branches] of [...children].sort(([a], [b]) => a - b)) {
    if (parent < 0 || inLimb.has(parent)) continue;
    const chains = branches.filter((node) => reach[node] > LEAST_LIMB_REACH || feet.has(node)).map(chainFrom);
    for (let one = chains.shift(); one; one = chains.shift()) {
      const own = one;
      // Bodies face along Z, so of several like legs the twin is the one that is level with it.
      const other = highest(
        chains.filter((chain) => areTwins(own, chain)),
        (chain) => -Math.abs(endOf(chain).z - endOf(own).z),
      );
      if (!other) continue;
      chains.splice(chains.indexOf(other), 1);
      const kind = feet.has(own[0]) && feet.has(other[0]) ? 'leg' : 'arm';
      limbs.push(...paired({ kind, chain: own }, { kind, chain: other }));
      for (const node of [...subtree(rig, own[0]), ...subtree(rig, other[0])]) inLimb.add(node);
    }
  }
  return limbs;
}

export const limbsOf = lazy((character: Character): Limb[] =>
  hasHumanBuild(character) ? humanLimbs(character) : creatureLimbs(character),
);

export function isOnLeg(character: Character, node: number): boolean {
  const isIn = ({ kind, chain }: Limb): boolean =>
    kind === 'leg' && lineage(character.model.rig, node).includes(chain[0]);
  return limbsOf(character).some(isIn) || feetOf(character).some(({ nodes }) => nodes.includes(node));
}
