import { DEGREES } from '../../base/algebra.js';
import { highest } from '../../base/series.js';
import { degrees, length, listed, rounded } from '../../base/text.js';
import type { Compared } from '../../compare/compare.js';
import { playedBy, type Version } from '../../compare/version.js';
import type { Model } from '../../motion/model.js';
import { type MisplayLimits, misplaysOf, RigPairing } from '../../rig/misplay.js';
import { REFERENCE_HEIGHT, scaleOf } from '../../rig/size.js';
import { skeletonsOf } from '../../rig/skeleton.js';
import type { ChangeContext, ChangeFault, Neighbour } from '../api/change-rule.js';
import { BROKEN, SEEN, UNSEEN } from '../api/fault.js';

/** A body that is this many times further from a person's size than it was has been exported in other units. */
const OTHER_UNITS = 2;
/** Two files are for one rig if this share of the clips' joints are the character's. */
const SAME_RIG = 0.8;

interface Reposed {
  joint: string;
  message: string;
}

/** The joint whose rest pose against its parent has changed most, if that is past a limit. */
function reposed({ pairing, after }: Compared, { maxDegrees, maxDistance }: MisplayLimits): Reposed | undefined {
  const [old, now] = [pairing.before, pairing.after].map((model) => skeletonsOf(model)[0]?.joints ?? []);
  const later = new Map(now.map((joint) => [joint.node, joint]));
  const changes = old.flatMap(({ node, pose }) => {
    const successor = later.get(pairing.nodes.get(node) ?? -1);
    if (!successor) return [];
    const [joint, angle] = [successor.name, pose.rotation.angleTo(successor.pose.rotation) * DEGREES];
    const turned = { joint, excess: angle / maxDegrees, message: `${joint} rests ${degrees(angle)} from how it did` };
    const [was, is] = pairing.boneLengths.get(node) ?? [0, 0];
    const stretch = Math.abs(is - was);
    const excess = stretch / (maxDistance * scaleOf(after.character));
    return [turned, { joint, excess, message: `the bone to ${joint} differs in length by ${length(stretch)}` }];
  });
  return highest(
    changes.filter(({ excess }) => excess > 1),
    ({ excess }) => excess,
  );
}

/** What goes wrong when one file's clips play on another's character. Undefined if they are not for one rig. */
function misplays(
  clips: Pick<Neighbour, 'model' | 'isGltf'>,
  body: Model,
  limits: MisplayLimits,
): string[] | undefined {
  const joints = skeletonsOf(clips.model)[0]?.nodes ?? [];
  const pairing = new RigPairing(clips.model, joints, body);
  if (joints.length === 0 || pairing.pairs.size < SAME_RIG * joints.length) return undefined;
  return misplaysOf(pairing, clips.isGltf, limits).map(({ detail }) => detail);
}

/** Whether a neighbour fitted the earlier version and does not fit the later. Two that are each whole need not fit. */
function isBrokenFor(neighbour: Neighbour, { before, after }: Compared, limits: MisplayLimits): boolean {
  const [had, has] = [before, after].map(({ model, asset }: Version) => {
    const own = { model, isGltf: asset.format.startsWith('gl') };
    const lendsBody = before.model.parts.length > 0 && neighbour.model.clips.length > 0;
    if (lendsBody && (neighbour.model.parts.length === 0 || before.model.clips.length === 0))
      return misplays(neighbour, model, limits);
    const lendsClips = before.model.clips.length > 0 && neighbour.model.parts.length > 0;
    if (lendsClips && (before.model.parts.length === 0 || neighbour.model.clips.length === 0))
      return misplays(own, neighbour.model, limits);
    return undefined;
  });
  return had?.length === 0 && has !== undefined && has.length > 0;
}

type RigFault = Omit<ChangeFault, 'names'>;

function resized({ before, after }: NonNullable<Compared['comparison']['size']>): RigFault {
  const oddness = (height: number): number => Math.abs(Math.log(height / REFERENCE_HEIGHT));
  return {
    // A body that has come nearer to a person's size was more likely mended than broken.
    size: oddness(after) - oddness(before) >= Math.log(OTHER_UNITS) ? BROKEN : SEEN,
    code: 'size',
    value: after / before,
    unit: 'ratio',
    message: `the body is ${rounded(after / before)} times its old size: ${length(after)} tall, was ${length(before)}`,
    hint: 'Export with the scale and units of the last export.',
  };
}

function rigFault(compared: Compared, limits: MisplayLimits): RigFault | undefined {
  const { before, comparison, otherAxes } = compared;
  if (comparison.size) return resized(comparison.size);
  if (otherAxes)
    return {
      size: SEEN,
      code: 'axes',
      joint: otherAxes.joint,
      message: `the joints have other axes: ${otherAxes.joint} by ${degrees(otherAxes.degrees)}`,
      hint: 'Export with the bone axes of the last export; what is attached to a joint turns with it.',
    };
  const pose = reposed(compared, limits);
  return (
    pose && {
      // A character with no clips plays other files’, in this run or not.
      size: before.model.clips.length === 0 ? SEEN : UNSEEN,
      code: 'rest-pose',
      joint: pose.joint,
      message: `the rest pose has changed: ${pose.message}`,
      hint: 'Export from the old rest pose, or export every file that shares this rig again.',
    }
  );
}

/** Another size, other axes or another rest pose. It is as grave as what it does to the files that share the rig. */
export async function rigChanges(
  compared: Compared,
  { neighbours, options: limits }: ChangeContext<MisplayLimits>,
): Promise<ChangeFault[]> {
  const { before, pairing } = compared;
  const isOwnRig = playedBy(before) === before.model;
  // With a lent mesh the rig is the lender's, whose own report tells of it. A mesh can be scaled with no joint moved.
  const fault = isOwnRig && (!pairing.restsAlike || compared.comparison.size) ? rigFault(compared, limits) : undefined;
  if (!fault) return [];
  const { names, joints } = before.model.rig;
  const others = await neighbours(joints.map((joint) => names[joint]));
  const broken = others.filter((other) => isBrokenFor(other, compared, limits)).map(({ path }) => path);
  // The comparison tells of what no player sees.
  if (broken.length === 0 && fault.size === UNSEEN) return [];
  const effect = broken.length > 0 ? `; it no longer fits ${listed(broken, 3)}, which did not change` : '';
  const size = broken.length > 0 ? BROKEN : fault.size;
  return [{ ...fault, size, message: fault.message + effect, names: [fault.message], shown: { node: fault.joint } }];
}
