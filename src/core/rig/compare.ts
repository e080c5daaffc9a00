import { DEGREES } from '../base/algebra.js';
import { withoutNamespace } from './names.js';
import type { Skeleton, SkeletonJoint } from './skeleton.js';

export interface JointDifference {
  kind: 'missing' | 'extra' | 'renamed' | 're-parented' | 're-posed';
  /** The joint's name in the skeleton under test, or in the reference if it is missing. */
  joint: string;
  detail: string;
}

/** The largest difference between two poses' numbers: file units, quaternion components or scale. */
function poseGap({ pose: a }: SkeletonJoint, { pose: b }: SkeletonJoint): number {
  const sign = a.rotation.dot(b.rotation) < 0 ? -1 : 1;
  const first = [...a.translation, ...a.rotation, ...a.scale];
  const second = [...b.translation, ...b.rotation.toArray().map((value) => value * sign), ...b.scale];
  // Float32 holds about seven digits, so the tolerance is relative above 1.
  return Math.max(...first.map((value, at) => Math.abs(value - second[at]) / Math.max(1, Math.abs(value))));
}

function describeGap({ pose: a }: SkeletonJoint, { pose: b }: SkeletonJoint): string {
  const gaps = {
    moved: a.translation.distanceTo(b.translation),
    turned: a.rotation.angleTo(b.rotation) * DEGREES,
    scaled: a.scale.distanceTo(b.scale),
  };
  return Object.entries(gaps)
    .filter(([, gap]) => gap > 1e-6)
    .map(([verb, gap]) => `${verb} ${Number(gap.toPrecision(2))}${verb === 'turned' ? ' degrees' : ''}`)
    .join(', ');
}

/** Pairs joints by path, by name, then by name without namespace; one left over on each side under paired parents has been renamed. */
function pairJoints(actual: Skeleton, reference: Skeleton): Map<SkeletonJoint, SkeletonJoint> {
  const pairs = new Map<SkeletonJoint, SkeletonJoint>();
  const free = new Set(reference.joints);
  const pairBy = (choose: (joint: SkeletonJoint) => SkeletonJoint | undefined): void => {
    for (const joint of actual.joints) {
      const partner = pairs.has(joint) ? undefined : choose(joint);
      if (partner && free.delete(partner)) pairs.set(joint, partner);
    }
  };
  const byPath = new Map(reference.joints.map((joint) => [joint.path.join('\n'), joint]));
  pairBy((joint) => byPath.get(joint.path.join('\n')));
  pairBy((joint) => [...free].find(({ name }) => name === joint.name));
  pairBy((joint) => [...free].find(({ name }) => withoutNamespace(name) === withoutNamespace(joint.name)));
  pairBy((joint) => {
    const parent = [...pairs].find(([own]) => own.name === joint.parent)?.[1].name;
    const siblings =
      parent === undefined && joint.parent !== undefined ? [] : [...free].filter((other) => other.parent === parent);
    const distance = (other: SkeletonJoint): number => other.pose.translation.distanceTo(joint.pose.translation);
    const nearest = siblings.sort((a, b) => distance(a) - distance(b))[0];
    return nearest && distance(nearest) <= 0.5 * nearest.pose.translation.length() + 1e-4 ? nearest : undefined;
  });
  return pairs;
}

export function compareSkeletons(actual: Skeleton, reference: Skeleton, tolerance = 1e-5): JointDifference[] {
  const pairs = pairJoints(actual, reference);
  const matched = new Set(pairs.values());
  const referenceNames = new Map([...pairs].map(([joint, partner]) => [joint.name, partner.name]));
  const differences: JointDifference[] = reference.joints
    .filter((joint) => !matched.has(joint))
    .map(({ name }) => ({ kind: 'missing', joint: name, detail: name }));
  for (const joint of actual.joints) {
    const { name, parent } = joint;
    const partner = pairs.get(joint);
    const add = (kind: JointDifference['kind'], detail: string): number =>
      differences.push({ kind, joint: name, detail });
    if (!partner) add('extra', name);
    else if (partner.name !== name) add('renamed', `${name} (was ${partner.name})`);
    if (!partner) continue;
    if ((referenceNames.get(parent ?? '') ?? parent) !== partner.parent) {
      add('re-parented', `${name} (under ${parent ?? 'no joint'}, was ${partner.parent ?? 'the root'})`);
    } else if (poseGap(joint, partner) > tolerance) add('re-posed', `${name} (${describeGap(joint, partner)})`);
  }
  return differences;
}
