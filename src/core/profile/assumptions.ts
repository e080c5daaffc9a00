import type { Choice } from '../base/inference.js';
import { chanceOf } from '../base/inference.js';
import { orientationOf } from '../measure/heading.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { signalsOf } from '../measure/signals.js';
import { lineage } from '../motion/model.js';
import type { SubjectKind } from '../rig/character.js';
import { formOf } from './activity.js';
import { hasExporterName, namedMovements, nameOf, nameSays } from './clip-name.js';
import { floorOf } from './floor.js';
import { hasLevelHips, isOnFloorAt } from './ground.js';
import { kindOf } from './kind.js';
import { leftoverOf } from './leftover.js';
import { movementOf, movesAs } from './movement.js';
import { reelOf } from './reel.js';
import { soundRangeOf } from './stray-frames.js';
import { STANDING_SUBJECTS, subjectOf } from './subject.js';
import { intendedSupportOf, supportOf } from './support.js';

// What a rule may take for granted about a clip, each with its chance and the setting that settles it.

export interface Assumption {
  /** Completes "it is unsure whether ...". */
  that: string;
  chance: number;
  evidence: string;
  /** The config's key, a value that confirms it, and one that denies it. */
  setting: string;
  confirms: string | number;
  denies?: string;
}

function among<Value extends string>(
  choice: Choice<Value>,
  values: NoInfer<Value>[],
  rest: Omit<Assumption, 'chance' | 'evidence'>,
): Assumption {
  return { ...rest, chance: chanceOf(choice, ...values), evidence: choice.evidence };
}

export function loops(clip: SampledClip): Assumption {
  return among(kindOf(clip), ['loop'], {
    that: 'the clip loops',
    setting: 'kind',
    confirms: 'loop',
    denies: 'one-shot',
  });
}

/** Undefined where nothing speaks against it. */
export function isPlayed(clip: SampledClip): Assumption | undefined {
  const leftover = leftoverOf(clip);
  const line = { setting: 'activity', confirms: formOf(clip).value, denies: 'leftover' };
  return (
    leftover && {
      that: 'the game plays this take',
      chance: 1 - leftover.confidence,
      evidence: leftover.evidence,
      ...line,
    }
  );
}

/** The game plays it from end to end, so that a cut or a pause within it is seen. */
export function isPlayedWhole(clip: SampledClip): Assumption[] {
  const reel = reelOf(clip);
  if (!reel) return [];
  const evidence = `${reel.evidence}; if it is one, declare its "ranges"`;
  const line = { setting: 'kind', confirms: 'one-shot' };
  return [{ that: 'the game plays this take whole', chance: 1 - reel.confidence, evidence, ...line }];
}

export function strides(clip: SampledClip): Assumption {
  const gait = among(movementOf(clip), ['stride'], {
    that: 'the clip is a gait on foot',
    setting: 'activity',
    confirms: 'gait',
    denies: 'action',
  });
  const feet = meantForFeet(clip);
  // A fault may leave no stride to be seen, so a clip that is named for nothing else is still meant as one.
  const { values } = namedMovements(nameOf(clip));
  const chance = values.join() === 'stride' && !clip.facts.activity ? Math.max(gait.chance, 0.95) : gait.chance;
  return feet.chance < chance - 0.05 ? feet : { ...gait, chance };
}

export function stridesOrIdles(clip: SampledClip): Assumption {
  const confirms = movesAs(clip, 'idle') ? 'idle' : 'gait';
  return among(movementOf(clip), ['stride', 'idle'], {
    that: 'the clip is a gait or an idle',
    setting: 'activity',
    confirms,
    denies: 'action',
  });
}

/** Of an action that nothing names. Riggers leave their range-of-motion test in a character's file, with most limbs at rest. */
const UNNAMED_IS_PERFORMANCE = 0.7;

/** It is acting, and no test of the rig. */
export function isPerformance(clip: SampledClip): Assumption {
  const everyday = stridesOrIdles(clip);
  const isTold = clip.facts.activity || !hasExporterName(clip) || namedMovements(nameOf(clip)).word;
  const chance = isTold ? 1 : Math.max(everyday.chance, UNNAMED_IS_PERFORMANCE);
  return {
    ...everyday,
    that: 'the take is acting, and no test of the rig',
    chance,
    confirms: formOf(clip).value,
    denies: 'leftover',
  };
}

