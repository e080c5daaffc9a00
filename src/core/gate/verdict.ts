import { bySeverity } from '../rules/api/finding.js';
import { EXPORT_SETTING, exportSettingNotices } from './across-files.js';
import type { FileReport, Finding, Report, SetReport } from './report.js';

export function verdictOf(findings: Finding[]): 'pass' | 'fail' {
  return findings.some(({ severity }) => severity === 'error') ? 'fail' : 'pass';
}

export function failedReport(path: string, error: FileReport['error']): FileReport {
  return {
    path,
    verdict: 'fail',
    error,
    warnings: [],
    skeletons: [],
    inferences: {},
    findings: [],
    skipped: [],
    clips: [],
  };
}

export function findingsOf(file: FileReport): Finding[] {
  return [...file.findings, ...file.clips.flatMap(({ findings }) => findings)];
}

/** Sets the verdicts of a file and its clips from their findings. */
export function settle(file: FileReport): void {
  for (const clip of file.clips) clip.verdict = verdictOf(clip.findings);
  file.verdict = file.error ? 'fail' : verdictOf(findingsOf(file));
}

/** Sets the verdicts of a state set, its states and its transitions from its findings. */
export function settleSet(set: SetReport): void {
  const errors = set.findings.filter(({ severity }) => severity === 'error');
  const failing = new Set(
    errors.flatMap<string | number | undefined>(({ state, transitions }) => transitions ?? state),
  );
  const verdictAt = (place: string | number, { unknown }: { unknown?: string }): 'fail' | 'unknown' | 'pass' =>
    failing.has(place) ? 'fail' : unknown ? 'unknown' : 'pass';
  for (const state of set.states) state.verdict = verdictAt(state.name, state);
  for (const [at, transition] of set.transitions.entries()) transition.verdict = verdictAt(at, transition);
  set.verdict = verdictOf(errors);
}

export function countStates(sets: SetReport[]): { states: number; judgedStates: number } {
  const states = sets.flatMap((set) => set.states);
  return { states: states.length, judgedStates: states.filter(({ unknown }) => !unknown).length };
}

/** Completes a report with its totals and verdict. */
export function conclude(parts: Omit<Report, 'schemaVersion' | 'verdict' | 'summary'>): Report {
  const { tool, ruleSet, rules, maxWarnings, shard, notices, staleBaseline, files, sets = [], unknown, unused } = parts;
  const { against } = parts;
  const clips = files.flatMap((file) => file.clips);
  const findings = [...files.flatMap(findingsOf), ...sets.flatMap((set) => set.findings)];
  const failedSets = sets.filter(({ verdict }) => verdict === 'fail').length;
  const counted = (severity: Finding['severity']): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const summary = {
    files: files.length,
    failedFiles: files.filter(({ verdict }) => verdict === 'fail').length,
    clips: clips.length,
    failedClips: clips.filter(({ verdict }) => verdict === 'fail').length,
    errors: counted('error') + files.filter(({ error }) => error).length,
    warnings: counted('warning'),
    baselined: findings.filter(({ baselined }) => baselined).length,
    ...(against && {
      existing: findings.filter(({ waived }) => waived?.id === 'existing').length,
      mended: [...files, ...sets].flatMap(({ mended = [] }) => mended).length,
    }),
    ...(sets.length > 0 && { sets: sets.length, failedSets, ...countStates(sets) }),
  };
  const verdict =
    summary.failedFiles + failedSets > 0 || summary.warnings > (maxWarnings ?? Infinity) ? 'fail' : 'pass';
  const stale = staleBaseline.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  return {
    schemaVersion: 1,
    tool,
    verdict,
    ruleSet,
    rules,
    maxWarnings,
    against,
    shard,
    summary,
    notices: against
      ? [...exportSettingNotices(files), ...notices.filter(({ code }) => code !== EXPORT_SETTING)]
      : notices,
    staleBaseline: stale,
    files,
    sets,
    unknown: unknown?.length ? unknown : undefined,
    unused: unused?.length ? unused : undefined,
  };
}

/** Adds to a file's report what the rules about sets said of it. */
export function addOutcome(file: FileReport, outcome?: Pick<FileReport, 'findings' | 'skipped'>): void {
  if (!outcome) return;
  file.findings = [...file.findings, ...outcome.findings].sort(bySeverity);
  file.skipped = [...file.skipped, ...outcome.skipped];
  settle(file);
}
