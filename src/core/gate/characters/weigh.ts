import { SURE } from '../../base/inference.js';
import type { SkinFault } from '../../config/config.js';
import type { Assumption } from '../../profile/assumptions.js';
import { BROKEN, SEEN } from '../../rules/api/fault.js';
import { bySeverity } from '../../rules/api/finding.js';
import { applyPolicy } from '../policy.js';
import type { ClipReport, Finding } from '../report.js';
import type { Borrowed } from './borrow.js';

// What a finding on a borrowed mesh counts for.

const isProblem = ({ severity }: Finding): boolean => severity !== 'info';

/**
 * Has the policy weigh a finding again, on a fact that its rule knew nothing of. That holds for a plugin's too, and for
 * a severity that the config sets, since neither chose the character. `canSettle` keeps the line of config in the hint.
 */
export function assume(finding: Finding, assumption: Assumption, canSettle: boolean): void {
  if (!isProblem(finding) || assumption.chance >= SURE) return;
  const { message, hint } = finding;
  const size = finding.severity === 'error' ? BROKEN : SEEN;
  const { severity, waived, remedy } = applyPolicy({ size, message, hint, assumes: [assumption] });
  if (!waived) return;
  const from = finding.waived?.from ?? waived.from;
  Object.assign(finding, {
    severity,
    waived: { ...waived, from },
    hint: remedy && canSettle ? `${hint} ${remedy}` : hint,
  });
}

export const playedOn = ({ mesh }: Borrowed): Assumption => ({
  that: `the game shows it so on ${mesh.value}`,
  chance: mesh.confidence,
  evidence: mesh.evidence,
  setting: 'mesh',
  confirms: mesh.value,
});

export const isWellBound = (character: string): Assumption => ({
  that: `the mesh of ${character} shows the body where it is`,
  chance: 0.3,
  evidence: 'its binding has an error',
  setting: 'mesh',
  confirms: character,
});

/** On a character that is not sure, a rule's verdict on the bare skeleton stands, and what the character adds cannot block. */
export function underDoubt(lent: ClipReport, bare: ClipReport, doubt: Assumption, canSettle = false): ClipReport {
  const standing = new Set(bare.findings.filter(isProblem).map(({ rule }) => rule));
  const added = lent.findings.filter(({ rule }) => !standing.has(rule));
  for (const finding of added) assume(finding, doubt, canSettle);
  return { ...lent, findings: [...bare.findings.filter(({ rule }) => standing.has(rule)), ...added].sort(bySeverity) };
}

export const isSkinFault = (finding: Finding, { rule, code, mesh, joint }: SkinFault): boolean =>
  finding.rule === rule && finding.code === code && finding.mesh === mesh && (!joint || finding.joint === joint);

/** Takes the faults of a character's skin out of a clip that borrows it. Their symptoms stay, as information. */
export function leaveToCharacter(clip: ClipReport, faults: SkinFault[], character: string): void {
  const left = clip.findings.filter((finding) => faults.some((fault) => isSkinFault(finding, fault)));
  const rules = new Set(left.map(({ rule }) => rule));
  const reason = `the skin of ${character} has a fault, which is reported on that file`;
  clip.findings = clip.findings.filter((finding) => !left.includes(finding));
  for (const finding of clip.findings.filter((own) => isProblem(own) && rules.has(own.causedBy ?? '')))
    Object.assign(finding, { severity: 'info', waived: { id: 'unsure', from: finding.severity, evidence: reason } });
  clip.skipped.push(...[...rules].map((rule) => ({ rule, reason })));
}