const ON_FEET = { that: 'the clip is on its feet', setting: 'support', confirms: 'grounded', denies: 'airborne' };

export const onFeet = (clip: SampledClip): Assumption => among(supportOf(clip), ['grounded'], ON_FEET);

/** Whichever way up the body is. */
export const meantForFeet = (clip: SampledClip): Assumption => among(intendedSupportOf(clip), ['grounded'], ON_FEET);

/** It stands, lies or jumps from the floor, and has no seat. */
export const unseated = (clip: SampledClip): Assumption =>
  among(supportOf(clip), ['grounded', 'airborne', 'lying'], {
    ...ON_FEET,
    that: 'the clip has no seat',
    denies: 'seated',
  });

/** The chance that only the floor is there: for a body that leaves it, one that lies over it, and one that seems to have a ledge or a seat. */
const [LEAVES_FLOOR, LIES_OVER_FLOOR, SEEMS_HELD] = [0.75, 0.5, 0.2];

/** The cosine of the least tilt of a trunk that has fallen. A body that dies upright may shrink or fade. */
const FALLEN = 0.7;

/** Nothing but the floor is there to hold it up. `visitsFloor` says that it is on the floor for part of the clip. */
export function hasOnlyFloor(clip: SampledClip, visitsFloor: boolean): Assumption {
  const support = supportOf(clip);
  const isLying = support.value === 'lying';
  const that = 'nothing but the floor holds it up';
  const own = among(support, ['grounded', 'lying'], { ...ON_FEET, that, confirms: isLying ? 'lying' : 'grounded' });
  if (clip.facts.support) return own;
  const [first, last] = soundRangeOf(clip);
  const isWholeJump = isOnFloorAt(clip, first) && isOnFloorAt(clip, last);
  // A body that sits moves its hips to the seat. If they stay at one height, their keys were lost.
  const seat = hasLevelHips(clip)
    ? undefined
    : (nameSays(clip, 'seated') ?? (support.value === 'seated' ? support.evidence : undefined));
  const held = nameSays(clip, 'fly', 'aloft', 'slope') ?? seat ?? (isWholeJump ? undefined : nameSays(clip, 'jump'));
  if (held) return { ...own, chance: SEEMS_HELD, evidence: held };
  const isSure = isLying
    ? nameSays(clip, 'death') && !isOnFloorAt(clip, last) && orientationOf(clip).uprightness[last] < FALLEN
    : !movesAs(clip, 'action');
  const likely = visitsFloor ? LEAVES_FLOOR : movesAs(clip, 'stroke') ? SEEMS_HELD : LIES_OVER_FLOOR;
  return { ...own, chance: isSure ? Math.max(own.chance, likely) : likely };
}

/** The subject stands on a floor, and its height is known: whichever of the two is less sure. */
export function hasKnownFloor(clip: SampledClip): Assumption {
  const { value, confidence, evidence } = floorOf(clip);
  const height = {
    that: 'the floor is at this height',
    chance: confidence,
    evidence,
    setting: 'floor',
    confirms: Number(value.toPrecision(3)),
  };
  const subject = subjectOf(clip.character);
  const confirms = STANDING_SUBJECTS.includes(subject.value) ? subject.value : 'creature';
  const stands = among(subject, STANDING_SUBJECTS, {
    that: 'the subject stands on a floor',
    setting: 'subject',
    confirms,
    denies: 'flyer',
  });
  return clip.facts.floor !== undefined || clip.facts.support === 'grounded' || height.chance < stands.chance
    ? height
    : stands;
}

/** Anatomy holds for it: it is more than arms, a head or a prop. */
export function isWholeBody({ character }: SampledClip): Assumption {
  const subject = subjectOf(character);
  const wholes: SubjectKind[] = [...STANDING_SUBJECTS, 'flyer'];
  const confirms = wholes.includes(subject.value) ? subject.value : 'creature';
  return among(subject, wholes, { that: 'the subject is a whole body', setting: 'subject', confirms, denies: 'prop' });
}

/** It is the sort of thing that it is taken for. Parts that a body must keep together may be a machine's, and come apart. */
export function isAsTaken({ character }: Pick<SampledClip, 'character'>): Assumption {
  const subject = subjectOf(character);
  // What a prop does is waived in any case.
  const chance = subject.value === 'prop' ? 1 : subject.confidence;
  const line = { setting: 'subject', confirms: subject.value, denies: 'prop' };
  return {
    that: `the subject is what it is taken for (${subject.value})`,
    chance,
    evidence: subject.evidence,
    ...line,
  };
}

