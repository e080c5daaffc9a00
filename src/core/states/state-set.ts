import type { Mask } from '../rig/mask.js';

// A state set as the rules see it, whether it was written in a config or read from an engine's project.

/** How a layer's pose goes onto the one below it. */
export interface Overlay {
  mode: 'override' | 'additive';
  /** Default: the whole body. */
  mask?: Mask;
  /** From 0 to 1. Default: 1. */
  weight?: number;
  /** What an additive clip is the difference from. Default: the rest pose. */
  reference?: 'rest' | 'first frame';
  /** Why the game may not show it so, such as that a script sets its weight. It becomes the `doubt` of its uses. */
  doubt?: string;
}

/** What an engine's reader found to be wrong. */
export interface Mistake {
  message: string;
  hint: string;
}

/** One use of a clip by a state. What it declares overrides what is inferred of the clip. */
export interface ClipUse {
  /** A clip's name or id. */
  clip: string;
  /** The absolute path of the model that holds it. Default: any of the set's files. */
  file?: string;
  /** First and last frame, both kept. */
  range?: [first: number, last: number];
  loop?: boolean;
  /** Every other pass of the loop runs backwards. */
  isPingPong?: boolean;
  /** The rate of play; below 0 it plays backwards. */
  speed?: number;
  /** The share of its length at which it starts. */
  offset?: number;
  /** The same in frames, as a config gives it. */
  offsetFrames?: number;
  /** In a blend, where it has full weight. */
  at?: number | [x: number, y: number];
  /** The engine exchanges its left and right. */
  isMirrored?: boolean;
  /** The engine starts it over the character's root, wherever its file has it. */
  isCentred?: boolean;
  /** The engine stands it on the floor, at whatever height its file has it. */
  isGrounded?: boolean;
  /** The engine turns it to face the way that the character does. */
  facesAhead?: boolean;
  /** Which parts of its root motion the engine leaves in the pose (true) or extracts (false). Default: not known. */
  keeps?: { travel?: boolean; climb?: boolean; turn?: boolean };
  /** Of a loop's travel, the engine extracts this joint's, so `keeps` is about the rest. A "_" may stand for a ":". */
  rootJoint?: string;
  fault?: Mistake;
  /** It is a layer on the first pose of `base`, or without one on the rest pose. */
  over?: Overlay & { base?: ClipUse };
  /** The layers that play on top of it, the lowest first. */
  under?: (Overlay & { top: ClipUse })[];
  /** Why what is played here is only near what the game shows. No pop to or from it blocks, nor its phase. */
  doubt?: string;
  /** Why it cannot be played here, such as that it is stored in the engine's own format. */
  unknown?: string;
  /** What `unknown` says is a fault of the game: the clip's asset is gone. */
  isLost?: boolean;
}

export interface State {
  name: string;
  /** One clip, or the members of a blend. None for a state that plays nothing. */
  members: ClipUse[];
  /**
   * How a blend keeps time: all members on one phase (the default), each on its own clock, each on a clock that is
   * paused while it has no weight, or by markers.
   */
  sync?: 'phase' | 'none' | 'paused' | 'markers';
  /** The members' `at` only counts them, and is no speed or direction. */
  isUnordered?: boolean;
  /** Why its pose is not simply that of its members, so that it is listed and not played. */
  unknown?: string;
}

export interface Transition {
  from: string;
  to: string;
  /** When it may start: at any moment, so that it ends with the source, or at a share of the source's length. */
  exit: 'any' | 'end' | number;
  /** Seconds, or with `isShare`, a share of the source's length. */
  crossfade: number;
  isShare?: boolean;
  /** Where the target starts: at a share of its length (default 0), on the source's phase, or on its second. */
  entry?: number | 'phase' | 'time';
  /** The same as a frame of its clip, as a config gives it. */
  entryFrame?: number;
  /** It was declared once for every state, as by Unity's Any State. */
  isWildcard?: boolean;
  /** Why the game may not show it so. No pop in it blocks. */
  doubt?: string;
  /** Why the engine never takes it. */
  fault?: Mistake;
  /** Why it cannot be played here, such as that it is inertialized. */
  unknown?: string;
}

/** Something in an engine's project that was not read. */
export interface Unread {
  /** An absolute path. */
  file: string;
  line?: number;
  message: string;
}

export interface StateSet {
  name: string;
  /** The absolute path of the file that declares it. */
  source: string;
  engine?: 'godot' | 'unity' | 'unreal';
  /** Absolute paths of the models whose clips it may play. Its character is the one with a mesh that most of them fit. */
  files: string[];
  /** The entries of a config's `files` that match no model. */
  unmatched?: string[];
  /** The id of the store by which it plays the clips in an engine's own files. */
  store?: string;
  default?: string;
  /** Further states in which the machine can start. */
  entries?: string[];
  /** States from which the machine can end. */
  exits?: string[];
  /** The engine moves each clip onto the character, so their skeletons need not match. */
  retargets?: boolean;
  /** The engine returns what a state does not key to its rest, so no pose leaks. */
  resets?: boolean;
  /** Nothing in the game uses it, so it is judged only on request. */
  isUnused?: boolean;
  /** It is laid over another set in a way that is not known, so its states are no whole poses. */
  isOverlay?: boolean;
  states: State[];
  transitions: Transition[];
  unread?: Unread[];
}
