import { describeOmission } from '../../core/account/omission.js';
import { messageOf } from '../../core/base/errors.js';
import { amount, count, length, rounded } from '../../core/base/text.js';
import type { RepairOutcome } from '../../core/commands/fix/result.js';
import type { Finding } from '../../core/gate/report.js';
import type { RepairPreview } from '../../reporters/studio-state.js';
import { whyDropped } from '../../reporters/why-dropped.js';
import { badge, h } from './dom.js';
import type { Repairs } from './source.js';

/** Sliding feet are not marked fixable, since `fix` pins them only on request. Here the animator asks. */
export function hasRepair({ rule, code, fixable }: Finding): boolean {
  return fixable === true || (rule === 'foot-slide' && code === undefined);
}

const applied = ({ outcomes }: { outcomes: RepairOutcome[] }): boolean =>
  outcomes.some(({ droppedFor }) => !droppedFor);

export function changesAnything({ clips, meshes }: RepairPreview): boolean {
  return [...clips, { outcomes: meshes }].some(applied);
}

function measured(finding: Finding | undefined): string {
  if (!finding) return 'none';
  return finding.value === undefined ? 'found' : amount({ value: finding.value, unit: finding.unit });
}

function outcomeLines({ repair, before, after, speeds, moved, droppedFor, sideEffects }: RepairOutcome): string[] {
  if (droppedFor) return [`The ${repair} repair was dropped, since ${whyDropped(droppedFor)}.`];
  return [
    ...(before ? [`${before.rule}: ${measured(before)} → ${measured(after)}`] : []),
    ...(speeds ? [`Planted feet slide at ${rounded(speeds.before)} → ${rounded(speeds.after)} m/s`] : []),
    `Joints move by at most ${moved < 5e-6 ? '0 mm' : length(moved)}`,
    ...sideEffects.map(({ rule, message }) => `In exchange, ${rule} warns: ${message}`),
  ];
}

/** What a repair did to the clip at `index`, with the buttons that save and discard it. */
export function repairPanel(preview: RepairPreview, index: number, repairs: Repairs, discard: () => void): HTMLElement {
  const { clips, meshes, leftOut, report } = preview;
  const others = clips.filter((clip, at) => at !== index && applied(clip)).length;
  const lines = [
    ...[...meshes, ...clips[index].outcomes].flatMap(outcomeLines),
    ...(others > 0 ? [`It also changes ${count(others, 'other clip')} of the file`] : []),
    ...leftOut.map((omission) => `The new file has ${describeOmission(omission)}`),
  ];
  const isChanged = changesAnything(preview);
  const said = h('p', { id: 'saved', role: 'status' });
  const save = async (): Promise<void> => {
    if (saveButton.ariaDisabled === 'true') return;
    saveButton.ariaDisabled = 'true';
    said.textContent = await repairs.save(preview).catch((error) => {
      saveButton.ariaDisabled = 'false';
      return messageOf(error);
    });
  };
  const saveButton = h(
    'button',
    { type: 'button', id: 'save-repair', class: 'primary', onclick: save },
    'Save as a new file',
  );
  const { verdict } = report.clips[index];
  return h(
    'section',
    { class: 'news repair', id: 'repair', tabindex: -1, 'aria-label': 'The repair' },
    h(
      'p',
      { class: 'heading' },
      h('b', {}, isChanged ? 'Preview of the repair' : 'Nothing was repaired'),
      isChanged && badge(verdict, `clip would ${verdict}`),
    ),
    lines.length > 0
      ? h(
          'ul',
          {},
          lines.map((text) => h('li', {}, text)),
        )
      : h('p', {}, 'The repair did not help. Mend it at the source.'),
    h(
      'div',
      { class: 'actions' },
      isChanged && saveButton,
      h('button', { type: 'button', id: 'discard-repair', onclick: discard }, 'Close'),
    ),
    said,
  );
}
