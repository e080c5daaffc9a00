import * as z from 'zod';
import { frameRangeSchema } from '../edit/split.js';
import type { ClipUse, StateSet } from './state-set.js';

// A state set as a config declares it.

/** Seconds, where neither the transition, its target nor the set says. */
const DEFAULT_CROSSFADE = 0.2;
export const LONGEST_CROSSFADE = 60;
const [MOST_STATES, MOST_TRANSITIONS, MOST_MEMBERS] = [2000, 20_000, 200];
/** In a transition's `from`. */
const EVERY_STATE = '*';

const name = z.string().min(1);
const crossfade = z.number().min(0).max(LONGEST_CROSSFADE);

const playing = {
  file: name.optional().describe('The model that holds the clip, where several have one of that name.'),
  range: frameRangeSchema.optional().describe('The first and last frame to play, both kept.'),
  loop: z.boolean().optional().describe('Whether it repeats. Default: as inferred of the clip.'),
  speed: z
    .number()
    .refine((value) => value !== 0, 'it must not be 0')
    .optional()
    .describe('The rate of play; below 0 it plays backwards.'),
  offset: z.int().nonnegative().optional().describe('Frames into its cycle at which a loop starts.'),
};

const member = z.strictObject({
  clip: name.describe('A clip’s name or id.'),
  at: z.union([z.number(), z.tuple([z.number(), z.number()])]).describe('Where it has full weight.'),
  ...playing,
});

const blend = z
  .array(member)
  .min(1)
  .max(MOST_MEMBERS)
  .refine(
    (members) => new Set(members.map(({ at }) => typeof at)).size <= 1,
    'every "at" must be a number, or every one a pair',
  )
  .refine(
    (members) => new Set(members.map(({ at }) => String(at))).size === members.length,
    'two members have the same "at"',
  );

const state = z
  .strictObject({
    clip: name.optional().describe('A clip’s name or id.'),
    blend: blend.optional().describe('Clips that play together on one phase, weighted by a parameter.'),
    ...playing,
    crossfade: crossfade.optional().describe('Seconds of each fade into this state.'),
  })
  .refine(
    ({ clip, blend }) => (clip === undefined) !== (blend === undefined),
    'a state needs one of "clip" and "blend"',
  );

const transition = z.strictObject({
  from: name.describe('A state, or "*" for every other.'),
  to: name,
  exit: z
    .enum(['any', 'end'])
    .optional()
    .describe('Whether it may start at any moment (the default), or ends with its source.'),
  crossfade: crossfade.optional().describe('Seconds; 0 is a cut.'),
  entry: z
    .union([z.int().nonnegative(), z.literal('phase')])
    .optional()
    .describe('The frame on which the target starts, or "phase" to carry on from the source’s.'),
});

export const declarationSchema = z.strictObject({
  files: z
    .union([name, z.array(name).min(1)])
    .optional()
    .describe('Files, folders and globs, from the config’s folder. Default: every model under it.'),
  default: name.optional().describe('The state in which the set starts. Default: the first.'),
  crossfade: crossfade.optional().describe(`Seconds. Default: ${DEFAULT_CROSSFADE}.`),
  states: z
    .record(name, state)
    .refine((states) => Object.keys(states).length > 0, 'a set needs a state')
    .refine((states) => Object.keys(states).length <= MOST_STATES, `a set may have ${MOST_STATES} states`),
  transitions: z.array(transition).max(MOST_TRANSITIONS).optional(),
});

export type Declaration = z.infer<typeof declarationSchema>;

/** A blend's members take from their state what they do not say themselves. Speeds multiply. */
export function usesOf({ clip = '', blend, crossfade: _, ...shared }: z.infer<typeof state>): ClipUse[] {
  return (blend ?? [{ clip, at: undefined, speed: undefined }]).map((own) => {
    const { offset, ...use } = { ...shared, ...own };
    return { ...use, offsetFrames: offset, speed: (shared.speed ?? 1) * (own.speed ?? 1) };
  });
}

/** `locate` makes a path of the config's absolute. */
export function toStateSet(
  declared: Declaration,
  place: Pick<StateSet, 'name' | 'source' | 'files' | 'unmatched'>,
  locate: (path: string) => string,
): StateSet {
  const states = new Map(Object.entries(declared.states));
  const names = [...states.keys()];
  const given = declared.transitions ?? [];
  const isDeclared = (from: string, to: string): boolean => given.some((own) => own.from === from && own.to === to);
  return {
    ...place,
    default: declared.default ?? names[0],
    states: [...states].map(([name, own]) => ({
      name,
      members: usesOf(own).map((use) => ({ ...use, file: use.file && locate(use.file) })),
    })),
    transitions: given.flatMap(({ from, to, exit = 'any', crossfade, entry }) => {
      const isWildcard = from === EVERY_STATE && !states.has(from);
      const sources = isWildcard ? names.filter((name) => name !== to && !isDeclared(name, to)) : [from];
      return sources.map((source) => ({
        from: source,
        to,
        exit,
        crossfade: crossfade ?? states.get(to)?.crossfade ?? declared.crossfade ?? DEFAULT_CROSSFADE,
        ...(entry === 'phase' ? { entry } : { entryFrame: entry }),
        isWildcard,
      }));
    }),
  };
}
