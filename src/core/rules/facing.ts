import * as z from 'zod';
import { DEGREES } from '../base/algebra.js';
import { mean } from '../base/series.js';
import { degrees } from '../base/text.js';
import { displacementOf, length2 } from '../measure/displacement.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { goesAhead, isPlain, loops, meantForFeet } from '../profile/assumptions.js';
import { kindOf } from '../profile/kind.js';
import { movesAs } from '../profile/movement.js';
import { reasonFor } from '../profile/reasons.js';
import { liftsFeetTowards } from '../profile/root-path.js';
import { standingOf } from '../profile/stance.js';
import { subjectOf } from '../profile/subject.js';
import { travelOf, treadmillOf } from '../profile/travel.js';
import { restAxesOf } from '../rig/axes.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { jointNamesOf } from '../rig/joint-name.js';
import { isHumanoid } from '../rig/roles.js';
import { hasKnownFront } from '../rig/sides.js';
import { defineBuiltIn, type Fault, inapplicable, SEEN, sized, UNSEEN } from './api/fault.js';
import { asNamed } from './common/waivers.js';

/** Degrees. A fighter or an archer stands up to this far round, and still faces the front. */
const SIDE_ON = 85;

/** The angle between two bearings, 0 to 180 degrees. */
const between = (a: number, b: number): number => Math.abs(((((a - b) % 360) + 540) % 360) - 180);

/** Degrees between where a body faces and where it goes, from which it goes backwards. */
const BACKWARDS = 120;

/** Per frame, the bearing of a quadruped's head from the middle of its feet. */
function headBearingsOf({ character, motion, frames }: SampledClip): number[] | undefined {
  if (subjectOf(character).value !== 'quadruped') return undefined;
  const head = bodyOf(character).joints.find((joint) => jointNamesOf(character.model.rig)[joint].part === 'head');
  const feet = feetOf(character).map(({ joint }) => motion.path(joint));
  if (head === undefined || feet.length === 0) return undefined;
  const offset = (at: number): number => motion.path(head)[at] - mean(feet.map((path) => path[at]));
  return Array.from({ length: frames }, (_, frame) => Math.atan2(offset(frame * 3), offset(frame * 3 + 2)) * DEGREES);
}

function againstTravel(clip: SampledClip, bearings: number[]): Fault[] {
  if (!movesAs(clip, 'stride') || reasonFor(clip, 'sideways')) return [];
  const travels = travelOf(clip).value === 'travelling';
  const [x, z] = travels ? displacementOf(clip) : treadmillOf(clip).map((value) => -value);
  const against = mean(bearings.map((bearing) => between(bearing, Math.atan2(x, z) * DEGREES)));
  if (length2([x, z]) === 0 || against <= BACKWARDS || !(travels || liftsFeetTowards(clip, [x, z]))) return [];
  return [
    {
      size: SEEN,
      assumes: [goesAhead(clip)],
      code: 'against-travel',
      frame: 0,
      joint: clip.jointName(bodyOf(clip.character).hips),
      value: against,
      limit: BACKWARDS,
      unit: 'deg',
      message: `the character faces ${degrees(against)} away from the way that it goes`,
      hint: 'The root motion is probably mirrored or on the wrong axis, or the clip is reversed. If it is meant to go backwards, say so in its name.',
    },
  ];
}

export default defineBuiltIn({
  id: 'facing',
  summary: 'The character faces against its travel, or away from +Z.',
  reports:
    'A forward gait that goes backwards; a humanoid that never faces +Z, the front of a glTF model (-Z in VRM 0.x).',
  blocks: 'Nothing. A model that is built facing another way is one info for the file.',
  options: z.strictObject({
    maxDegrees: z.number().positive().max(180).default(75).describe('Degrees from +Z.'),
  }),
  check({ sampled: clip, options }) {
    const { roles } = clip.character;
    if (!isHumanoid(roles)) {
      const bearings = headBearingsOf(clip);
      return bearings
        ? againstTravel(clip, bearings)
        : inapplicable('only a humanoid or a quadruped has a known front');
    }
    if (kindOf(clip).value === 'additive') return inapplicable('an additive clip faces no way');
    if (clip.facts.facesAhead) return inapplicable('the engine turns the clip to face ahead');
    const standing = standingOf(clip);
    const bearings = [...orientationOf(clip).facing].filter((_, frame) => standing[frame]);
    if (bearings.length === 0) return inapplicable('the character is never upright');
    const joint = clip.jointName(roles.joints.get('hips') as number);

    const backwards = hasKnownFront(clip.character) ? againstTravel(clip, bearings) : [];
    if (backwards.length > 0) return backwards;

    // VRM 0.x defines -Z as the front, and such a file rests facing it.
    const isOldVrm =
      clip.character.model.rig.declaredRoles.size > 0 && (restAxesOf(clip.character).forward?.z ?? 0) < 0;
    const nearest = bearings.reduce((least, bearing) => Math.min(least, between(bearing, isOldVrm ? 180 : 0)), 180);
    if (nearest <= options.maxDegrees) return [];
    const message = `the character always faces at least ${degrees(nearest)} away from ${isOldVrm ? '-Z' : '+Z'} (limit ${degrees(options.maxDegrees)})`;
    // Which way is forward is the engine's convention. A clip that differs from the rest of its file is a mistake.
    const { forward } = restAxesOf(clip.character);
    const atRest = Math.atan2(forward?.x ?? 0, forward?.z ?? 1) * DEGREES;
    const isBuiltSo = bearings.some((bearing) => between(bearing, atRest) <= options.maxDegrees);
    // A recording faces wherever its actor did.
    const isTake = travelOf(clip).value === 'travelling' || clip.character.model.parts.length === 0;
    return [
      {
        size: isBuiltSo ? UNSEEN : sized(nearest / SIDE_ON),
        // A stance or a slide may be side-on, and a climber faces the wall.
        assumes: [nearest < BACKWARDS ? isPlain(clip) : meantForFeet(clip), ...(isTake ? [loops(clip)] : [])],
        waivers: () => [nearest < BACKWARDS && asNamed(clip, 'sideways')],
        ...(isBuiltSo && { code: 'model', wholeFile: true }),
        frame: 0,
        joint,
        value: nearest,
        limit: options.maxDegrees,
        unit: 'deg',
        message,
        hint: 'glTF models face +Z, and VRM 0.x models -Z. Check the forward axis of the export.',
      },
    ];
  },
});
