import { canBeIntended, factBehind, overrideFor, type Way } from '../../core/commands/studio/declaration.js';
import type { FileReport, Finding } from '../../core/gate/report.js';
import { h } from '../report/dom.js';
import type { Declaring, Source } from '../report/source.js';
import { declaringForm } from './declaring-form.js';
import { versionOf } from './repairs.js';

/** The overrides that have been copied from this page. Each copy holds them all, so that it can replace the one before. */
const copied = new Set<string>();

/** For a page that cannot write. */
function copyButton(
  source: Source,
  finding: Finding,
  path: string,
  clip: string | undefined,
  key: string,
): HTMLElement[] {
  const shown = h('div', { class: 'snippet', role: 'status' });
  const onclick = async (): Promise<void> => {
    const settings = (clip !== undefined && factBehind(finding)?.settings) || { rules: { [finding.rule]: 'info' } };
    copied.add(JSON.stringify(overrideFor(path, clip, settings, source.place)));
    const text = JSON.stringify({ overrides: [...copied].map((override) => JSON.parse(override)) }, null, 2);
    const code = h('pre', {}, text);
    // A page that is served over plain HTTP has no clipboard.
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    const what = copied.size > 1 ? `all ${copied.size} overrides so far` : 'the override';
    const advice = `${isCopied ? 'Copied. Add' : 'Copy this, and add'} ${what} to ${source.place?.config ?? 'motionqc.config.json'}, or let "motionqc studio" write it:`;
    for (const earlier of document.querySelectorAll('.snippet')) earlier.replaceChildren();
    shown.replaceChildren(h('p', { class: 'muted' }, advice), code);
    if (!isCopied) getSelection()?.selectAllChildren(code);
  };
  return [
    h('button', { type: 'button', class: 'intended', 'data-key': key, onclick }, 'It is intended: copy config'),
    shown,
  ];
}

/** The first is chosen at the start. A fact that is sure is seldom the one at fault, so it is not offered first. */
function waysFor(finding: Finding, isOfClip: boolean, { takesBaseline }: Declaring): [Way, string][] {
  const fact = isOfClip ? factBehind(finding) : undefined;
  const isUnsure = finding.waived?.id === 'unsure';
  const ways: [Way, string | false | undefined][] = [
    ['fact', isUnsure && fact?.meaning],
    ['baseline', takesBaseline && 'Accept it as it is now. It comes back if it gets worse.'],
    ['fact', !isUnsure && fact?.meaning],
    ['rule', `Make ${finding.rule} a note in this ${isOfClip ? 'clip' : 'file'}, however large it gets.`],
  ];
  return ways.flatMap(([way, meaning]) => (meaning ? [[way, meaning]] : []));
}

/** What declares a finding intended: one of the clip at `clip`, or of the file. */
export function intendedAction(source: Source, finding: Finding, file: FileReport, clip?: number): HTMLElement[] {
  const { declaring, report } = source;
  const { path } = file;
  if (!canBeIntended(finding, report.rules)) return [];
  const owner = clip === undefined ? undefined : file.clips[clip];
  const at = (owner ?? file).findings.indexOf(finding);
  const key = `intended ${path} ${clip} ${at}`;
  const version = versionOf(source, path);
  // No override excuses what a change did. Its hint spells out the entry that does.
  if (finding.accept) {
    const meaning = 'Let "check --against" allow this one change.';
    return declaring
      ? declaringForm(declaring, [{ meaning, declaration: { path, accept: finding.accept } }], finding.accept, version)
      : [];
  }
  if (!declaring) return copyButton(source, finding, path, owner?.name, key);
  const choices = waysFor(finding, owner !== undefined, declaring).map(([way, meaning]) => ({
    meaning,
    declaration: { path, clip, finding: at, way },
  }));
  return declaringForm(declaring, choices, key, version);
}
