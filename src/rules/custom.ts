import type { RuleFinding, Skip } from './finding.js';

/** One clip, evaluated on every frame. Lengths are in metres, with Y up. */
export interface RuleClip {
  readonly name: string;
  /** The file that it is in. */
  readonly path: string;
  readonly fps: number;
  readonly frames: number;
  /** Seconds. */
  readonly duration: number;
  readonly kind: 'loop' | 'one-shot' | 'pose' | 'additive';
  /** The character's height. */
  readonly size: number;
  /** World height of the floor. */
  readonly floor: number;
  /** Names of the joints that deform the body. */
  readonly joints: readonly string[];
  /** Per frame, the world height of the body's lowest point. */
  readonly lowest: Float32Array;
  /** Per frame, degrees turned about the vertical since frame 0. */
  readonly heading: Float32Array;
  /** The name of the joint with a humanoid role, such as "leftHand". */
  jointFor(role: string): string | undefined;
  /** A joint's world position on a frame. */
  position(joint: string, frame: number): [x: number, y: number, z: number];
  /** A joint's rotation against its parent on a frame. */
  rotation(joint: string, frame: number): [x: number, y: number, z: number, w: number];
}

/** A team's own rule. */
export interface RuleDefinition<Options> {
  /** Lower-case words joined by hyphens. */
  id: string;
  summary: string;
  /** Each option's default. A config may set these keys and no others. */
  defaults?: Options;
  /** Runs on each clip. If it returns several findings, the report keeps the most severe. */
  check(context: { clip: RuleClip; options: Options }): RuleFinding[] | Skip;
}

/** Makes a rule for a module that the config lists under `plugins` to export as its default. */
export function defineRule<Options extends object = Record<string, never>>(
  definition: RuleDefinition<Options>,
): RuleDefinition<Options> {
  return definition;
}
