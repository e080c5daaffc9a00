import type { Chances, Choice } from '../base/inference.js';
import { certain, chanceOf, choose, favour } from '../base/inference.js';
import { lazy } from '../base/lazy.js';
import { quantile } from '../base/series.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Character } from '../rig/character.js';
import { feetOf } from '../rig/feet.js';
import { isHumanoid } from '../rig/roles.js';
import { sizeOf } from '../rig/size.js';
import type { Classifier } from './classifier.js';
import { classify } from './classifier.js';
import type { Movement, Named } from './clip-name.js';
import { namedMovements, nameOf, nameSays } from './clip-name.js';
import { featuresOf } from './features.js';
import { MOVEMENT_MODEL } from './models.js';
import { movesAtAll } from './significance.js';
import { hasFloor, subjectOf } from './subject.js';

/** A word of a name is this many times as likely on a clip that it describes as on one that it does not. */
export const NAME_RATIO = 200;
/** The share of belief that is kept from the models, since a body may be like none that they were trained on. */
function reserveFor(character: Character): number {
  if (isHumanoid(character.roles)) return 0.01;
  return hasFloor(character) && feetOf(character).length > 0 ? 0.04 : 0.4;
}

/** What a model says, with no value ruled out. */
export function predicted<Value extends string>(
  { character }: SampledClip,
  model: Classifier<Value>,
  features: number[],
): Chances<Value> {
  const reserve = reserveFor(character);
  const chances = Object.entries<number | undefined>(classify(model, features));
  return Object.fromEntries(
    chances.map(([value, chance = 0]) => [value, (1 - reserve) * chance + reserve / chances.length]),
  ) as Chances<Value>;
}

/** Weighs what a name says against what the motion shows. The source is the name only where it changes the answer. */
export function weighed<Value extends string>(
  byMotion: Chances<Value>,
  { values, word }: Named<Value>,
  describe: Record<Value, string>,
): Choice<Value> {
  const alone = choose(byMotion, '', 'motion');
  const shows = `it ${describe[alone.value]} (${Math.round(100 * alone.confidence)}% by its motion)`;
  const both = choose(
    favour(alone.chances, values, NAME_RATIO),
    word ? `${shows}; the name says "${word}"` : shows,
    'motion',
  );
  return both.value === alone.value
    ? both
    : { ...both, evidence: `the name says "${word}", though ${shows}`, source: 'name' };
}

const DESCRIBED: Record<Movement, string> = {
  stride: 'moves as a gait on foot does',
  stroke: 'moves as flying, swimming or crawling does',
  idle: 'moves as an idle does',
  action: 'moves as an action does',
};

/** What a clip that holds still was meant to be. */
const OF_STILL_CLIP: Chances<Movement> = { stride: 0.1, stroke: 0.05, idle: 0.45, action: 0.4 };

/** The models know bodies. A door or a gun mostly acts. */
const OF_PROP: Chances<Movement> = { stride: 0.02, stroke: 0.03, idle: 0.15, action: 0.8 };

/** How the body moves, for a clip that is played. */
export const movementOf = lazy((clip: SampledClip): Choice<Movement> => {
  const { activity, support } = clip.facts;
  if (activity === 'idle' || activity === 'action') return certain(activity);
  const isProp = subjectOf(clip.character).value === 'prop';
  const byMotion = !movesAtAll(clip)
    ? OF_STILL_CLIP
    : isProp
      ? OF_PROP
      : predicted(clip, MOVEMENT_MODEL, featuresOf(clip).movement);
  const found = weighed(byMotion, namedMovements(nameOf(clip)), DESCRIBED);
  if (activity !== 'gait') return found;
  const isOnFoot = support
    ? support === 'grounded'
    : chanceOf(found, 'stride') * NAME_RATIO > chanceOf(found, 'stroke');
  return certain(isOnFoot ? 'stride' : 'stroke');
});

/** Whether it is more likely than not to be one of these. */
export function movesAs(clip: SampledClip, ...movements: Movement[]): boolean {
  return chanceOf(movementOf(clip), ...movements) > 0.5;
}

/** A gait whose lowest point rises by this share of the body's size leaves the ground. */
const FLIGHT = 0.03;

/** Whether it is a gait with a flight phase, in which a foot is down for only a frame or two. */
export const isRun = lazy((clip: SampledClip): boolean => {
  const { heights } = lowestOf(clip);
  const flies = quantile(heights, 0.9) - quantile(heights, 0.1) > FLIGHT * sizeOf(clip.character).value;
  return movesAs(clip, 'stride') && (nameSays(clip, 'run') !== undefined || (flies && !nameSays(clip, 'walk')));
});
