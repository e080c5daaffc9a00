// These types are public, and the main thread reads paths by this file, so it imports none of the engine.

/** The formats that a command's GLB can be turned into. */
export type ExportFormat = 'fbx' | 'bvh';

/** The format that an output's extension names, unless that is glTF. */
export function exportFormatOf(path: string): ExportFormat | undefined {
  return /\.(fbx|bvh)$/i.exec(path)?.[1].toLowerCase() as ExportFormat | undefined;
}

/** How a result was written as FBX or BVH. */
export interface Exported {
  format: ExportFormat;
  /** The output is the input's own FBX, with nothing changed but takes. */
  isRewritten: boolean;
  /** The furthest that a node or a vertex was from its place when the bytes were read back. */
  errorMillimetres: number;
  notes: string[];
  /** What the result holds and the format does not. */
  warnings: string[];
}
