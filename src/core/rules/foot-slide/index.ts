import * as z from 'zod';
import { highest } from '../../base/series.js';
import { length, rounded } from '../../base/text.js';
import { holdFeet } from '../../edit/hold-feet.js';
import { length2 } from '../../measure/displacement.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { onFeet, stridesOrIdles } from '../../profile/assumptions.js';
import { hasContacts } from '../../profile/ground.js';
import { isRun, movesAs } from '../../profile/movement.js';
import { type Slide, slideLimit, slideSpeedOf, slidesOf } from '../../profile/slide.js';
import { supportOf } from '../../profile/support.js';
import { measuredSpeedOf, travelOf, treadmillOf } from '../../profile/travel.js';
import { feetOf } from '../../rig/feet.js';
import { isHumanoid } from '../../rig/roles.js';
import { scaleOf } from '../../rig/size.js';
import type { Waiver } from '../api/fault.js';
import { BROKEN, defineBuiltIn, inapplicable, sized } from '../api/fault.js';
import { withoutFloor } from '../common/floor.js';
import { asNamed } from '../common/waivers.js';

import { wholeBodySlides } from './whole-body.js';

/** An in-place gait passes over ground whose speed is a guess, so a slide must be this many limits to be sure. */
const PLAIN_SLIDE = 3;
/** A rolling foot, or a paw found by its shape, is measured to within this many. */
const CLEAR_SLIDE = 1.6;
/** Metres a second at which the ground passes under the slowest true stride. */
const SLOWEST_STRIDE = 0.3;

/** How many times the limit a slide must be to be seen as one. */
function leastSeen(clip: SampledClip): number {
  const isExact = isHumanoid(clip.character.roles) && travelOf(clip).value === 'travelling';
  return movesAs(clip, 'idle') || isExact ? CLEAR_SLIDE : PLAIN_SLIDE;
}

/** Why nothing claims to be planted for long, if that is so. */
function unplanted(clip: SampledClip): Waiver | undefined {
  if (movesAs(clip, 'idle')) return undefined;
  if (isRun(clip)) return { id: 'fast-action', evidence: 'in a run, a foot is down for a frame or two' };
  if (!movesAs(clip, 'stride'))
    return { id: 'fast-action', evidence: 'in a turn, a start or a blow, the game moves the body' };
  const strides =
    travelOf(clip).value === 'travelling' ||
    (isHumanoid(clip.character.roles) && length2(treadmillOf(clip)) >= SLOWEST_STRIDE * scaleOf(clip.character));
  return strides ? undefined : { id: 'mechanism', evidence: 'the legs swing to and fro in place, as a toy’s do' };
}

export default defineBuiltIn({
  id: 'foot-slide',
  summary: 'A planted foot travels over the ground.',
  reports:
    'How far a foot moves while it is down. An in-place gait is measured against its own treadmill speed. In any clip, all the feet gliding for a long stretch.',
  blocks:
    'Only a speed that differs from the declared "speed". Idles, walks and captures warn; slides in runs, turns, blows and stylised gaits are info.',
  options: z.strictObject({
    maxDistance: z.number().positive().default(0.04).describe('Metres that a foot may slide during one contact.'),
    speedTolerance: z
      .number()
      .positive()
      .default(0.15)
      .describe('The share by which speed may differ from the declared one.'),
  }),
  check({ sampled: clip, options }) {
    const skipped = withoutFloor(clip);
    if (skipped) return skipped;
    const { value: support } = supportOf(clip);
    const hasFeet = feetOf(clip.character).length > 0;
    if (!hasContacts(clip))
      return support === 'lying' && hasFeet
        ? wholeBodySlides(clip, options.maxDistance)
        : inapplicable(`the clip is ${support}`);
    if (!hasFeet) return { skipped: 'no feet were found' };
    const scale = scaleOf(clip.character);
    const slides = slidesOf(clip);
    const treadmill = length2(treadmillOf(clip));
    const limitFor = (contact: Slide): number => slideLimit(clip, contact, options.maxDistance);
    const slide = highest(slides, (candidate) => candidate.distance / limitFor(candidate));
    const where = slide && { frame: slide.frame, joint: clip.jointName(slide.joint) };

    const wanted = clip.facts.speed;
    const speed = measuredSpeedOf(clip).value;
    const allowed = options.speedTolerance * Math.max(wanted ?? 0, 0.3 * scale);
    if (wanted !== undefined && Math.abs(speed - wanted) > allowed) {
      const message = `the feet carry the character at ${rounded(Math.round(100 * speed) / 100)} m/s and the declared speed is ${rounded(wanted)} m/s`;
      const hint = `Move the character at the clip’s speed, or play the clip ${speed > 0 ? `at ${rounded(wanted / speed)} times its rate` : 'with a stride'}.`;
      return [
        {
          size: BROKEN,
          code: 'speed',
          ...where,
          value: Math.abs(speed - wanted),
          limit: allowed,
          unit: 'm/s',
          message,
          hint,
        },
      ];
    }

    const together = wholeBodySlides(clip, options.maxDistance);
    if (!slide || slide.distance <= limitFor(slide)) return together;
    const limit = limitFor(slide);
    return [
      {
        size: sized(slide.distance / limit / leastSeen(clip)),
        assumes: [stridesOrIdles(clip), onFeet(clip)],
        waivers: () => [asNamed(clip, 'turn'), unplanted(clip)],
        ...where,
        value: slide.distance,
        limit,
        unit: 'm',
        ranges: slides
          .filter((other) => other.distance > limitFor(other))
          .map(({ range }) => range)
          .sort((a, b) => a[0] - b[0]),
        message: `${where?.joint} slides ${length(slide.distance)} while planted${treadmill > 0.01 * scale ? `, against ground passing at ${rounded(treadmill)} m/s` : ''} (limit ${length(limit)})`,
        hint: 'Pin the foot through the contact, or try "motionqc fix --lock-feet".',
      },
      ...together,
    ];
  },
  repair: {
    name: 'lock-feet',
    stage: 'contacts',
    // Sliding may be the style.
    onRequest: true,
    apply({ sampled: clip, sample }) {
      const slides = hasContacts(clip) && slideSpeedOf(clip) > 0.01 * scaleOf(clip.character);
      return slides ? { keys: holdFeet(clip, sample) } : undefined;
    },
  },
});
