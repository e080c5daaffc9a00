import { shownFrame } from '../base/shown-frame.js';
import { listed } from '../base/text.js';
import type { ClipReport, FileReport, Finding } from '../gate/report.js';

export type Tone = 'pass' | 'error' | 'warning' | 'info' | 'muted';

export interface Caption {
  text: string;
  tone: Tone;
}

/** What a sheet says of the verdict. */
export interface Captions {
  badge: Caption;
  notes: Caption[];
}

const MOST_FILE_NOTES = 4;

/** Only a clip of a file that passes gets a green badge, since it is the file that is shipped. */
export function badgeOf(clip: ClipReport, file: FileReport): Caption {
  if (clip.verdict === 'fail') return { text: 'FAIL', tone: 'error' };
  if (file.verdict === 'pass') return { text: 'PASS', tone: 'pass' };
  const isFileAtFault = file.error || file.findings.some(({ severity }) => severity === 'error');
  return isFileAtFault ? { text: 'FILE FAILS', tone: 'error' } : { text: 'CLIP OK', tone: 'muted' };
}

function noteOf(finding: Finding, prefix = ''): Caption {
  const { rule, message, severity, causedBy } = finding;
  const frame = shownFrame(finding);
  const text = `${prefix}${rule}${frame === undefined ? '' : ` f${frame}`}: ${message}`;
  return causedBy && causedBy !== rule
    ? { text: `${text} (caused by ${causedBy})`, tone: 'muted' }
    : { text, tone: severity };
}

/** The file's errors and those of its warnings that this clip shows; then the clip's own errors and warnings. */
export function captionsOf(clip: ClipReport, file: FileReport): Captions {
  const badge = badgeOf(clip, file);
  const isSaidOfClip = ({ rule }: Finding): boolean =>
    clip.findings.some((own) => own.rule === rule && own.causedBy === rule);
  const ofFile = file.findings
    .filter(({ severity, clips }) => severity === 'error' || (severity === 'warning' && clips?.includes(clip.name)))
    .filter((finding) => !isSaidOfClip(finding));
  const failing = file.clips.filter(({ verdict }) => verdict === 'fail').map(({ name }) => name);
  const notes = [
    ...ofFile.slice(0, MOST_FILE_NOTES).map((finding) => noteOf(finding, 'file: ')),
    ...clip.findings.filter(({ severity }) => severity !== 'info').map((finding) => noteOf(finding)),
  ];
  if (badge.tone === 'muted') notes.push({ text: `The file fails, because of ${listed(failing, 4)}.`, tone: 'muted' });
  return { badge, notes };
}
