import { DEGREES } from '../../base/algebra.js';
import { median, rangesWhere } from '../../base/series.js';
import { degrees } from '../../base/text.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { strides } from '../../profile/assumptions.js';
import { movesAs } from '../../profile/movement.js';
import { BodyFrame } from '../../rig/body-frame.js';
import { hasHumanBuild } from '../../rig/limbs.js';
import { type Fault, sized } from '../api/fault.js';

/** Frames that are read, at most. */
const MOST_FRAMES = 18;

/** How far each leg leans past the other, in degrees, by where the ankles are along the line of the hips. */
function crossingAt({ character, motion }: SampledClip, frame: number): { angle: number; apart: number } {
  const body = new BodyFrame(character.roles.joints, motion.worldAt(frame));
  const span = body.at('rightFoot').sub(body.at('leftFoot'));
  const leg =
    body.at('leftFoot').distanceTo(body.at('leftLowerLeg')) +
    body.at('leftLowerLeg').distanceTo(body.at('leftUpperLeg'));
  return {
    angle: Math.atan2(span.dot(body.hipLine) / 2, leg) * DEGREES,
    apart: span.projectOnPlane(body.hipLine).length(),
  };
}

/**
 * Legs that swing past each other on the wrong sides must go through each other, however thin they are. A run crosses
 * them at full stride and a sidestep now and then, so they must be crossed both as they pass and for half of the clip.
 */
export function crossedLegs(clip: SampledClip, limit: number): Fault[] {
  if (!hasHumanBuild(clip.character) || !movesAs(clip, 'stride')) return [];
  const count = Math.min(clip.frames, MOST_FRAMES);
  const read = Array.from({ length: count }, (_, at) => {
    const frame = Math.floor((at * clip.frames) / count);
    return { frame, ...crossingAt(clip, frame) };
  });
  const passing = read.toSorted((a, b) => a.apart - b.apart).slice(0, Math.ceil(count / 3));
  const value = Math.min(...[read, passing].map((some) => median(some.map(({ angle }) => angle))));
  if (!(value > limit)) return [];
  const { frame } = passing[0];
  const joint = clip.jointName(clip.character.roles.joints.get('leftLowerLeg') as number);
  const values = new Float32Array(clip.frames).map((_, at) => crossingAt(clip, at).angle);
  return [
    {
      size: sized(value / limit),
      assumes: [strides(clip)],
      code: 'crossed-legs',
      frame,
      joint,
      position: new BodyFrame(clip.character.roles.joints, clip.motion.worldAt(frame)).at('leftLowerLeg').toArray(),
      value,
      limit,
      unit: 'deg',
      ranges: rangesWhere(clip.frames, (at) => values[at] > limit),
      series: () => ({ title: 'How far each leg leans past the other', lines: [{ label: joint, values }] }),
      message: `the legs pass each other on the wrong sides, each leaning ${degrees(value)} past the other (limit ${degrees(limit)})`,
      hint: 'Swing the thighs outwards. After retargeting, check that the legs of both rigs were matched equally far apart.',
    },
  ];
}
