import { DEGREES } from '../../base/algebra.js';
import { lazy } from '../../base/lazy.js';
import { quantile } from '../../base/series.js';
import { type JointAngles, jointAnglesOf } from '../../measure/joint-angles.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { swing } from '../../measure/swing-twist.js';
import { perFile } from '../../profile/per-file.js';
import type { Joint } from '../../rig/joint.js';

// Which way a joint bends, where anatomy does not say.

/** Degrees. A limb that is straighter than this, or as nearly folded, does not clearly show which way it bends. */
const CLEAR_BEND = 25;
/** Riggers leave at least this much in an elbow, to tell IK which way it goes. */
const SLIGHT_BEND = 8;
/** A hinge's bends point one way: the mean of their unit vectors is this long. */
const AGREEMENT = 0.9;

type Bend = [flexion: number, side: number];

/** The bend from straight that a joint has in its neutral pose. Degrees. */
const bendAsMade = lazy(({ straight, bone, front, side }: Joint): Bend => {
  const way = straight?.clone().projectOnPlane(bone).normalize();
  const angle = (straight?.angleTo(bone) ?? 0) * DEGREES;
  return way ? [-angle * way.dot(front), -angle * way.dot(side)] : [0, 0];
});

/** The unit vector along which the bends lie, if they agree on one. */
function wayOf(bends: Bend[]): Bend | undefined {
  const [flexion, side] = [0, 1].map((part) => bends.reduce((sum, bend) => sum + bend[part] / swing(...bend), 0));
  const length = swing(flexion, side);
  return length > AGREEMENT * bends.length ? [flexion / length, side / length] : undefined;
}

const isBent = (bend: Bend, least = CLEAR_BEND): boolean => swing(...bend) > least && swing(...bend) < 180 - CLEAR_BEND;

/** The way that a clip bends a joint, if it clearly does for a quarter of its length. */
function wayIn({ joint, flexion, side }: JointAngles): Bend | undefined {
  const made = bendAsMade(joint);
  const bends = [...flexion].map((own, at): Bend => [own + made[0], side[at] + made[1]]);
  const most = quantile(
    bends.map((bend) => swing(...bend) || 0),
    0.75,
  );
  return most > CLEAR_BEND ? wayOf(bends.filter((bend) => isBent(bend))) : undefined;
}

const waysInFile = perFile((clips) =>
  clips.flatMap((clip) =>
    jointAnglesOf(clip).flatMap((angles) => {
      const way = angles.joint.isMiddle ? wayIn(angles) : undefined;
      return way ? { clip, joint: angles.joint, way } : [];
    }),
  ),
);

/** As it was clearly modelled; as it and its twin bend in the other clips; as its twin does in all; as it was slightly modelled. */
function hingeOf(clip: SampledClip, joint: Joint): Bend | undefined {
  const made = bendAsMade(joint);
  if (isBent(made)) return wayOf([made]);
  // A leg's straight joint may be a wrist, which bends both ways.
  if (joint.kind === 'leg') return undefined;
  const all = waysInFile(clip).filter((seen) => seen.joint === joint || seen.joint === joint.twin);
  const [inOthers, inTwin] = [all.filter((seen) => seen.clip !== clip), all.filter((seen) => seen.joint !== joint)].map(
    // One joint in one clip is no more likely to be right than this one.
    (seen) => (seen.length > 1 ? wayOf(seen.map(({ way }) => way)) : undefined),
  );
  return inOthers ?? inTwin ?? (isBent(made, SLIGHT_BEND) ? wayOf([made]) : undefined);
}

/** A joint's angles from straight, turned so that flexion is along its hinge. Undefined if nothing shows a hinge. */
export function alongHinge(clip: SampledClip, angles: JointAngles): JointAngles | undefined {
  const { joint, flexion, side } = angles;
  const [way, made] = [joint.straight && hingeOf(clip, joint), bendAsMade(joint)];
  const along = (x: number, y: number): Float32Array =>
    flexion.map((own, at) => (own + made[0]) * x + (side[at] + made[1]) * y);
  return way && { ...angles, flexion: along(way[0], way[1]), side: along(-way[1], way[0]) };
}
