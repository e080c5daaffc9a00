import { amount, count, listed } from '../core/base/text.js';
import { type Judged, type Occurrence, problemsIn } from '../core/gate/occurrences.js';
import type { Finding } from '../core/gate/report.js';
import { SEVERITY_RANK } from '../core/rules/api/finding.js';

/** An error or warning that is no symptom of another. */
export interface Cause extends Occurrence {
  symptoms: Occurrence[];
}

/** The finding that a symptom comes down to. A cause that a baseline has accepted hides nothing that still counts. */
function rootOf({ file, clip, finding }: Occurrence): Finding {
  const chain = [finding];
  for (let last = finding; last.causedBy; ) {
    const { causedBy, severity } = last;
    const cause = [...(clip?.findings ?? []), ...file.findings].find(
      (other) => other !== last && other.rule === causedBy && SEVERITY_RANK[other.severity] >= SEVERITY_RANK[severity],
    );
    if (!cause) break;
    // Findings that blame one another in a ring are all shown.
    if (chain.includes(cause)) return finding;
    chain.push(cause);
    last = cause;
  }
  return chain[chain.length - 1];
}

/** Every error and warning, worst first, with each symptom folded under its cause. */
export function causesIn(files: Judged[]): Cause[] {
  const all = problemsIn(files);
  const causes = new Map(all.map((own): [Finding, Cause] => [own.finding, { ...own, symptoms: [] }]));
  for (const occurrence of all) {
    const root = rootOf(occurrence);
    if (root === occurrence.finding) continue;
    causes.get(root)?.symptoms.push(occurrence);
    causes.delete(occurrence.finding);
  }
  return [...causes.values()];
}

/** "also causes floating, foot-slide", as plain, unescaped text. */
function symptomsText({ clip, finding: cause, symptoms: all }: Cause): string | undefined {
  // A rule may say of each clip what it has said of the file, which adds nothing.
  const symptoms = all.filter(({ finding }) => clip || finding.rule !== cause.rule);
  const rules = [...new Set(symptoms.map(({ finding }) => finding.rule))];
  const clips = new Set(symptoms.flatMap((symptom) => symptom.clip ?? [])).size;
  const place = !clip && clips > 0 ? ` in ${count(clips, 'clip')}` : '';
  return rules.length > 0 ? `also causes ${listed(rules, 8)}${place}` : undefined;
}

/** The clips that show a finding about the file, unless its message has named the only one. */
export function clipsText({ clips = [], message }: Finding, most = 6): string | undefined {
  if (clips.length === 0 || (clips.length === 1 && message.includes(clips[0]))) return undefined;
  // The list is cut short in the report, so the rest are not counted.
  return `clips: ${clips.slice(0, most).join(', ')}${clips.length > most ? ', …' : ''}`;
}

/** Why a finding is less severe than its size alone would make it. */
export function waivedText({ waived }: Finding): string | undefined {
  return waived && `lowered from ${waived.from}${waived.id === 'unsure' ? '' : ` (${waived.id})`}: ${waived.evidence}`;
}

/** With --against: "new", "existing", or "worse: was 12 cm". */
export function statusText({ status, valueBefore: value, unit }: Finding): string | undefined {
  return status === 'worse' && value !== undefined ? `worse: was ${amount({ value, unit })}` : status;
}

export function asides(cause: Cause): string[] {
  return [clipsText(cause.finding), symptomsText(cause), waivedText(cause.finding)].filter(
    (text) => text !== undefined,
  );
}
