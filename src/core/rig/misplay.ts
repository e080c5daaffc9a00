import { DEGREES, Quaternion } from '../base/algebra.js';
import { highest } from '../base/series.js';
import { degrees, length, listed, rounded } from '../base/text.js';
import type { Track } from '../formats/clip.js';
import { parentScale, restWorld, rotationAt } from '../motion/kinematics.js';
import { keyValue, lineage, type Model, nodeNamed, POSE, POSE_OFFSET } from '../motion/model.js';
import { bodyOf } from './body.js';
import type { JointDifference } from './compare.js';
import { characterOf, type Fit, fitOf } from './fit.js';
import { referencePosition } from './reference-pose.js';
import { scaleOf } from './size.js';

// Engines play a clip on a rig by giving each joint the local keys of its name. This says what then goes wrong.

/** Two units are the same within this ratio. */
const SAME_UNIT = 1.02;

export interface MisplayLimits {
  /** Degrees by which a joint may stand otherwise than in the clip's own file. */
  maxDegrees: number;
  /** Metres at the reference height by which a bone may be stretched, or the hips misplaced. */
  maxDistance: number;
  /** Degrees by which a limb's axes may differ. Default: no joint's may. */
  maxAxes?: number;
}

export interface Misplay {
  joint: string;
  detail: string;
}

/** A file's skeleton beside the reference's. */
export class RigPairing {
  readonly model: Model;
  readonly reference: Model;
  /** The file's node to the reference's node of the same name. */
  readonly pairs: Map<number, number>;

  constructor(model: Model, joints: number[], reference: Model) {
    this.model = model;
    this.reference = reference;
    // A joint that no vertex follows may be a plain node on either side.
    const nodes = [...new Set(joints.flatMap((joint) => lineage(model.rig, joint)))].sort((a, b) => a - b);
    this.pairs = new Map(
      nodes.flatMap((node): [number, number][] => {
        const partner = nodeNamed(reference.rig, model.rig.names[node]);
        const isJoint = joints.includes(node) || reference.rig.joints.includes(partner);
        return partner >= 0 && isJoint ? [[node, partner]] : [];
      }),
    );
  }

  tracksOf(node: number, path: Track['path']): Track[] {
    return this.model.clips.flatMap(({ tracks }) =>
      tracks.filter((track) => track.node === node && track.path === path),
    );
  }
}

/** Whether a node adds anything to the joints below it, at rest or in a clip. */
function contributes(pairing: RigPairing, node: number, isTop: boolean): boolean {
  const { rest } = pairing.model.rig;
  const neutral = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];
  return (['translation', 'rotation', 'scale'] as const).some((path) => {
    const from = POSE_OFFSET[path];
    const own = rest.subarray(node * POSE + from, node * POSE + from + (path === 'rotation' ? 4 : 3));
    const keys = pairing
      .tracksOf(node, path)
      .flatMap((track) => Array.from(track.times, (_, key) => keyValue(track, key)));
    // How a root stands still is a matter of the space above the hips, which is judged on its own.
    const expected = isTop ? own : neutral.slice(from);
    return [own, ...keys].some((value) => value.some((number, k) => Math.abs(number - expected[k]) > 1e-3));
  });
}

/** Whether a missing, extra, renamed or re-parented joint changes how the file's clips play on the reference. */
export function breaksPlayback(pairing: RigPairing, { kind, joint }: JointDifference): boolean {
  const { model, reference, pairs } = pairing;
  const paired = new Set(pairs.values());
  const [own, other] = [nodeNamed(model.rig, joint), nodeNamed(reference.rig, joint)];
  const pairedAbove = lineage(model.rig, own).find((node) => node !== own && pairs.has(node));
  const referenceAbove = lineage(reference.rig, other).find((node) => node !== other && paired.has(node));
  if (kind === 'renamed') return true;
  if (kind === 're-parented') return pairs.get(pairedAbove ?? -1) !== referenceAbove;
  if (kind === 'extra') {
    const carriesPaired = [...pairs.keys()].some((node) => lineage(model.rig, node).includes(own));
    return !pairs.has(own) && carriesPaired && contributes(pairing, own, pairedAbove === undefined);
  }
  if (kind !== 'missing' || paired.has(other)) return false;
  // A skin is bound to its joints by number, so a character must have them all to share the skeleton.
  if (model.parts.some(({ skinning }) => skinning)) return true;
  const isRoot =
    referenceAbove === undefined && [...paired].some((node) => lineage(reference.rig, node).includes(other));
  return !isRoot && bodyOf(characterOf(reference)).drivers.has(other);
}

