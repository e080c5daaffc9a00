import { describeOmission } from '../../core/account/omission.js';
import { amount, count, length, listed, rounded } from '../../core/base/text.js';
import type { RepairOutcome } from '../../core/commands/fix/result.js';
import { endingsFor } from '../../core/commands/studio/repair-job.js';
import { judgedIn } from '../../core/gate/occurrences.js';
import type { ClipReport, FileReport, Finding } from '../../core/gate/report.js';
import { causesIn } from '../../reporters/causes.js';
import type { RepairPreview } from '../../reporters/studio-state.js';
import { whyDropped } from '../../reporters/why-dropped.js';
import { badge, type Child, h } from '../report/dom.js';
import type { Source } from '../report/source.js';
import { editView } from './edit-view.js';
import {
  changesAnything,
  closeRepair,
  isFixable,
  type OpenRepair,
  repairAllButton,
  repairOf,
  saveRepair,
  startRepair,
} from './repairs.js';

function measured(finding: Finding | undefined): string {
  if (!finding) return 'none';
  return finding.value === undefined ? 'found' : amount({ value: finding.value, unit: finding.unit });
}

function outcomeText({ repair, before, after, speeds, moved, droppedFor, sideEffects }: RepairOutcome): string {
  if (droppedFor) return `The ${repair} repair was dropped, since ${whyDropped(droppedFor)}.`;
  return [
    ...(before ? [`${before.rule}: ${measured(before)} → ${measured(after)}`] : []),
    ...(speeds ? [`planted feet slide at ${rounded(speeds.before)} → ${rounded(speeds.after)} m/s`] : []),
    moved < 5e-6 ? 'no joint moves' : `joints move by at most ${length(moved)}`,
    ...sideEffects.map(({ rule, message }) => `in exchange, ${rule} warns: ${message}`),
  ].join('; ');
}

function list(lines: Child[]): Child {
  return (
    lines.length > 0 &&
    h(
      'ul',
      {},
      lines.map((line) => h('li', {}, line)),
    )
  );
}

const fold = (key: string, summary: string, content: Child, open = false): HTMLElement =>
  h('details', { 'data-key': key, open }, h('summary', {}, summary), content);

/** What was done to the clip that is open, or to the take that it is cut from, and then to the others. */
function outcomes({ clips, meshes }: RepairPreview, clip?: ClipReport): Child {
  const own = clips.find(({ name }) => name === clip?.name) ?? clips.find(({ name }) => name === clip?.cutFrom?.take);
  const others = clips.filter((other) => other !== own && other.outcomes.length > 0);
  const lines = others.flatMap(({ name, outcomes: all }) =>
    all.map((one) => [h('b', {}, name), ` ${outcomeText(one)}`]),
  );
  const here = [...meshes, ...(own?.outcomes ?? [])].map(outcomeText);
  return [
    list(clip && here.length === 0 && others.length > 0 ? ['This clip is left as it is.'] : here),
    others.length > 0 && fold('other-repairs', `What it does to ${count(others.length, 'other clip')}`, list(lines)),
  ];
}

/** The verdict is the whole file's, so what still blocks is named wherever it is. */
function remains({ report, sets }: RepairPreview): { blocking: string[]; isRepairable: boolean } {
  const causes = causesIn(judgedIn({ files: [report], sets }));
  const blocking = causes
    .filter(({ finding }) => finding.severity === 'error')
    .map(({ finding, clip }) => (clip ? `${finding.rule} in ${clip.name}` : finding.rule));
  return { blocking, isRepairable: causes.some(({ finding }) => isFixable(finding)) };
}

function losses({ leftOut, exported }: RepairPreview): Child {
  const lines = [...leftOut.map((omission) => `It has ${describeOmission(omission)}`), ...(exported?.warnings ?? [])];
  return lines.length > 0 && h('div', { class: 'notice' }, 'The new file does not keep everything:', list(lines));
}

function formatChoice(source: Source, file: FileReport, { job }: OpenRepair): HTMLElement {
  const onchange = (): Promise<void> => startRepair(source, { ...job, ending: select.value });
  const select = h(
    'select',
    { id: 'repair-format', 'aria-label': 'Format', onchange },
    endingsFor(file).map((value) =>
      h('option', { value, selected: value === job.ending }, value.slice(1).toUpperCase()),
    ),
  );
  return select;
}

function content(source: Source, file: FileReport, repair: OpenRepair, clip?: ClipReport): Child {
  const { job, preview, isBusy, remark, error, saved } = repair;
  const isChanged = preview !== undefined && changesAnything(preview);
  const { blocking = [], isRepairable = false } = preview ? remains(preview) : {};
  const verdict = blocking.length > 0 ? 'fail' : 'pass';
  const title = isBusy
    ? 'Repairing…'
    : !preview
      ? 'The repair failed'
      : isChanged
        ? 'Preview of the repair'
        : 'Nothing was repaired';
  const save = {
    type: 'button',
    id: 'save-repair',
    class: 'primary',
    'aria-disabled': String(isBusy || saved !== undefined),
    onclick: () => saveRepair(source, repair),
  };
  return [
    h('p', { class: 'heading' }, h('b', {}, title), isChanged && !isBusy && badge(verdict, `file would ${verdict}`)),
    remark && h('p', { class: 'muted' }, remark),
    preview && outcomes(preview, clip),
    preview && !isChanged && h('p', {}, 'No repair helps here. Mend it at the source.'),
    isChanged && blocking.length > 0 && h('p', { class: 'remains' }, `Still blocked by ${listed(blocking, 4)}.`),
    isChanged && losses(preview),
    isChanged &&
      preview.edits.length > 0 &&
      fold('carried', 'Saving also gives the copy what is declared for this file', preview.edits.map(editView), true),
    h(
      'div',
      { class: 'actions' },
      isChanged && h('button', save, `Save as ${preview.report.path.split('/').at(-1)}`),
      (isChanged || error) && formatChoice(source, file, repair),
      job.rule !== undefined && isRepairable && !isBusy && repairAllButton(source, file),
      h('button', { type: 'button', id: 'discard-repair', onclick: closeRepair }, isBusy ? 'Cancel' : 'Close'),
    ),
    error && h('p', { class: 'notice error', role: 'alert' }, error),
    h('p', { id: 'saved', role: 'status' }, saved),
  ];
}

/** What the open repair does to a file, as seen from one of its clips. Undefined if that file has none. */
export function repairPanel(source: Source, file: FileReport, clip?: ClipReport): HTMLElement | undefined {
  const repair = repairOf(source, file);
  if (!repair) return undefined;
  if (repair.overtakenBy)
    return h(
      'p',
      { class: 'notice', id: 'overtaken' },
      'The repair was closed, since the file or its settings have changed.',
    );
  return h(
    'section',
    { class: 'news repair', id: 'repair', tabindex: -1, 'aria-label': 'The repair' },
    content(source, file, repair, clip),
  );
}

/** For a file in the list. One with no clip to open shows its repair there. */
export function fileRepair(source: Source, file: FileReport): Child {
  const button = repairAllButton(source, file, true);
  return [
    button && h('div', { class: 'actions file-repair' }, button),
    file.clips.length === 0 && repairPanel(source, file),
  ];
}
