export interface Measurements {
  schemaVersion: 1;
  path: string;
  /** Each series has a value for every frame, or null where it is not a number. */
  clips: { name: string; fps: number; frames: number; series: Record<string, (number | null)[]> }[];
}
