import type { Sample } from '../../edit/sample.js';
import type { Clip } from '../../formats/clip.js';
import { type ClipFacts, SampledClip } from '../../measure/sampled-clip.js';
import type { Character } from '../../rig/character.js';
import type { EditedClip } from './result.js';

/** A clip on its way through the operations, with what is known of it so far and what was done to it. */
export class Draft {
  /** Those that it moves. The first is the one that is measured. */
  readonly characters: Character[];
  readonly outcome: EditedClip;
  /** What the settings declare of the source, as far as it still holds. */
  facts: ClipFacts;
  /** The frame of the source that is now frame 0. */
  firstFrame = 0;
  #keys: Clip;
  #sampled?: SampledClip;

  constructor(characters: Character[], source: SampledClip) {
    this.characters = characters;
    const { kind, support, floor } = source.facts;
    this.facts = { kind, support, floor };
    this.#keys = { ...source.motion.clip, declaredFps: source.fps };
    this.outcome = { name: this.#keys.name, source: this.#keys.name, steps: [] };
  }

  get keys(): Clip {
    return this.#keys;
  }

  get clip(): SampledClip {
    this.#sampled ??= this.samplerOn(this.characters[0])(this.#keys);
    return this.#sampled;
  }

  samplerOn(character: Character, facts = this.facts): Sample {
    return (keys) => new SampledClip(character, keys, facts);
  }

  /** Takes new keys, and records the step that made them. */
  update(keys: Clip, step?: string): void {
    this.#keys = keys;
    this.#sampled = undefined;
    if (step) this.note(step);
  }

  note(step: string): void {
    this.outcome.steps.push(step);
  }
}
