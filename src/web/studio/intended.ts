import { messageOf } from '../../core/base/errors.js';
import {
  canBeIntended,
  type Declaration,
  factBehind,
  overrideFor,
  type Way,
} from '../../core/commands/studio/declaration.js';
import type { FileReport, Finding } from '../../core/gate/report.js';
import { type Child, fill, h } from '../report/dom.js';
import type { Declaring, Source } from '../report/source.js';
import { editView } from './edit-view.js';

interface Choice {
  meaning: string;
  declaration: Declaration;
}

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

/** A button that opens the ways to declare something, and the change that the chosen one makes, which can then be written. */
function writeButton(declaring: Declaring, choices: Choice[], key: string): HTMLElement[] {
  const change = h('div', { role: 'status' });
  const failure = (error: unknown): Child => h('p', { class: 'notice error' }, messageOf(error));
  const toggle = (isOpen: boolean): void => {
    form.hidden = !isOpen;
    button.ariaExpanded = String(isOpen);
    if (isOpen) propose(chosen);
    else button.focus();
  };
  const cancel = h('button', { type: 'button', onclick: () => toggle(false) }, 'Cancel');
  let [chosen] = choices;

  const propose = async (choice: Choice): Promise<void> => {
    chosen = choice;
    change.ariaBusy = 'true';
    const offer = await declaring.propose(choice.declaration).then(({ id, edits }): Child => {
      const onclick = (): void => {
        if (write.ariaDisabled === 'true') return;
        write.ariaDisabled = 'true';
        declaring.declare(choice.declaration, id).catch((error) => fill(change, failure(error), cancel));
      };
      const write = h('button', { type: 'button', class: 'primary write', onclick }, 'Write it');
      return [edits.map(editView), h('div', { class: 'buttons' }, write, cancel)];
    }, failure);
    if (chosen !== choice) return;
    change.ariaBusy = 'false';
    fill(change, offer);
  };
  const option = (choice: Choice): HTMLElement => {
    const way = 'way' in choice.declaration && choice.declaration.way;
    const radio = { type: 'radio', name: key, value: way, checked: choice === chosen, onchange: () => propose(choice) };
    return h('label', {}, choices.length > 1 && h('input', radio), choice.meaning);
  };
  const form = h(
    'form',
    { class: 'declaring', hidden: true, 'aria-label': 'How it is intended' },
    choices.map(option),
    change,
  );
  const button = h(
    'button',
    {
      type: 'button',
      class: 'intended',
      'data-key': key,
      'aria-expanded': 'false',
      onclick: () => toggle(form.hidden === true),
    },
    'It is intended…',
  );
  return [button, form];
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
  // No override excuses what a change did. Its hint spells out the entry that does.
  if (finding.accept) {
    const meaning = 'Let "check --against" allow this one change.';
    return declaring
      ? writeButton(declaring, [{ meaning, declaration: { path, accept: finding.accept } }], finding.accept)
      : [];
  }
  if (!declaring) return copyButton(source, finding, path, owner?.name, key);
  const choices = waysFor(finding, owner !== undefined, declaring).map(([way, meaning]) => ({
    meaning,
    declaration: { path, clip, finding: at, way },
  }));
  return writeButton(declaring, choices, key);
}
