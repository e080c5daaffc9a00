import type { z } from 'zod';
import type { Asset } from '../formats/asset.js';
import type { ValidatorIssue } from '../formats/gltf/validate.js';
import type { Character, Performance } from '../measure/subject.js';
import type { Clip, Model } from '../motion/model.js';
import type { RuleFinding, Skip } from './finding.js';

export type RuleResult = RuleFinding[] | Skip;

/** What a rule about the file as a whole can see. */
export interface FileSubject {
  /** With the lent mesh, if there is one. */
  character: Character;
  /** The file's own content. */
  model: Model;
  asset: Asset;
  reference?: { path: string; model: Model };
  /** One of the character's clips, with its settings. */
  perform(clip: Clip): Performance;
  validate(): Promise<ValidatorIssue[]>;
}

export interface Rule<Options = unknown> {
  id: string;
  summary: string;
  /** From what it is reported, and what `recommended` blocks. */
  reports: string;
  blocks: string;
  options: z.ZodType<Options>;
  check?(context: { clip: Performance; options: Options }): RuleResult;
  checkFile?(context: { file: FileSubject; options: Options }): RuleResult | Promise<RuleResult>;
}

/** Types a built-in rule's options from their schema. */
export function builtInRule<Options>(rule: Rule<Options>): Rule<Options> {
  return rule;
}
