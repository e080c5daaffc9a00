/** What a command line or a caller lays over the config file. Paths are from the working folder. */
export interface ConfigOptions {
  /** The config file. Default: the nearest motionqc.config.json in or above the working folder, or else the inputs’. */
  config?: string;
  /** A rule set's name or path, in place of the config's `extends`. */
  rules?: string;
  /** A model whose skeleton every file must match. */
  skeleton?: string;
  /** A model that lends its mesh to clips that have none. */
  mesh?: string;
  /** Globs of the names of clips that loop. */
  loops?: string[];
  /** The length unit of BVH files, by name or in metres. */
  unit?: 'm' | 'dm' | 'cm' | 'mm' | 'in' | 'ft' | number;
  /** The text encoding of the names in FBX and BVH files, such as shift_jis. Default: utf-8. */
  encoding?: string;
  fbxReader?: 'babylon' | 'ufbx';
  /** The folder under which models may read their buffers and textures. */
  root?: string;
}
