import { parse } from 'node:path';
import type { Clip, Model } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import type { Timeline } from '../motion/timeline.js';
import { identifyRig } from '../rig/identify.js';
import type { RigMap } from '../rig/rig-map.js';
import type { RigRoles } from '../rig/roles.js';
import { type NameEvidence, readName } from './clip-name.js';

export const CLIP_KINDS = ['loop', 'one-shot', 'pose', 'additive'] as const;
export const SUPPORTS = ['grounded', 'airborne', 'lying'] as const;
export const TRAVELS = ['in-place', 'travelling'] as const;

export type ClipKind = (typeof CLIP_KINDS)[number];
export type Support = (typeof SUPPORTS)[number];
export type Travel = (typeof TRAVELS)[number];

/** Something worked out about a clip or character, and why. */
export interface Inference<Value> {
  value: Value;
  evidence: string;
}

export const declared = <Value>(value: Value): Inference<Value> => ({ value, evidence: 'declared' });

/** What the user says about a character. Each field replaces an inference. */
export interface CharacterFacts {
  /** Standing height, in the file's units. */
  size?: number;
  rigMap?: RigMap;
  isProp?: (meshName: string) => boolean;
}

/** What the user says about a clip. Each field replaces an inference. */
export interface ClipFacts {
  kind?: ClipKind;
  support?: Support;
  travel?: Travel;
  /** World height of the floor, in the file's units. */
  floor?: number;
  /** The speed at which the game moves the character, in the file's units a second. */
  speed?: number;
}

/** The subject of measures that hold for a whole file. They are functions of it, each computed once. */
export class Character {
  readonly model: Model;
  readonly path: string;
  readonly facts: CharacterFacts;
  readonly roles: RigRoles;

  constructor(model: Model, path: string, facts: CharacterFacts = {}) {
    this.model = model;
    this.path = path;
    this.facts = facts;
    this.roles = identifyRig(model, facts.rigMap);
  }

  nameOf(clip: Clip): NameEvidence {
    return readName(clip.name, parse(this.path).name, this.model.clips.length);
  }
}

/** The subject of measures that hold for one clip. */
export class Performance {
  readonly character: Character;
  readonly motion: Motion;
  readonly facts: ClipFacts;
  readonly name: NameEvidence;
  readonly frames: number;
  readonly fps: number;
  /** Frames in about a thirtieth of a second. Comparing across it gives one answer at any frame rate. */
  readonly stride: number;

  constructor(character: Character, clip: Clip, facts: ClipFacts = {}, timeline?: Timeline) {
    this.character = character;
    this.motion = new Motion(character.model, clip, timeline);
    this.facts = facts;
    this.name = character.nameOf(clip);
    this.frames = this.motion.frames;
    this.fps = this.motion.fps;
    this.stride = Math.max(1, Math.round(this.fps / 30));
  }

  jointName(node: number): string {
    return this.character.model.rig.names[node];
  }
}
