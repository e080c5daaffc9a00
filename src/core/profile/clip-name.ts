import { parse } from 'pathe';
import { lazy, remembered } from '../base/lazy.js';
import type { Clip } from '../formats/clip.js';
import { trackMoves } from '../measure/keys.js';
import type { SampledClip, Support } from '../measure/sampled-clip.js';
import type { Character } from '../rig/character.js';
import { words } from '../rig/names.js';
import type { Meaning } from './vocabulary.js';
import { VOCABULARY } from './vocabulary.js';

// The only reader of the words in clips' names. The rest of the profile weighs what it finds, and rules never see it.

export interface ClipName {
  /** The name that was read: the clip's, or the file's if the clip's says nothing. */
  text: string;
  /** The word that has each meaning. */
  says: Partial<Record<Meaning, string>>;
  /** Whether a word adds something to a plain "walk", "run" or "idle", known or not. */
  isQualified: boolean;
}

/** Han, kana and Hangul, which are written without spaces. */
const UNSPACED = /\p{Lo}/u;

function patternOf({ english, other = '' }: { english: string; other?: string }): RegExp {
  const inflected = english
    .split(' ')
    .map((stem) => (stem.length < 3 ? stem : `${stem}s?|${stem.replace(/e$/, '')}${stem.at(-1)}?(?:ed|ing)`));
  const foreign = other
    .split(' ')
    .flatMap((word) => (UNSPACED.test(word) ? `.*${word}.*` : word.replace('*', '.*') || []));
  return new RegExp(`^(?:${[...inflected, ...foreign].join('|')})$`);
}

let patterns: [Meaning, RegExp][] | undefined;
const meaningsOf = remembered((word): Meaning[] => {
  patterns ??= Object.entries(VOCABULARY).map(([meaning, entry]) => [meaning as Meaning, patternOf(entry)]);
  return patterns.flatMap(([meaning, pattern]) => (pattern.test(word) ? meaning : []));
});

const STATES: Meaning[] = ['walk', 'run', 'crawl', 'fly', 'idle', 'standing', 'seated', 'lying', 'jump', 'aloft'];
const PLAIN: Meaning[] = ['walk', 'run', 'idle'];

/** A sneak is a walk, and more than one. */
const isPlain = (meanings: Meaning[]): boolean =>
  meanings.includes('plain') || (meanings.length > 0 && meanings.every((meaning) => PLAIN.includes(meaning)));

/** The names that exporters give every take. */
const GENERIC =
  /^(mixamo\.com|(unreal|default)?[ _]?take|anim(ation)?|(armature)?[ _]?action|\[action stash\]|armature|scene|clip|default|untitled|unnamed|motion|(base)? ?layer|timeline|cinema[ _]4d[ _]main|)[\s_.\d]*$/i;

/** Blender writes takes as "Armature|Walk", and re-exports as "Armature|mixamo.com|Layer0". */
function telling(clipName: string): string | undefined {
  const parts = clipName.split('|');
  return parts.slice(parts.length > 1 ? 1 : 0).findLast((part) => !GENERIC.test(part.trim()));
}

export function isGenericName(clipName: string): boolean {
  return telling(clipName) === undefined;
}

/** The object that a take was first made for. Blender calls a new action "DoorAction", and its copy "DoorAction.001". */
export function madeFor(clipName: string): string | undefined {
  return /^(.+?)Action(\.\d+)?$/.exec(clipName.split('|').at(-1) ?? '')?.[1];
}

/** A take's name without what tools add to it, so that "Rig|WalkAction.001" and "walk" have the same. */
export function stemOf(clipName: string): string {
  const own = (clipName.split('|').at(-1) ?? '').replace(/\.\d{3}$/, '');
  return wordsIn(own)
    .filter((word) => !/^(action|anim|animation)$/.test(word))
    .join(' ');
}

function wordsIn(text: string): string[] {
  const unaccented = text.replace(/\p{Script=Latin}\p{M}*/gu, (letter) => letter.normalize('NFD')[0]);
  const all = words(
    unaccented
      .normalize()
      .replace(/in[ _-]?place|root[ _-]?motion/gi, ' ')
      .replace(/(get|stand|pick|push|sit)(ting|ing)?[ _-]?up/gi, ' $1up '),
  );
  // "Run_No_Jump" is no jump, where "No" alone shakes the head.
  const denies = (at: number): boolean => /^(no|without)$/.test(all[at] ?? '') && /^\p{L}{2}/u.test(all[at + 1] ?? '');
  return all.filter((_, at) => !denies(at) && !denies(at - 1));
}

