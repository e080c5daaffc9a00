import type { FileReport, Finding } from '../../core/gate/report.js';
import { intendedConfig } from '../../reporters/intended.js';
import { h } from './dom.js';
import type { Source } from './source.js';

/** Only a rule's own errors and warnings can be declared away. No setting excuses a key that is not a number. */
function canBeIntended({ rule, code, severity }: Finding, { report }: Source): boolean {
  return severity !== 'info' && code !== 'broken-key' && report.rules.some(({ id }) => id === rule);
}

/** A button that copies the config which declares a finding intended, and the place where it then shows it. */
export function intendedAction(source: Source, finding: Finding, file: FileReport, clip?: string): HTMLElement[] {
  if (!canBeIntended(finding, source)) return [];
  const shown = h('div', { class: 'snippet', role: 'status' });
  const onclick = async (): Promise<void> => {
    const text = intendedConfig(finding, file.path, clip, source.place);
    const code = h('pre', {}, text);
    // A page that is served over plain HTTP has no clipboard.
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    const advice = `${isCopied ? 'Copied. Add it' : 'Copy this, and add it'} to ${source.place?.config ?? 'motionqc.config.json'}:`;
    shown.replaceChildren(h('p', { class: 'muted' }, advice), code);
    if (!isCopied) getSelection()?.selectAllChildren(code);
  };
  const key = `intended ${file.path} ${clip} ${finding.rule} ${finding.code}`;
  return [
    h('button', { type: 'button', class: 'intended', 'data-key': key, onclick }, 'It is intended: copy config'),
    shown,
  ];
}
