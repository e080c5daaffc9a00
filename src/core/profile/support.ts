import type { Choice } from '../base/inference.js';
import { certain, chanceOf, choose, favour, SURE } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { mean } from '../base/series.js';
import type { SampledClip, Support } from '../measure/sampled-clip.js';
import { namedSupports, nameOf } from './clip-name.js';
import { featuresOf } from './features.js';
import { SUPPORT_MODEL } from './models.js';
import { movementOf, NAME_RATIO, predicted, weighed } from './movement.js';
import { standingOf } from './stance.js';
import { hasFloor, subjectOf } from './subject.js';

/** How much less likely a clip is to be grounded if on no frame does it stand. */
const OFF_FEET = 0.03;

const DESCRIBED: Record<Support, string> = {
  grounded: 'is carried on its feet',
  airborne: 'is carried as in the air',
  lying: 'lies',
  seated: 'sits',
};

/** What holds the body up. It is read from how the body is carried, and never from how high it is. */
export const supportOf = lazy((clip: SampledClip): Choice<Support> => {
  if (clip.facts.support) return certain(clip.facts.support);
  const subject = subjectOf(clip.character);
  if (!hasFloor(clip.character) && subject.confidence >= SURE) {
    const usual = subject.value === 'flyer' ? 'airborne' : 'grounded';
    return { ...certain(usual, `as is usual for the subject (${subject.value})`, 'motion'), confidence: 0.5 };
  }
  const { movement, posture } = featuresOf(clip);
  // However it moves, a body is not held up by feet that it is not on.
  const standing = mean([...standingOf(clip)]);
  const byMotion = favour(
    predicted(clip, SUPPORT_MODEL, [...movement, ...posture]),
    ['grounded'],
    Math.min(OFF_FEET + 2 * standing ** 2, 1),
  );
  return weighed(byMotion, namedSupports(nameOf(clip)), DESCRIBED);
});

/** What is meant to hold it up, whichever way up it is: a body that strides is meant to be on its feet. */
export const intendedSupportOf = lazy((clip: SampledClip): Choice<Support> => {
  if (clip.facts.support) return certain(clip.facts.support);
  const movement = movementOf(clip);
  // Of the idles in games, most stand; of the actions, about half do.
  const grounded = chanceOf(movement, 'stride') + 0.8 * chanceOf(movement, 'idle') + 0.5 * chanceOf(movement, 'action');
  const other = Math.max(1 - grounded, 0.005) / 3;
  const { values, word } = namedSupports(nameOf(clip));
  const chances = favour<Support>(
    { grounded, airborne: other, lying: other, seated: other },
    values,
    values.includes('grounded') ? 10 : 10 * NAME_RATIO,
  );
  return choose(chances, word ? `the name says "${word}"` : movement.evidence, word ? 'name' : 'motion');
});

/** From this chance a clip's feet are worth following: an action with no name often leaves the floor for a moment only. */
const MAY_STAND = 0.2;

/** Whether the feet may bear the body throughout. */
export const bearsOnFeet = (clip: SampledClip): boolean => chanceOf(supportOf(clip), 'grounded') > MAY_STAND;