/** `clipCount` is the number of clips in the file: a file's name describes a clip only if it holds few. */
export function readName(clipName: string, fileStem: string, clipCount = 1): ClipName {
  const text = telling(clipName) ?? (clipCount <= 2 ? fileStem.slice(fileStem.lastIndexOf('@') + 1) : clipName);
  // Unity plays the take of "Hero@Walk.fbx" as "Walk", whatever the take is called.
  const [, ofFile] = clipCount <= 2 ? fileStem.split('@') : [];
  const own = wordsIn(text.slice(text.lastIndexOf('@') + 1));
  const parts = ofFile && own.every((word) => meaningsOf(word).length === 0) ? wordsIn(ofFile) : own;
  const meanings = parts.map(meaningsOf);
  const isState = (at: number): boolean => meanings[at]?.some((meaning) => STATES.includes(meaning));
  const says: ClipName['says'] = {};
  for (const [at, word] of parts.entries()) {
    for (const meaning of meanings[at]) says[meaning] ??= word;
    if (word === '2' && isState(at - 1) && isState(at + 1)) says.transition ??= word;
  }
  // "Spell_Loop_Start" leads into a loop, where "Start_Screen_Loop" is one.
  if (says.loop && meanings[parts.indexOf(says.loop) + 1]?.includes('transition')) says.loop = undefined;
  const isQualified = parts.some((word, at) => !/^(\d+|.)$/.test(word) && !isPlain(meanings[at]));
  return { text, says, isQualified };
}

const movesKeys = lazy(({ tracks }: Clip): boolean => tracks.some(trackMoves));

/** What a clip's name says, or its file's if its own says nothing. */
export function readClipName({ path, model }: Character, clip: Clip): ClipName {
  // Mixamo keeps the upload's empty take beside the one that the file is named for.
  const isSpare = model.clips.length === 2 && !movesKeys(clip) && model.clips.some(movesKeys);
  return readName(clip.name, parse(path).name, isSpare ? Infinity : model.clips.length);
}

export const nameOf = lazy(({ character, motion }: SampledClip): ClipName => readClipName(character, motion.clip));

/** The first word of a name that has one of these meanings. */
export function wordFor({ says }: ClipName, ...meanings: Meaning[]): string | undefined {
  return meanings.map((meaning) => says[meaning]).find(Boolean);
}

/** `the name says "walk"`, if a word of the clip's name has one of these meanings. */
export function nameSays(clip: SampledClip, ...meanings: Meaning[]): string | undefined {
  const word = wordFor(nameOf(clip), ...meanings);
  return word && `the name says "${word}"`;
}

/** `stride` is a gait on foot, and `stroke` one through air or water, or on the belly. */
export type Movement = 'stride' | 'stroke' | 'idle' | 'action';

const MOVEMENTS: Record<Movement, Meaning[]> = {
  action: ['blow', 'gesture', 'action', 'jump', 'death', 'tumble', 'transition', 'turn', 'vanishing', 'pose'],
  stroke: ['fly', 'crawl'],
  stride: ['walk', 'run'],
  idle: ['idle'],
};

const SUPPORTS_BY_NAME: Record<Support, Meaning[]> = {
  airborne: ['fly', 'jump', 'aloft'],
  lying: ['crawl', 'death', 'tumble', 'lying'],
  seated: ['seated'],
  grounded: ['walk', 'run', 'idle', 'standing', 'blow', 'gesture'],
};

/** What a name leaves open, and the first word that says so. */
export interface Named<Value> {
  values: Value[];
  word?: string;
}

function named<Value extends string>(name: ClipName, table: Record<Value, Meaning[]>): Named<Value> {
  const values = (Object.keys(table) as Value[]).filter((value) => wordFor(name, ...table[value]));
  return { values, word: values.length > 0 ? wordFor(name, ...table[values[0]]) : undefined };
}

/** "Run_Attack" leaves two movements open, and the motion chooses. */
export const namedMovements = (name: ClipName): Named<Movement> => named(name, MOVEMENTS);

/** Any word for leaving the feet outweighs those for being on them: "Swim_Idle" is not on its feet. */
export function namedSupports(name: ClipName): Named<Support> {
  const { values, word } = named(name, SUPPORTS_BY_NAME);
  return { values: values.length > 1 ? values.filter((value) => value !== 'grounded') : values, word };
}

/** What a name says of playback beyond its movement, and how many times as likely it makes that. */
export function namedPlayback(name: ClipName): { value: 'loop' | 'one-shot'; ratio: number; word: string } | undefined {
  const { loop, transition } = name.says;
  if (loop) return { value: 'loop', ratio: 1000, word: loop };
  if (transition) return { value: 'one-shot', ratio: 1000, word: transition };
  // An action, or two states in one name, as in "Idle_Walk".
  const { values, word } = namedMovements(name);
  const ratio = values.includes('idle') && values.includes('stride') ? 100 : values.includes('action') ? 10 : 0;
  return ratio && word ? { value: 'one-shot', ratio, word } : undefined;
}

/** Whether the name is of one action, transition or pose, in which there is no cycle to look for. */
export function isNamedSingle(clip: SampledClip): boolean {
  const name = nameOf(clip);
  return !name.says.loop && wordFor(name, ...MOVEMENTS.action, 'additive') !== undefined;
}

/** Whether the take still has the name that its tool gave it. */
export function hasExporterName({ motion: { clip } }: SampledClip): boolean {
  return isGenericName(clip.name) || madeFor(clip.name) !== undefined;
}
