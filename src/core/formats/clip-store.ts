import { dirname, resolve } from 'pathe';

/** Clips that an engine keeps in a file of its own, such as a .tscn or a .anim, and the model that they are played on. */
export interface ClipStore {
  engine: 'godot' | 'unity';
  /** A set that gives this as its `store` plays the clips so, whatever its models. */
  id?: string;
  /** From the folder of the file. Without it, the file describes the nodes itself. */
  model?: string;
  /** The names of its clips. With these and an id, one that is not its file's first store is judged there too. */
  clips?: string[];
  /** Whatever else the engine's decoder needs, such as which clips to take. It must survive JSON, and hold no absolute path. */
  details?: unknown;
}

/** The absolute path of the model on which the clips in `file` are played. */
export function modelOfStore(file: string, { model }: ClipStore): string | undefined {
  return model === undefined ? undefined : resolve(dirname(file), model);
}
