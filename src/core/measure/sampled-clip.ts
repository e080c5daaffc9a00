import { lazy } from '../base/lazy.js';
import type { Clip } from '../formats/clip.js';
import { Motion } from '../motion/motion.js';
import type { Timeline } from '../motion/timeline.js';
import type { Character } from '../rig/character.js';
import { type Mask, nodesIn } from '../rig/mask.js';

export const ACTIVITIES = ['gait', 'idle', 'action', 'pose', 'additive', 'leftover'] as const;
export const CLIP_KINDS = ['loop', 'one-shot', 'pose', 'additive'] as const;
export const CYCLES = ['full', 'half', 'ping-pong'] as const;
export const SUPPORTS = ['grounded', 'airborne', 'lying', 'seated'] as const;
export const TRAVELS = ['in-place', 'travelling'] as const;

export type Activity = (typeof ACTIVITIES)[number];
export type ClipKind = (typeof CLIP_KINDS)[number];
export type Cycle = (typeof CYCLES)[number];
export type Support = (typeof SUPPORTS)[number];
export type Travel = (typeof TRAVELS)[number];

/** What the user says about a clip. Each field replaces an inference. */
export interface ClipFacts {
  activity?: Activity;
  kind?: ClipKind;
  /** The game never wraps it, so it is no loop, whatever else it is. */
  playsOnce?: boolean;
  /** The game wraps it, so it is a loop, unless it is a pose or additive. */
  isWrapped?: boolean;
  /** The game spreads the gap at its wrap over its length. */
  isSeamBlended?: boolean;
  /** The engine turns it to face the way that the character does. */
  facesAhead?: boolean;
  /** The engine stands it on the floor, at whatever height its file has it. */
  isGrounded?: boolean;
  /** The engine exchanges its left and right. */
  isMirrored?: boolean;
  /** The parts of its root motion that the engine takes out of the pose, however small they are. */
  extracts?: { travel: boolean; climb: boolean; turn: boolean };
  /** The game shows only the joints that are in one of these. */
  masks?: Mask[];
  /** The engine does not play it: why, and the chance that this is so. */
  unplayed?: { evidence: string; confidence: number } | false;
  /** Why its pose here is only near the game's, and whether a seam or a pop is still where the game has it. */
  doubt?: { evidence: string; keepsBreaks?: boolean };
  /** Why nothing shows where the game has its floor. */
  floorDoubt?: string;
  /** The engine takes neither scale nor length from the keys of a humanoid's bones. */
  onlyTurns?: boolean;
  /** How a loop is played: as it is, followed by its mirror image, or forwards and then backwards. */
  cycle?: Cycle;
  support?: Support;
  travel?: Travel;
  /** World height of the floor, in the file's units. */
  floor?: number;
  /** The speed at which the game moves the character, in the file's units a second. */
  speed?: number;
  /** The authoring tool's number for the first frame of the take. */
  firstFrame?: number;
  /** The rate at which that tool counts. */
  sourceFps?: number;
}

/** The subject of measures that hold for one clip. */
export class SampledClip {
  readonly character: Character;
  readonly motion: Motion;
  readonly facts: ClipFacts;

  readonly frames: number;
  readonly fps: number;
  /** Frames in about a thirtieth of a second. Comparing across it gives one answer at any frame rate. */
  readonly stride: number;
  /** The other clips of its file, each with its own settings. A file is its own best reference. */
  readonly siblings: () => SampledClip[];

  constructor(
    character: Character,
    clip: Clip,
    facts: ClipFacts = {},
    timeline?: Timeline,
    siblings = (): SampledClip[] => [],
  ) {
    this.siblings = siblings;
    this.character = character;
    this.motion = new Motion(character.model, clip, timeline);
    this.facts = facts;

    this.frames = this.motion.frames;
    this.fps = this.motion.fps;
    this.stride = Math.max(1, Math.round(this.fps / 30));
  }

  /** The frame nearest to a time in seconds. */
  frameAt(time: number): number {
    return Math.min(Math.max(Math.round(time * this.fps), 0), this.frames - 1);
  }

  jointName(node: number): string {
    return this.character.model.rig.names[node];
  }
}

/** The nodes of a masked clip that the game shows; undefined if it shows all. */
export const maskedIn = lazy(({ character, facts }: SampledClip) => facts.masks && nodesIn(character, facts.masks));
