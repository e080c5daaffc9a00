import type { Vector3 } from '../base/algebra.js';
import { declared, type Inference, measured } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { lineage } from '../motion/model.js';
import { emptyBounds, surfaceOf } from '../motion/surface.js';
import { bodyOf, restBoxes } from './body.js';
import type { Character } from './character.js';
import { referenceOf, referencePosition } from './reference-pose.js';
import { isHumanoid } from './roles.js';

/** A body stands at rest if its head is over its ankle by this share of the bones between them. */
const UPRIGHT_SPAN = 0.8;
/** The share of an adult’s height between the ankle and the base of the skull. */
const ANKLE_TO_SKULL = 0.83;
/** A long, low creature is as big as a humanoid whose height is this share of its reach from the hips. */
const REACH_AS_HEIGHT = 0.9;
/** A bare joint has flesh beyond it, about this share of its own bone. */
const FLESH = 0.5;

/** Every length limit is written for a character of this height, in metres. */
export const REFERENCE_HEIGHT = 1.75;

/** Standing height in the file's units, or for a long, low creature, a like measure of its bulk. */
export const sizeOf = lazy((character: Character): Inference<number> => {
  if (character.facts.size) return declared(character.facts.size);
  const { bounds, clusters, joints, hips } = bodyOf(character);
  const height = bounds.max[1] - bounds.min[1];
  const { roles } = character;
  if (isHumanoid(roles)) {
    const chain = (['leftFoot', 'leftLowerLeg', 'leftUpperLeg', 'head'] as const).map((role) =>
      referencePosition(character, roles.joints.get(role) as number),
    );
    const stretched = chain.slice(1).reduce((sum, point, at) => sum + point.distanceTo(chain[at]), 0);
    // A mesh tells more than the bones, if it is whole and standing.
    if (clusters.length > 0 && Math.min(chain[3].y - chain[0].y, height) > UPRIGHT_SPAN * stretched)
      return measured(height, 'the height of the body mesh at rest');
    if (stretched > 0) return measured(stretched / ANKLE_TO_SKULL, 'from the length of the leg and spine');
  }
  const centre = referencePosition(character, Math.max(hips, 0));
  const reach = joints.reduce(
    (most, joint) => Math.max(most, referencePosition(character, joint).sub(centre).setY(0).length()),
    0,
  );
  const value = Math.max(height, reach * REACH_AS_HEIGHT);
  if (!(value > 0)) return measured(REFERENCE_HEIGHT, 'assumed: nothing in the file has a size', 0);
  return measured(
    value,
    value > height
      ? 'from its horizontal reach, which exceeds its height'
      : `the height of the ${clusters.length > 0 ? 'body mesh' : 'joints'} at rest`,
  );
});

/** What a length limit written for the reference height is multiplied by. */
export function scaleOf(character: Character): number {
  return sizeOf(character).value / REFERENCE_HEIGHT;
}

/** Per node that moves a prop and no part of the body, how far from it the prop extends, as a share of the character's size. */
export const propReachOf = lazy((character: Character): Map<number, number> => {
  const { clusters, drivers } = bodyOf(character);
  const surface = surfaceOf(character.model);
  const inBody = new Set(clusters);
  const reach = new Map<number, number>();
  for (const cluster of surface.clusters.filter((own) => !inBody.has(own))) {
    const { min, max } = surface.grow(emptyBounds(), referenceOf(character).world, undefined, [cluster]);
    for (const node of lineage(character.model.rig, cluster.node).filter((above) => !drivers.has(above))) {
      const from = referencePosition(character, node).toArray();
      const far = Math.hypot(...from.map((value, k) => Math.max(value - min[k], max[k] - value)));
      reach.set(node, Math.max(reach.get(node) ?? 0, far / sizeOf(character).value));
    }
  }
  return reach;
});

/** Per node, how far from it the body that it moves extends, as a share of the character's size. */
export const reachOf = lazy((character: Character): Float32Array => {
  const { rig } = character.model;
  const { clusters, joints } = bodyOf(character);
  const size = sizeOf(character).value;
  const reach = new Float32Array(rig.names.length);
  const extend = (owner: number, point: Vector3): void => {
    for (const node of lineage(rig, owner))
      reach[node] = Math.max(reach[node], point.distanceTo(referencePosition(character, node)) / size);
  };

  for (const joint of joints) {
    const own = referencePosition(character, joint);
    extend(joint, own);
    if (clusters.length === 0 && rig.parents[joint] >= 0 && !/end|nub|leaf|tip/i.test(rig.names[joint])) {
      reach[joint] = Math.max(
        reach[joint],
        (FLESH * own.distanceTo(referencePosition(character, rig.parents[joint]))) / size,
      );
    }
  }
  for (const [node, { min, max }] of restBoxes(character)) {
    const own = referencePosition(character, node);
    extend(
      node,
      own.clone().fromArray(own.toArray().map((value, k) => (value - min[k] > max[k] - value ? min[k] : max[k]))),
    );
  }
  return reach;
});
