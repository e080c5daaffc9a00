import type { Clip } from '../../formats/clip.js';
import type { FileSubject } from './file-subject.js';

// What a rule sees. Members marked internal are the engine’s own, and are left out of the published types.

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

/** One file. Lengths are in metres. */
export interface RuleFile {
  /** As the report shows it. */
  readonly path: string;
  readonly format: string;
  /** Its size on disk. */
  readonly bytes: number;
  /** The character's height. */
  readonly size: number;
  /** Names of all its joints. */
  readonly joints: readonly string[];
  /** One for each primitive. */
  readonly meshes: readonly { name: string; triangles: number }[];
  readonly clips: readonly RuleClip[];
  /** @internal */
  readonly opened: FileSubject;
}

/** A repair's result. */
export interface Edit {
  /** @internal */
  readonly keys: Clip;
}

/** A clip's keys. Each method returns a new clip, so that edits chain. */
export interface ClipEditor extends Edit {
  /** Only the frames from `first` to `last`, both kept. */
  trim(first: number, last: number): ClipEditor;
  /** Keys one property of a joint on every frame, with `change` applied in place to its value in the parent's space. */
  rewrite(
    joint: string,
    property: 'translation' | 'rotation' | 'scale',
    change: (value: Float32Array, frame: number) => void,
  ): ClipEditor;
}
