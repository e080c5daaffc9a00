import { count } from '../base/text.js';
import { SEVERITY_RANK } from '../rules/api/finding.js';
import type { ClipReport, FileReport, Finding, Report } from './report.js';

/** A finding with its place. */
export interface Occurrence {
  file: FileReport;
  clip?: ClipReport;
  /** For the second and later clips of one name in a file: which it is, from 2. */
  copy?: number;
  finding: Finding;
}

/** The rule id under which formats that know only findings show a file that could not be read. */
export const UNREADABLE = 'unreadable-file';

export function occurrences(files: FileReport[]): Occurrence[] {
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
export function problems({ files }: Pick<Report, 'files'>): Occurrence[] {
  const unreadable = files.flatMap((file): Occurrence[] =>
    file.error ? [{ file, finding: { rule: UNREADABLE, severity: 'error', ...file.error } }] : [],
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
export function sentence({ clip, finding }: Occurrence): string {
  const place = [clip?.name, finding.frame === undefined ? undefined : `frame ${finding.frame}`].filter(
    (part) => part !== undefined,
  );
  return `${place.length > 0 ? `${place.join(', ')}: ` : ''}${finding.message}`;
}

/** The run in one line, after the verdict. */
export function totals({ summary, maxWarnings }: Report): string {
  const { files, failedFiles, clips, failedClips, errors, warnings, baselined } = summary;
  const scope =
    failedFiles > 0
      ? `${failedClips > 0 ? `${failedClips} of ${count(clips, 'clip')} and ` : ''}${failedFiles} of ${count(files, 'file')} failed`
      : `${count(clips, 'clip')} in ${count(files, 'file')}`;
  const allowed = warnings > (maxWarnings ?? Infinity) ? `, over the ${maxWarnings} allowed` : '';
  return `${scope} (${count(errors, 'error')}, ${count(warnings, 'warning')}${allowed}${baselined > 0 ? `, ${baselined} accepted by the baseline` : ''})`;
}
