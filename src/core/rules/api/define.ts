import type { z } from 'zod';
import type { Clip } from '../../formats/clip.js';
import type { MeshEdit } from '../../formats/gltf/mesh-edits.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import type { FileSubject } from './file-subject.js';
import type { RuleFinding, Skip } from './finding.js';
import type { ClipEditor, Edit, RuleClip, RuleFile } from './subjects.js';

export type RuleResult<Found = RuleFinding> = Found[] | Skip;

export interface ClipContext<Options> {
  clip: RuleClip;
  options: Options;
  /** @internal The same clip, for the engine's own measures. */
  sampled: SampledClip;
}

export interface RepairContext<Options> extends ClipContext<Options> {
  /** What the gate found, under the team's settings. */
  finding: RuleFinding;
  edit: ClipEditor;
  /** @internal The clip on the lent mesh, if there is one: where it stands is measured there. */
  shown: SampledClip;
  /** @internal Evaluates an intermediate result. */
  sample(keys: Clip): SampledClip;
}

/**
 * What `fix` does about a finding that is marked `fixable`. The result is judged again, and kept only if it helps,
 * makes nothing else block, and moves no joint far further than the fault is large. A file rule's repair is tried on
 * each of the file's clips.
 */
export interface Repair<Options> {
  /** For `--only` and in the output. Default: the rule's id. */
  name?: string;
  /** Undefined when there is nothing for it to do. */
  apply?(context: RepairContext<Options>): Edit | undefined;
  /** @internal In place of `apply`, for a file rule whose fault is in the meshes. */
  reshape?(file: FileSubject, findings: RuleFinding[]): MeshEdit[];
  /** @internal When it is tried. Default: "pose". */
  stage?: RepairStage;
  /** @internal Other rules whose findings change with the one that it mends. */
  alsoMends?: string[];
  /** @internal It changes no pose, so whatever other rules say afterwards was only uncovered. */
  keepsMotion?: boolean;
  /** @internal It runs only when asked for by name, and then whatever the gate found. */
  onRequest?: boolean;
}

/** @internal Sound keys come first, then the right frames, then what is measured from sound motion. */
export const REPAIR_STAGES = [
  'keys',
  'frames',
  'glitches',
  'timing',
  'pose',
  'height',
  'contacts',
  'travel',
  'signs',
] as const;
/** @internal */
export type RepairStage = (typeof REPAIR_STAGES)[number];

export interface RuleBase<Options> {
  /** Lower-case words joined by hyphens. */
  id: string;
  summary: string;
  /** What it reports, and which of that it blocks, for `motionqc rules`. */
  reports?: string;
  blocks?: string;
  /** What it finds is a break in the motion, which shows alike in a pose that is only near the game's. */
  findsBreaks?: boolean;
  /** @internal What it finds may be a fault of the skin, whichever clip shows it. */
  judgesSkin?: boolean;
  /** Each option's default. A config may set these keys and no others. */
  defaults?: Options;
  /** In place of `defaults`: a strict zod object, whose defaults and descriptions `motionqc rules` shows. */
  options?: z.ZodType<Options>;
}

/** A rule about one clip at a time. */
export interface RuleDefinition<Options, Found = RuleFinding> extends RuleBase<Options> {
  scope?: 'clip';
  /** If it returns several findings, the report keeps the most severe. */
  check(context: ClipContext<Options>): RuleResult<Found>;
  repair?: Repair<Options> | Repair<Options>[];
}

/** A rule about a file as a whole. */
export interface FileRuleDefinition<Options, Found = RuleFinding> extends RuleBase<Options> {
  scope: 'file';
  check(context: { file: RuleFile; options: Options }): RuleResult<Found> | Promise<RuleResult<Found>>;
  repair?: Repair<Options> | Repair<Options>[];
}

/** What a rule about a set reports: a finding, and the `path` of the file that it is about. */
export type SetFinding = RuleFinding & { file: string };

/** A rule about several files together: all those of the run for which it is on with the same options. */
export interface SetRuleDefinition<Options> extends RuleBase<Options> {
  scope: 'set';
  check(context: { files: RuleFile[]; options: Options }): RuleResult<SetFinding> | Promise<RuleResult<SetFinding>>;
}

export type AnyRuleDefinition = RuleDefinition<unknown> | FileRuleDefinition<unknown> | SetRuleDefinition<unknown>;

type NoOptions = Record<string, never>;

/** Makes a rule: the default export of a module that a config lists under `plugins`. */
export function defineRule<Options extends object = NoOptions>(rule: RuleDefinition<Options>): RuleDefinition<Options>;
export function defineRule<Options extends object = NoOptions>(
  rule: FileRuleDefinition<Options>,
): FileRuleDefinition<Options>;
export function defineRule<Options extends object = NoOptions>(
  rule: SetRuleDefinition<Options>,
): SetRuleDefinition<Options>;
export function defineRule(rule: AnyRuleDefinition): AnyRuleDefinition {
  return rule;
}