/** Bones that keyed translations would stretch, and hips keyed for legs of another length. */
function misplacements(pairing: RigPairing, fit: Fit, limit: number): Misplay[] {
  const { model, reference, pairs } = pairing;
  const { drivers, hips } = bodyOf(characterOf(reference));
  const stretched = fit.resized.filter(
    ({ node, metres }) =>
      metres > limit && drivers.has(pairs.get(node) ?? -1) && pairing.tracksOf(node, 'translation').length > 0,
  );
  const worst = highest(stretched, ({ metres }) => metres);
  const found: Misplay[] = [];
  if (worst) {
    const names = listed(stretched.map(({ joint }) => joint));
    const detail = `clips key other bone lengths on ${names}: ${worst.joint} differs by ${length(worst.metres)} (limit ${length(limit)})`;
    found.push({ joint: worst.joint, detail });
  }
  const gap = hips < 0 ? 0 : Math.abs(referencePosition(characterOf(reference), hips).y * (1 / fit.travelScale - 1));
  if (gap > limit && model.clips.length > 0) {
    const detail = `the skeleton is ${rounded(1 / fit.travelScale)} times the reference’s size, so the body would ${fit.travelScale > 1 ? 'sink' : 'float'} by ${length(gap)} (limit ${length(limit)})`;
    found.push({ joint: reference.rig.names[hips], detail });
  }
  return found;
}

/** What glTF leaves to the rig that plays it: the space above the top joint, and every joint that a clip does not key. */
function leftToTheRig(pairing: RigPairing, maxDegrees: number): Misplay[] {
  const { model, reference, pairs } = pairing;
  const { drivers } = bodyOf(characterOf(reference));
  const worldOf = ({ rig }: Model, node: number): Quaternion =>
    node < 0 ? new Quaternion() : rotationAt(restWorld(rig), node);
  const localOf = ({ rig }: Model, node: number): Quaternion =>
    new Quaternion().fromArray(rig.rest, node * POSE + 3).normalize();
  const found = [...pairs].flatMap(([node, partner]): (Misplay & { angle: number })[] => {
    if (!drivers.has(partner)) return [];
    const joint = model.rig.names[node];
    const isTop = !lineage(model.rig, model.rig.parents[node]).some((above) => pairs.has(above));
    const keyed = pairing.tracksOf(node, 'rotation').length;
    const units = parentScale(model.rig, node) / parentScale(reference.rig, partner);
    const isMoved = pairing.tracksOf(node, 'translation').some(({ values }) => values.some((value) => value !== 0));
    if (isMoved && Math.abs(Math.log(units)) > Math.log(SAME_UNIT))
      return [{ joint, angle: Infinity, detail: `${joint} is moved in units ${rounded(units)} times the reference’s` }];

    const [above, other] = [
      worldOf(model, model.rig.parents[node]),
      worldOf(reference, reference.rig.parents[partner]),
    ];
    const spaceAngle = above.angleTo(other) * DEGREES;
    if (isTop && (keyed > 0 || isMoved) && spaceAngle > maxDegrees)
      return [
        {
          joint,
          angle: spaceAngle,
          detail: `${joint} is keyed in a space turned ${degrees(spaceAngle)} from the reference’s (limit ${maxDegrees}°)`,
        },
      ];
    const poseOf = isTop ? worldOf : localOf;
    const angle = poseOf(model, node).angleTo(poseOf(reference, partner)) * DEGREES;
    const detail = `${joint} rests ${degrees(angle)} from the reference’s, and a clip does not key it (limit ${maxDegrees}°)`;
    return keyed < model.clips.length && angle > maxDegrees ? [{ joint, angle, detail }] : [];
  });
  const worst = highest(found, ({ angle }) => angle);
  return worst ? [worst] : [];
}

/** What the joints' poses would spoil. Importers of FBX and BVH key every joint and convert axes and units themselves. */
export function misplaysOf(pairing: RigPairing, isGltf: boolean, limits: MisplayLimits): Misplay[] {
  const fit = fitOf(pairing.model, pairing.reference, pairing.pairs);
  if (fit.otherAxes && fit.otherAxes.limbDegrees >= (limits.maxAxes ?? 0)) {
    const { joint, degrees: angle } = fit.otherAxes;
    return [{ joint, detail: `the joints have other axes: ${joint} by ${degrees(angle)}` }];
  }
  return [
    ...misplacements(pairing, fit, limits.maxDistance * scaleOf(characterOf(pairing.reference))),
    ...(isGltf ? leftToTheRig(pairing, limits.maxDegrees) : []),
  ];
}
