import { Vector3 } from '../base/algebra.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { alikeInProportion, humanoidOf } from '../rig/humanoid.js';
import type { Role } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import type { Placement } from './placement.js';
import { clearancesOf, solesOf } from './soles.js';
import { swingsOf } from './swings.js';

/** Metres at the reference height, above which a sole has no bearing on the contacts. */
const CLEAR_OF_FLOOR = 0.1;

/** A clip and its retargeted result, read side by side in the target's world. */
export class Pairing {
  readonly source: SampledClip;
  readonly result: SampledClip;
  readonly placement: Placement;
  readonly isAlike: boolean;
  readonly #scrapes: boolean;

  constructor(source: SampledClip, result: SampledClip, placement: Placement) {
    this.source = source;
    this.result = result;
    this.placement = placement;
    this.isAlike = alikeInProportion(humanoidOf(source.character), humanoidOf(result.character));
    const [own, other] = [source, result].map(({ character }) => humanoidOf(character).hipHeight / scaleOf(character));
    this.#scrapes = !this.isAlike && own < other;
  }

  /** A height above the source's floor, on the target. A short-legged rig's dip would be a pit on a long-legged one. */
  placeHeight(height: number): number {
    return (this.isAlike ? height : Math.max(height, 0)) * this.placement.scale;
  }

  /**
   * From 0 to 1, how far a foot is let off its contact. A big foot on a short leg scrapes the floor as it swings past,
   * and a long-legged rig's is not pulled down for that.
   */
  freedom(foot: number, frame: number): number {
    return this.#scrapes ? swingsOf(this.source)[foot][frame] : 0;
  }

  /** How far above its floor the source means a sole to be. A free one may stay as high as the result has it. */
  clearance(foot: number, frame: number): number {
    const own = clearancesOf(this.source)[foot][frame];
    const free = this.freedom(foot, frame) * CLEAR_OF_FLOOR * scaleOf(this.source.character);
    if (free === 0) return own;
    return Math.max(own, Math.min(free, solesOf(this.result)[foot].heights[frame] / this.placement.scale));
  }

  /** The source's vector, placed, and then the result's. */
  both(read: (clip: SampledClip) => Vector3): [Vector3, Vector3] {
    const { scale, turn } = this.placement;
    return [read(this.source).clone().multiplyScalar(scale).applyQuaternion(turn), read(this.result).clone()];
  }

  /** From one joint to another on each rig. Undefined if either rig lacks one. */
  bones(from: Role, to: Role, frame: number): [Vector3, Vector3] | undefined {
    const exists = [this.source, this.result].every(
      ({ character: { roles } }) => roles.joints.has(from) && roles.joints.has(to),
    );
    const at = ({ character, motion }: SampledClip, role: Role): Vector3 =>
      new Vector3().fromArray(motion.path(character.roles.joints.get(role) as number), frame * 3);
    return exists ? this.both((clip) => at(clip, to).sub(at(clip, from))) : undefined;
  }

  /** The mean of `bones`, or no length. */
  halfway(from: Role, to: Role, frame: number): Vector3 {
    const [own, other] = this.bones(from, to, frame) ?? [new Vector3(), new Vector3()];
    return own.lerp(other, 0.5);
  }
}
