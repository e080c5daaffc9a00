// The one representation of a clip. Arrays are shared between clips and with the file's bytes, so none is written to.

/** The `extras` and `extensions` of a glTF object, which edits carry along unread. */
export interface Attached {
  extras?: unknown;
  extensions?: Record<string, unknown>;
}

export interface Keys {
  interpolation: 'STEP' | 'LINEAR' | 'CUBICSPLINE';
  /** Seconds. */
  times: Float32Array;
  /** `size` numbers a key; a cubic key holds in-tangent, value and out-tangent. */
  values: Float32Array;
  size: number;
  /** Of the glTF channel, of its target and of its sampler. */
  attached?: { channel?: Attached; target?: Attached; sampler?: Attached };
}

/** Drives one property of one node of the rig, in the parent's space. */
export interface Track extends Keys {
  node: number;
  path: 'translation' | 'rotation' | 'scale' | 'weights';
}

/** Drives anything else: a pointer's target, or a node outside the scene. It is not measured, but edits retime it. */
export interface OtherTrack extends Keys {
  /** The node's index in the glTF file. */
  sourceNode?: number;
  path: string;
  /** Of the values' accessor. */
  type: string;
  /** The accessor's component type, if it holds whole numbers. A pointer to a bool or an int may have no other. */
  integerType?: number;
}

/** Whether it drives a material, a light or the like, through KHR_animation_pointer. */
export function isPointer({ path }: OtherTrack): boolean {
  return path === 'pointer';
}

/** Where a clip's time 0 is on the authoring tool's timeline. */
export interface PlaceInSource {
  /** Seconds from that timeline's frame 0. */
  start: number;
  /** Seconds from the first key of the take. */
  sinceFirstKey: number;
  /** The exporter moved the take to 0, and does not say from where. */
  isMoved?: boolean;
}

export interface Clip {
  /** For a range, the take that it is cut from, and the frame of it on which it starts. */
  cutFrom?: { take: string; frame: number };
  /** For a range. A whole take's place follows from its keys and its `timeline`. */
  cutAt?: PlaceInSource;
  name: string;
  tracks: Track[];
  otherTracks: OtherTrack[];
  /** Seconds from 0 to the last key. */
  duration: number;
  /** The rate that a converter recorded, in frames a second. */
  declaredFps?: number;
  /** For an FBX take: the second at which it starts on the file's own timeline, and that timeline's rate. */
  timeline?: { start: number; fps: number } & Pick<PlaceInSource, 'isMoved'>;
  /** A world-space box around the whole clip, in metres, to be stored with it. */
  bounds?: { min: number[]; max: number[] };
  attached?: Attached;
}
