import { parse } from 'pathe';
import { lazy } from '../base/lazy.js';
import type { Clip } from '../formats/clip.js';
import { trackMoves } from '../measure/keys.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Character } from '../rig/character.js';
import { words } from '../rig/names.js';

/** What a clip's name says about it. Each field holds the word that said so. */
export interface NameEvidence {
  /** The name that was read: the clip's, or the file's if the clip's says nothing. */
  text: string;
  /** Says outright that it loops. */
  loop?: string;
  /** A way of getting about, which repeats. */
  gait?: string;
  idle?: string;
  /** Leads from one state to another. */
  transition?: string;
  /** A single deed. */
  action?: string;
  pose?: string;
  additive?: string;
  /** Held up by something other than the floor. */
  airborne?: string;
  lying?: string;
  /** Sitting, kneeling or the like: on a seat or the floor, and not on the feet. */
  seated?: string;
  /** Moves other than straight ahead. */
  sideways?: string;
  turn?: string;
  /** Appears or disappears, usually by scaling. */
  vanishing?: string;
}

/** Each stem also matches with -s, -ed or -ing. */
export const VOCABULARY: Record<Exclude<keyof NameEvidence, 'text'>, string> = {
  loop: 'loop cycle cyclic',
  gait: 'walk run jog sprint strafe crawl sneak trot gallop canter march limp swim fly flap stroll strut shamble locomotion',
  idle: 'idle breathe breath',
  transition:
    'to 2 into from start stop enter exit begin end intro outro in out transition land getup standup wake anticipation recover recovery windup finish takeoff',
  action:
    'attack hit punch kick slash stab chop slice shoot fire reload throw cast dodge roll jump hop leap death die dead defeat hurt damage bite ' +
    'pickup interact wave cheer dance spawn dash slide vault block parry swing strike react turn pivot equip draw fall climb ' +
    'drop unequip holster impact smash bash stagger flinch stumble trip',
  pose: 'pose tpose apose bindpose restpose static bind reference aim reset',
  additive: 'additive add delta',
  airborne:
    'air airborne midair jump hop leap fall swim tread fly flight flap glide hover float levitate hang climb ladder ledge dive vault spawn dash wall rope drop water underwater',
  lying: 'lie lying lay sleep prone supine death die dying dead defeat knockdown knockout crawl roll faint ko',
  seated: 'sit seat kneel drive ride mount dismount chair standup',
  sideways:
    'back backward backwards backpedal bwd bw reverse strafe left right l r side sideways dodge bl br fl fr b fwdl fwdr bwdl bwdr',
  turn: 'turn pivot arc circle curve spin rotate',
  vanishing:
    'spawn despawn appear disappear vanish grow shrink transform dissolve explode teleport death die dying dead burrow dig emerge rise hide',
};

const PATTERNS = Object.entries(VOCABULARY).map(([field, stems]) => {
  const forms = stems
    .split(' ')
    .map((stem) => (stem.length < 3 ? stem : `${stem}s?|${stem.replace(/e$/, '')}${stem.at(-1)}?(?:ed|ing)`));
  return [field, new RegExp(`^(?:${forms.join('|')})$`)] as const;
});

const LOOP_EDGE = /^(start|begin|enter|intro|in|end|stop|exit|outro|out|finish)$/;

/** The names that exporters give every take. */
const GENERIC =
  /^(mixamo\.com|(unreal|default)?[ _]?take|anim(ation)?|(armature)?[ _]?action|armature|scene|clip|default|untitled|unnamed|motion|(base)? ?layer|timeline|cinema[ _]4d[ _]main|)[\s_.\d]*$/i;

/** Blender writes takes as "Armature|Walk", and re-exports as "Armature|mixamo.com|Layer0". */
function telling(clipName: string): string | undefined {
  const parts = clipName.split('|');
  return parts.slice(parts.length > 1 ? 1 : 0).findLast((part) => !GENERIC.test(part.trim()));
}

export function isGenericName(clipName: string): boolean {
  return telling(clipName) === undefined;
}

/** `clipCount` is the number of clips in the file: a file's name describes a clip only if it holds few. */
export function readName(clipName: string, fileStem: string, clipCount = 1): NameEvidence {
  // Unity names clip files "hero@walk".
  const text = telling(clipName) ?? (clipCount <= 2 ? fileStem.slice(fileStem.lastIndexOf('@') + 1) : clipName);
  const parts = words(text.replace(/in[ _-]?place/gi, ' ').replace(/(get|stand|pick)(ting|ing)?[ _-]?up/gi, ' $1up '));
  const evidence: NameEvidence = { text };
  for (const [field, pattern] of PATTERNS) {
    // "2" is "to" only between two states, as in Idle2Walk.
    const linking = (at: number): boolean =>
      [parts[at - 1], parts[at + 1]].every((word) => /^(idle|walk|run|sprint|jog|stand|crouch|sit)/.test(word ?? ''));
    const word = parts.find((part, at) => pattern.test(part) && (part !== '2' || linking(at)));
    if (word) evidence[field as keyof NameEvidence] = word;
  }
  // "Spell_Loop_Start" leads into a loop, where "Start_Screen_Loop" is one.
  if (evidence.loop && LOOP_EDGE.test(parts[parts.indexOf(evidence.loop) + 1] ?? '')) evidence.loop = undefined;
  return evidence;
}

const movesKeys = lazy(({ tracks }: Clip): boolean => tracks.some(trackMoves));

/** What a clip's name says, or its file's if its own says nothing. */
export function readClipName({ path, model }: Character, clip: Clip): NameEvidence {
  // Mixamo keeps the upload's empty take beside the one that the file is named for.
  const isSpare = model.clips.length === 2 && !movesKeys(clip) && model.clips.some(movesKeys);
  return readName(clip.name, parse(path).name, isSpare ? Infinity : model.clips.length);
}

export const nameOf = lazy(({ character, motion }: SampledClip): NameEvidence => readClipName(character, motion.clip));

/** The word in the name, or the declared kind, that promises motion. */
export function expectedMotion(clip: SampledClip): string | undefined {
  const [name, { facts }] = [nameOf(clip), clip];
  if (facts.kind) return facts.kind === 'pose' || facts.kind === 'additive' ? undefined : facts.kind;
  // Holding still is how some actions are played: a block, a fall, being dead.
  const held = /^(block|fall|drop|dead|slid|dash|jump)/.test(name.action ?? '') || name.idle;
  return name.pose || name.additive ? undefined : (name.gait ?? (held ? undefined : name.action));
}

/** Whether the name is of a gait with a flight phase, in which a foot is down for only a frame or two. */
export function isRun(clip: SampledClip): boolean {
  return /^(run|jog|sprint|gallop|canter)/.test(nameOf(clip).gait ?? '');
}
