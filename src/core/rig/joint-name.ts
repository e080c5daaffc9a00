import { lazy } from '../base/lazy.js';
import type { Rig } from '../motion/model.js';
import { isControlName, isPropName, sideOf, withoutNamespace, words } from './names.js';
import type { Side } from './roles.js';

/** What a joint's name says it is. "arm" and "leg" leave open which part of the limb. */
export type BodyPart = keyof typeof VOCABULARY;

export interface JointName {
  side?: Side;
  part?: BodyPart;
  /** It carries a limb's roll, or only repeats or corrects another joint. */
  isTwist: boolean;
  /** It only marks where the bone before it ends. */
  isEnd: boolean;
  /** It is a control, or holds a prop. */
  isTool: boolean;
}

/** In order of precedence, since "LeftHandThumb" is a thumb. Each is matched against one word, or two run together. */
const VOCABULARY = {
  thumb: 'thumb|親指',
  index: 'index|pointer|forefinger|人指|人差指',
  middle: 'middle|mid|中指',
  ring: 'ring|薬指',
  little: 'pinky|pinkie|little|smallfinger|小指',
  toes: 'toes?|toebase|ball|つま先',
  finger: 'fingers?|fingerbase|digit|knuckle|metacarpal|inhand',
  wing: 'wing[a-z]*|feathers?',
  fin: 'fins?|flippers?|fluke|tailfin|dorsal|pectoral',
  tentacle: 'tentacles?',
  tail: 'tail',
  face: 'jaw|eyes?|eyelid|lid|brow|eyebrow|lips?|mouth|tongue|teeth|cheek|nose|chin|ears?|face|beak|hair',
  lowerArm: 'forearm|lowerarm|armlower|lowarm|armlow|loarm|armdown|downarm|elbow|radius|ulna|ひじ',
  upperArm: 'upperarm|armupper|uparm|armup|biceps?|humerus|shldr',
  lowerLeg: 'lowerleg|leglower|lowleg|leglow|loleg|legdown|downleg|knee|calf|shin|shank|tibia|crus|ひざ',
  upperLeg: 'upperleg|legupper|upleg|legup|thigh|tight|femur',
  hand: 'hands?|wrist|palm|手首',
  foot: 'foot|feet|ankle|paw|hoof|足首',
  shoulder: 'shoulder|clavicle|collar|collarbone|scapula|肩',
  arm: 'arms?|腕',
  leg: 'legs?|足',
  head: 'head|skull|頭',
  neck: 'neck|首',
  hips: 'hips?|pelvis|下半身',
  spine: 'spine|chest|torso|abdomen|waist|ribcage|ribs|belly|body|upperbody|lowerback|上半身',
};

/** A side may be run into the word, in a name with no capitals or separators: "lthigh", "leftarm", "handr". */
const PATTERNS = Object.entries(VOCABULARY).map(
  ([part, stems]) =>
    [part as BodyPart, new RegExp(`^(left|right|l|r|左|右)??(?:${stems})(left|right|l|r)??$`)] as const,
);

/** These name a finger only where nothing else is named: "spine_mid" is the spine. */
const FINGER_WORDS: BodyPart[] = ['index', 'middle', 'ring', 'little'];
const TWIST = /^(twist|roll|share|sharebone|corrective|tweak|捩)$|捩$/;
const END = /^(end|nub|tip|top|leaf|site|先)$/;

/** Splits a name into side and part, whatever their order, letter case and separators. */
function readJointName(name: string): JointName {
  const tokens = words(withoutNamespace(name));
  const named = tokens.filter((token) => !/^(\d+|l|r|left|right)$/.test(token));
  const phrases = [...named.slice(1).map((token, at) => named[at] + token), ...named];
  const flags = {
    isTwist: tokens.some((token) => TWIST.test(token)),
    isEnd: tokens.some((token) => END.test(token)),
    isTool: isControlName(name) || isPropName(name),
  };
  const matches = PATTERNS.flatMap(([part, pattern]) => {
    const match = phrases.map((phrase) => pattern.exec(phrase)).find(Boolean);
    return match ? [{ part, letter: (match[1] ?? match[2])?.[0] }] : [];
  });
  const elsewhere = matches.find(({ part }) => !FINGER_WORDS.includes(part) && part !== 'hand' && part !== 'finger');
  const { part, letter } = (FINGER_WORDS.includes(matches[0]?.part) && elsewhere) || matches[0] || {};
  return { ...flags, part, side: sideOf(name) ?? (letter ? (/[l左]/.test(letter) ? 'left' : 'right') : undefined) };
}

export const jointNamesOf = lazy((rig: Rig): JointName[] => rig.names.map(readJointName));
