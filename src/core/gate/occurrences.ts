import { shownFrame } from '../base/shown-frame.js';
import { count } from '../base/text.js';
import { SEVERITY_RANK } from '../rules/api/finding.js';
import type { ClipReport, FileReport, Finding, Report, SetFindingReport, SetReport } from './report.js';

/** What findings belong to: a file, or a state set in a file's shape. */
export interface Judged
  extends Pick<
    FileReport,
    'path' | 'verdict' | 'error' | 'warnings' | 'findings' | 'skipped' | 'changes' | 'status' | 'formerPath' | 'mended'
  > {
  /** For a state set, its name. Its `path` is then the file that declares it, and its `clips` are its states and transitions. */
  set?: string;
  clips: Pick<ClipReport, 'name' | 'verdict' | 'findings' | 'skipped' | 'sheet' | 'preview' | 'cutFrom'>[];
  /** For a state set, why each state or transition was not played, by its name in `clips`. */
  unplayed?: Map<string, string | undefined>;
}

/** "idle -> move", or a state's name; undefined for the set as a whole. */
export function placeInSet({ state, from, to }: Pick<SetFindingReport, 'state' | 'from' | 'to'>): string | undefined {
  return from === undefined ? state : `${from} -> ${to}`;
}

function asJudged({ name, source, verdict, states, transitions, findings, skipped, mended }: SetReport): Judged {
  const whole: Pick<Judged, 'findings' | 'skipped'> = { findings: [], skipped: [] };
  const places = new Map<string | undefined, Judged['clips'][number]>();
  for (const place of [...states.map((state) => state.name), ...transitions.map(placeInSet)])
    places.set(place, { name: `${name}: ${place}`, verdict: 'pass', findings: [], skipped: [], sheet: null });
  for (const finding of findings) {
    const place = places.get(placeInSet(finding));
    (place ?? whole).findings.push(finding);
    if (place && finding.severity === 'error')
      Object.assign(place, { verdict: 'fail', sheet: place.sheet ?? finding.sheet ?? null });
  }
  for (const skip of skipped) (places.get(placeInSet(skip)) ?? whole).skipped.push(skip);
  const unplayed = new Map(
    [...states, ...transitions]
      .filter((part) => part.verdict === 'unknown')
      .map((part) => [`${name}: ${'name' in part ? part.name : placeInSet(part)}`, part.unknown]),
  );
  return { path: source, set: name, verdict, warnings: [], mended, unplayed, ...whole, clips: [...places.values()] };
}

/** A report's files and then its state sets, so that reporters and the baseline treat them alike. */
export function judgedIn({ files, sets = [] }: Pick<Report, 'files' | 'sets'>): Judged[] {
  return [...files, ...sets.map(asJudged)];
}

/** As plain, unescaped text. */
export function titleOf({ path, set }: Judged): string {
  return set === undefined ? path : `state set ${set} (${path})`;
}

/** A finding with its place. */
export interface Occurrence {
  file: Judged;
  clip?: Judged['clips'][number];
  /** For the second and later clips of one name in a file: which it is, from 2. */
  copy?: number;
  finding: Finding;
}

/** The rule id under which formats that know only findings show a file that could not be read. */
export const UNREADABLE = 'unreadable-file';

export function occurrences(files: Judged[]): Occurrence[] {
  return files.flatMap((file) => {
    const seen = new Map<string, number>();
    const inClips = file.clips.flatMap((clip) => {
      const copy = (seen.get(clip.name) ?? 0) + 1;
      seen.set(clip.name, copy);
      return clip.findings.map((finding) => ({ file, clip, copy: copy > 1 ? copy : undefined, finding }));
    });
    return [...file.findings.map((finding) => ({ file, finding })), ...inClips];
  });
}

/** Every error and warning, unreadable files included, worst first: by severity, then by how far past the limit. */
export function problems(report: Pick<Report, 'files' | 'sets'>): Occurrence[] {
  return problemsIn(judgedIn(report));
}

/** Why a file could not be read, as a finding. A build's tier that misses its budget was read well enough. */
export function errorFinding(error: NonNullable<FileReport['error']>): Finding {
  return { rule: error.code === 'BUDGET_NOT_MET' ? 'budget' : UNREADABLE, severity: 'error', ...error };
}

export function problemsIn(files: Judged[]): Occurrence[] {
  const unreadable = files.flatMap((file): Occurrence[] =>
    file.error ? [{ file, finding: errorFinding(file.error) }] : [],
  );
  const excess = ({ value, limit }: Finding): number => (value && limit ? Math.abs(value / limit) : 1);
  const found = occurrences(files).filter(({ finding }) => finding.severity !== 'info');
  return [
    ...unreadable,
    ...found.sort(
      ({ finding: a }, { finding: b }) =>
        SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity] || excess(b) - excess(a),
    ),
  ];
}

/** "Walk, frame 12: ..." as plain, unescaped text. */
export function sentence({ file, clip, finding }: Occurrence): string {
  const place = [
    clip?.name ?? file.set,
    finding.frame === undefined ? undefined : `frame ${shownFrame(finding)}`,
  ].filter((part) => part !== undefined);
  return `${place.length > 0 ? `${place.join(', ')}: ` : ''}${finding.message}`;
}

export function statesJudged({ states = 0, judgedStates }: Pick<Report['summary'], 'states' | 'judgedStates'>): string {
  return `${judgedStates} of ${count(states, 'state')} judged`;
}

/** "Against main (1a2b3c4d): 3 files changed, 997 did not", as plain, unescaped text. */
export function baseText({ against, summary }: Report): string | undefined {
  if (!against) return undefined;
  const { base, commit, unchanged } = against;
  const short = commit?.slice(0, 8);
  const name = short && commit?.startsWith(base) ? short : `${base}${short ? ` (${short})` : ''}`;
  return `Against ${name}: ${count(summary.files, 'file')} changed${unchanged > 0 ? `, and ${unchanged} did not` : ''}`;
}

/** The run in one line, after the verdict. */
export function totals({ summary, maxWarnings, against }: Report): string {
  const { files, failedFiles, clips, failedClips, errors, warnings, baselined, sets = 0, failedSets = 0 } = summary;
  const failed = [
    [failedClips, clips, 'clip'],
    [failedFiles, files, 'file'],
    [failedSets, sets, 'state set'],
  ] as const;
  const failures = failed.flatMap(([some, all, noun]) => (some > 0 ? `${some} of ${count(all, noun)}` : []));
  const scope =
    failures.length > 0
      ? `${failures.join(' and ')} failed`
      : `${count(clips, 'clip')} in ${count(files, 'file')}${sets > 0 ? `, and ${count(sets, 'state set')}` : ''}`;
  const allowed = warnings > (maxWarnings ?? Infinity) ? `, over the ${maxWarnings} allowed` : '';
  const history = against ? `, ${summary.existing} existing, ${summary.mended} mended` : '';
  return `${scope} (${count(errors, 'error')}, ${count(warnings, 'warning')}${allowed}${history}${baselined > 0 ? `, ${baselined} accepted by the baseline` : ''})${summary.states ? `; ${statesJudged(summary)}` : ''}`;
}
