import type { Progress } from '../../core/base/progress.js';
import type { ConfigOptions } from '../../core/config/config-options.js';
import type { Report } from '../../core/gate/report.js';

// These types are public, so they stand apart from the modules that would bring the whole engine's types with them.

/** `json` is always written and `html` is unless turned off; naming them does no harm. `github` is the CLI's to print. */
export const REPORTERS = ['markdown', 'junit', 'sarif', 'github', 'json', 'html'] as const;

export type Reporter = (typeof REPORTERS)[number];

export interface ReportOptions {
  /** The folder for the report. Default: motionqc-report. */
  out?: string;
  /** Formats to write beside report.json. */
  reporters?: Reporter[];
  /** The address at which `out` will be published, for links in the Markdown. */
  assetUrl?: string;
  /** Whether to write report.html. Default: true. */
  html?: boolean;
  /** The most that report.html may embed, in megabytes. Default: 64. */
  maxHtmlSize?: number;
  /** The CLI’s flag, which changes nothing here: the functions print nothing. */
  quiet?: boolean;
}

export interface PoolOptions {
  /** Worker threads. Default: one per core, at most 8. */
  jobs?: number;
  /** Seconds that one file may take. Default: 300. */
  timeout?: number;
}

export interface CheckOptions extends ConfigOptions, ReportOptions, PoolOptions, SheetOptions {
  /** Whether report.html may hold meshes and motion. Default: true. */
  models?: boolean;
  /** Whether to reuse the results of unchanged files. Default: true. */
  cache?: boolean;
  /** Default: .motionqc-cache. */
  cacheDir?: string;
  /** A Godot, Unity or Unreal project, whose import settings and state machines are read. With it, inputs may be none. */
  project?: string;
  /** A file of accepted findings, or false for none. Default: motionqc.baseline.json, if there is one. */
  baseline?: string | false;
  /** Accept all of today's findings into the baseline, and prune it. */
  updateBaseline?: boolean;
  /** A git revision. Only the files changed since are checked, each compared with its old self. */
  changed?: string;
  /** Check only this share of the files; `index` counts from 1. */
  shard?: { index: number; count: number };
  /** More warnings than this fail the run. */
  maxWarnings?: number;
  /** Called at the start and as each file is judged. */
  onProgress?: (progress: Progress) => void;
  /** If there are sheets to draw, it is called first, with the report as it stands without them. */
  onVerdict?: (report: Report) => void | Promise<void>;
}

export interface SheetOptions {
  /** Whether to render contact sheets. Default: true. */
  sheets?: boolean;
  /** The Chrome, Chromium or Edge executable. */
  browser?: string;
}

/** What every command that reads models takes. */
export type ReadingOptions = Pick<ConfigOptions, 'config' | 'unit' | 'encoding' | 'fbxReader' | 'root'> &
  Pick<PoolOptions, 'timeout'>;
/** What every command that judges its result takes. */
export type JudgingOptions = Pick<ConfigOptions, 'rules' | 'mesh' | 'loops'>;
