import { lazy } from '../base/lazy.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Assumption } from './assumptions.js';
import { classify } from './classifier.js';
import { hasExporterName, type Movement, namedMovements, nameOf, nameSays, stemOf } from './clip-name.js';
import { featuresOf } from './features.js';
import { MOVEMENT_MODEL } from './models.js';

// What a clip is used as, whatever its motion shows: by a declaration, or else by its name.

export interface Claim extends Assumption {
  movement: Movement;
}

/** A clip's own name is nearly always meant. A file's name may be of another clip in it, or of none. */
const [OF_CLIP_NAME, OF_FILE_NAME] = [0.95, 0.8];

const ACTIVITIES = { stride: 'gait', stroke: 'gait', idle: 'idle', action: 'action' };

/** Undefined if nothing says, or a name leaves several open. */
export const claimOf = lazy((clip: SampledClip): Claim | undefined => {
  const { activity, support } = clip.facts;
  const { values, word } = namedMovements(nameOf(clip));
  const isOnFoot = support ? support === 'grounded' : !values.includes('stroke');
  const declared =
    activity === 'gait'
      ? isOnFoot
        ? 'stride'
        : 'stroke'
      : activity === 'idle' || activity === 'action'
        ? activity
        : undefined;
  const movement = activity ? declared : values.length === 1 ? values[0] : undefined;
  return (
    movement && {
      movement,
      that: 'the clip is used as it is named',
      chance: activity ? 1 : hasExporterName(clip) ? OF_FILE_NAME : OF_CLIP_NAME,
      evidence: activity ? `it is declared "${activity}"` : `the name says "${word}"`,
      setting: 'activity',
      confirms: ACTIVITIES[movement],
    }
  );
});

/** The chance of each movement by the motion alone. */
export const movementsShown = (clip: SampledClip): Partial<Record<Movement, number>> =>
  classify(MOVEMENT_MODEL, featuresOf(clip).movement);

/** What says that the body ends on the floor, if anything does. */
export function endsDown(clip: SampledClip): string | undefined {
  return clip.facts.support || nameSays(clip, 'transition', 'vanishing', 'idle') ? undefined : nameSays(clip, 'death');
}

/** Whether two clips were each given a name, and those are not of one take and its copy. */
function areNamedApart(one: SampledClip, other: SampledClip): boolean {
  const [stem, otherStem] = [one, other].map(({ motion }) => stemOf(motion.clip.name));
  return ![one, other].some(hasExporterName) && !stem.includes(otherStem) && !otherStem.includes(stem);
}

/** Keys are the same within this. */
const SAME = 1e-4;

function haveSameKeys({ motion: one }: SampledClip, { motion: other }: SampledClip): boolean {
  const isWithin = (a: typeof one, b: typeof one): boolean =>
    a.channels.every(({ node, path, values, moves }) => {
      const theirs = b.channel(node, path)?.values;
      return theirs ? values.every((value, at) => Math.abs(value - theirs[at]) < SAME) : !moves;
    });
  return one.frames === other.frames && one.fps === other.fps && isWithin(one, other) && isWithin(other, one);
}

/** A clip of the file that is named for something else and plays the same, with its name. */
export function sameKeysAs(clip: SampledClip): { original: SampledClip; name: string } | undefined {
  const original = clip
    .siblings()
    .find(
      (other) =>
        !clip.facts.isMirrored === !other.facts.isMirrored && haveSameKeys(clip, other) && areNamedApart(clip, other),
    );
  return original && { original, name: original.motion.clip.name };
}

/** The bearing from the character's front, in degrees to its left, on which a gait's name says that it goes. */
export function namedCourse(clip: SampledClip): { degrees: number; evidence: string } | undefined {
  const named = (
    [
      ['ahead', 0],
      ['left', 90],
      ['back', 180],
      ['right', -90],
    ] as const
  ).flatMap(([meaning, degrees]) => {
    const evidence = nameSays(clip, meaning);
    return evidence ? { degrees, evidence } : [];
  });
  return named.length === 1 && !nameSays(clip, 'turn', 'layer') ? named[0] : undefined;
}