/** Of a clip that keys nothing above the hips. */
const WHOLE_WITH_STILL_TRUNK = 0.6;

/** It plays on the whole body, and is no layer for the legs under another clip. */
export function isUnlayered(clip: SampledClip): Assumption[] {
  const { roles, model } = clip.character;
  const spine = roles.joints.get('spine');
  const isTrunkStill =
    spine !== undefined &&
    !clip.facts.activity &&
    !signalsOf(clip).some(({ node }) => lineage(model.rig, node).includes(spine));
  const evidence = 'nothing above the hips moves, as in a layer for the legs';
  return isTrunkStill
    ? [
        {
          that: 'the game plays it on the whole body',
          chance: WHOLE_WITH_STILL_TRUNK,
          evidence,
          setting: 'activity',
          confirms: formOf(clip).value,
        },
      ]
    : [];
}

/** Of a clip whose name says nothing of it: most gaits and idles are plain ones. */
const UNNAMED_IS_PLAIN = 0.75;

/** It is an ordinary gait or idle, with no style or direction that would explain an odd carriage. */
export function isPlain(clip: SampledClip): Assumption {
  const everyday = stridesOrIdles(clip);
  const name = nameOf(clip);
  const isUnnamed = !namedMovements(name).word && (hasExporterName(clip) || !name.isQualified);
  const plain = clip.facts.activity ? 1 : isUnnamed ? UNNAMED_IS_PLAIN : name.isQualified ? 0.5 : 1;
  const chance = Math.min(everyday.chance, meantForFeet(clip).chance, plain);
  return {
    ...everyday,
    that: 'the clip is a plain gait or idle',
    chance,
    evidence: `${everyday.evidence}; it is named "${name.text}"`,
  };
}

/** It is a gait that is meant to go forwards. Only a name tells that from one that is meant to go backwards. */
export function goesAhead(clip: SampledClip): Assumption {
  const gait = strides(clip);
  const chance = nameSays(clip, 'walk', 'run') || clip.facts.activity ? gait.chance : Math.min(gait.chance, 0.4);
  return { ...gait, that: 'the clip is a forward gait', chance };
}

/** What says that the clip must move: a declared kind or activity, or the name of a gait or of an action that no single pose shows. */
export function mustMove(clip: SampledClip): (Assumption & { isGait: boolean }) | undefined {
  const { kind, activity } = clip.facts;
  const { says } = nameOf(clip);
  const base = { that: 'the clip is meant to move', setting: 'kind', confirms: 'one-shot', denies: 'pose' };
  if (formOf(clip).source === 'declared' && ['pose', 'additive'].includes(formOf(clip).value)) return undefined;
  if (kind || activity)
    return { ...base, chance: 1, evidence: `it is declared "${kind ?? activity}"`, isGait: activity === 'gait' };
  if (says.pose || says.additive) return undefined;
  // A body with no wings flies in one pose.
  const hasStrokes = subjectOf(clip.character).value !== 'humanoid';
  const gait = nameSays(clip, 'walk', 'run', 'crawl') ?? (hasStrokes ? nameSays(clip, 'fly') : undefined);
  const evidence = gait ?? (says.idle ? undefined : nameSays(clip, 'blow', 'gesture'));
  if (evidence) return { ...base, chance: 0.95, evidence, isGait: gait !== undefined };
  // Holding still is how some are played: a block, a fall, being dead, or waiting.
  const likely = nameSays(clip, 'idle', 'action', 'death', 'tumble', 'turn', 'fly');
  return likely ? { ...base, chance: 0.6, evidence: likely, isGait: false } : undefined;
}

/** It is an action that is over in a moment, such as a blow. Only a name says so: slowed down, it looks like any other. */
export function isQuick(clip: SampledClip): Assumption | undefined {
  const evidence = nameSays(clip, 'idle', 'loop', 'pose') ? undefined : nameSays(clip, 'blow');
  return evidence
    ? {
        that: 'the clip is a quick action',
        chance: 0.9,
        evidence,
        setting: 'activity',
        confirms: 'action',
        denies: 'idle',
      }
    : undefined;
}
