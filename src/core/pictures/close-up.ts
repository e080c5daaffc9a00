import { DEGREES, Vector3 } from '../base/algebra.js';
import type { Finding } from '../gate/report.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt } from '../motion/kinematics.js';
import { lineage, nodeNamed } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import { reachOf } from '../rig/size.js';
import { BEARINGS, type Framing } from './plan.js';
import { locatedIn, markerOf, type Shot } from './shots.js';

/** Half the width of a close-up, in body heights: from a foot to a limb. */
const [LEAST_RADIUS, MOST_RADIUS] = [0.18, 0.27];
/** A place is seen from the right, or from behind, if it is this many body heights that way from the hips. */
const OFF_CENTRE = 0.03;

/** A shot of the place of the leading finding, from the side that it is on. None if the fault is of the whole body. */
export function chooseCloseUp(clip: SampledClip, findings: Finding[], { size, facing }: Framing): Shot[] {
  const { character, motion } = clip;
  const { rig } = character.model;
  const { hips } = bodyOf(character);
  const [finding] = locatedIn(clip, findings);
  const node = nodeNamed(rig, finding?.joint);
  if (!finding || (!finding.position && (node < 0 || lineage(rig, hips).includes(node)))) return [];

  const world = motion.worldAt(finding.frame);
  const place = finding.position ? new Vector3(...finding.position) : positionAt(world, node);
  // In the subject's own axes: x to its left, z to its front.
  const offset = place
    .sub(positionAt(world, Math.max(hips, 0)))
    .applyAxisAngle(new Vector3(0, 1, 0), -facing / DEGREES);
  if (!Number.isFinite(offset.lengthSq())) return [];
  const side = offset.x < -OFF_CENTRE * size ? -1 : 1;
  const isBehind = -offset.z > Math.max(Math.abs(offset.x), OFF_CENTRE * size);
  const bearings = {
    quarter: side * (isBehind ? 180 - BEARINGS.quarter : BEARINGS.quarter),
    side: side * BEARINGS.side,
  };
  const reach = finding.position ? 0 : reachOf(character)[node];
  const radius = size * Math.min(Math.max(reach, LEAST_RADIUS), MOST_RADIUS);
  return [{ frame: finding.frame, label: 'close-up', marker: markerOf(clip, finding), closeUp: { radius, bearings } }];
}
