import type { ReportOptions } from '../report/write.js';

// These types are public, so they stand apart from the modules that would bring the whole engine's types with them.

/** What a command line or a caller lays over the config file. Paths are from the working folder. */
export interface ConfigOptions {
  /** The config file. Default: the nearest motionqc.config.json in or above the working folder. */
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
  fbxReader?: 'babylon' | 'ufbx';
  /** The folder under which models may read their buffers and textures. */
  root?: string;
}

export interface PoolOptions {
  /** Worker threads. Default: one per core, at most 8. */
  jobs?: number;
  /** Seconds that one file may take. Default: 300. */
  timeout?: number;
}

export interface CheckOptions extends ConfigOptions, ReportOptions, PoolOptions {
  /** Whether to render contact sheets. Default: true. */
  sheets?: boolean;
  /** Whether report.html may hold meshes and motion. Default: true. */
  models?: boolean;
  /** The Chrome, Chromium or Edge executable. */
  browser?: string;
  /** Whether to reuse the results of unchanged files. Default: true. */
  cache?: boolean;
  /** Default: .motionqc-cache. */
  cacheDir?: string;
  /** A file of accepted findings. */
  baseline?: string;
  /** Accept all of today's findings into the baseline, and prune it. */
  updateBaseline?: boolean;
  /** A git revision. Only the files changed since are checked, each compared with its old self. */
  changed?: string;
  /** Check only this share of the files; `index` counts from 1. */
  shard?: { index: number; count: number };
  /** More warnings than this fail the run. */
  maxWarnings?: number;
  /** Called at the start and as each file is finished. */
  onProgress?: (progress: { done: number; total: number; path?: string }) => void;
}
