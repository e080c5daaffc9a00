import { maskedIn, type SampledClip } from '../measure/sampled-clip.js';
import { nodeNamed } from '../motion/model.js';
import { bodyOf } from '../rig/body.js';
import type { RuleBase } from '../rules/api/define.js';
import type { Fault, Waiver } from '../rules/api/fault.js';
import type { RuleFinding } from '../rules/api/finding.js';

/** A fault that names no joint is the whole body's, and so the hips'. */
function masked(clip: SampledClip, { joint }: Fault): Waiver | undefined {
  const named = nodeNamed(clip.character.model.rig, joint);
  const node = named >= 0 ? named : bodyOf(clip.character).hips;
  return node >= 0 && maskedIn(clip)?.has(node) === false
    ? { id: 'masked', evidence: `the game plays this clip through a mask that leaves out ${clip.jointName(node)}` }
    : undefined;
}

/** What a rule found, with the waivers that follow from how an engine plays the clip. */
export function asPlayed(
  found: (Fault | RuleFinding)[],
  clip: SampledClip,
  { findsBreaks }: Pick<RuleBase<unknown>, 'findsBreaks'>,
): (Fault | RuleFinding)[] {
  const { masks, doubt, floorDoubt, floor } = clip.facts;
  if (!masks && !doubt && !floorDoubt) return found;
  const estimated = doubt &&
    !(doubt.keepsBreaks && findsBreaks) && { id: 'estimated' as const, evidence: doubt.evidence };
  const offFloor = ({ assumes = [] }: Fault): Waiver | undefined =>
    floorDoubt && floor === undefined && assumes.some(({ setting }) => setting === 'floor' || setting === 'support')
      ? { id: 'estimated', evidence: floorDoubt }
      : undefined;
  return found.map((own) =>
    'severity' in own
      ? own
      : { ...own, waivers: () => [masked(clip, own), estimated, offFloor(own), ...(own.waivers?.() ?? [])] },
  );
}
