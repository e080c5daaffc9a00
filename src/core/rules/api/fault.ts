import type { SampledClip } from '../../measure/sampled-clip.js';
import type { Assumption } from '../../profile/assumptions.js';
import type { FileRuleDefinition, RuleDefinition } from './define.js';
import type { RuleFinding, Skip } from './finding.js';

// A built-in rule measures, and leaves the severity to the gate's policy.

/** Sizes from which a player would see a fault, and would see the clip as broken. */
export const [VISIBLE, LARGE] = [1, 2];

/** A fault's size, from how many times it is the least that shows, and the least that breaks the clip. */
export function sized(shows: number, breaks = 0): number {
  if (breaks > 1) return LARGE * breaks;
  return shows > 1 ? LARGE - 1 / shows : Math.min(shows || 0, 0.99);
}

/** Sizes for a fault that has no amount. */
export const [UNSEEN, SEEN, BROKEN] = [sized(0.5), sized(2), sized(2, 3)];

export type WaiverId =
  | 'leftover'
  | 'as-named'
  | 'mechanism'
  | 'regular-beat'
  | 'hidden'
  | 'approximate'
  | 'estimated'
  | 'masked'
  | 'fast-action'
  | 'accessory'
  | 'held-pose'
  | 'pushed-pose'
  | 'shared-by-all-clips';

/** A general reason for which a fault may be meant, and what shows that it applies. */
export interface Waiver {
  id: WaiverId;
  evidence: string;
}

/** The quantity that a fault's `limit` is on, in its `unit`. */
export interface FaultSeries {
  title: string;
  /** A value for every frame; NaN leaves a gap. */
  lines: { label: string; values: Float32Array }[];
  /** Whether low values are the bad ones. */
  isLowWorse?: boolean;
}

export interface Fault extends Omit<RuleFinding, 'severity'> {
  /** How large it is as a player would see it: see `sized`. */
  size: number;
  /** The facts without which it is no fault. */
  assumes?: Assumption[];
  /** Asked for only if it is visible, since some cost more than the fault did to find. */
  waivers?: () => (Waiver | undefined | false)[];
  /** The nodes that it displaces, with all below them; it explains no finding elsewhere. Default: the whole body. */
  disturbs?: number[];
  /** If it sums up several faults, each by itself. Asked for only when two versions of a clip are compared. */
  parts?: () => Fault[];
  /** For a file rule: the clip that its `frame` and `position` are in. */
  shownIn?: SampledClip;
  /** What the page plots beside the finding. Asked for only if there is a page. */
  series?: () => FaultSeries;
}

/** A rule that has no bearing on a clip or file. Unlike one that could not judge it, that is no blind spot. */
export const inapplicable = (skipped: string): Skip => ({ skipped, inapplicable: true });

/** Under this chance, a fact is not worth judging by. */
export const UNLIKELY = 0.1;

export function defineBuiltIn<Options extends object>(
  rule: RuleDefinition<Options, Fault>,
): RuleDefinition<Options, Fault>;
export function defineBuiltIn<Options extends object>(
  rule: FileRuleDefinition<Options, Fault>,
): FileRuleDefinition<Options, Fault>;
export function defineBuiltIn(rule: unknown): unknown {
  return rule;
}
