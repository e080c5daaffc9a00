export interface TakeList {
  /** Named as their clips will be. `seconds` is undefined where the file does not state it. */
  takes: { name: string; seconds?: number }[];
  /** Metres in one of the file's units. */
  unit: number;
  hasJoints: boolean;
  hasMesh: boolean;
  hasSkin: boolean;
  /** Their names. */
  nodes: string[];
  /** The factor that reading puts on the top nodes' scale, and not into the offsets below them. */
  topScale: number;
}
