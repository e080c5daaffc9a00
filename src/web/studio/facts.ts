import { messageOf } from '../../core/base/errors.js';
import { type FactValue, overrideFor, settingsOfFact } from '../../core/commands/studio/declaration.js';
import type { ClipReport } from '../../core/gate/report.js';
import { type Child, h } from '../report/dom.js';
import type { Entry } from '../report/entries.js';
import { inferenceTable } from '../report/findings.js';
import type { Source } from '../report/source.js';

type Fact = ClipReport['inferences'][string];

/** A fact with more values than this is offered as it was found. */
const MOST_CHOICES = 7;
const UNITS: Record<string, string | undefined> = { speed: 'm/s', floor: 'm', size: 'm', unit: 'm' };

/** The profile of a clip and its file. In the studio, a click on a value declares it. */
export function factTable({ declaring, place }: Source, { file, clip, index }: Entry): Child {
  const facts = { ...clip.inferences, ...file.inferences };
  if (!declaring) return inferenceTable(facts);
  const invitation = `A click declares a value in ${place?.config.split('/').at(-1)}, and can be undone.`;
  const said = h('p', { class: 'muted', id: 'fact-change', role: 'status' }, invitation);

  /** `value` is asked for at each use, since a number can be typed. It is undefined while that is no number. */
  const declarer = (fact: Fact, label: string, value: () => FactValue | undefined, isCurrent: boolean): HTMLElement => {
    const { setting } = fact;
    const isOfClip = Object.values(clip.inferences).includes(fact);
    const foretell = (): void => {
      const settings = settingsOfFact(setting, value() ?? fact.value, place);
      const override = overrideFor(file.path, isOfClip ? clip.name : undefined, settings, place);
      said.replaceChildren('Declares ', h('code', {}, JSON.stringify(override, null, 1).replace(/\n */g, ' ')));
    };
    const onclick = async (): Promise<void> => {
      const chosen = value();
      if (chosen === undefined || (fact.source === 'declared' && chosen === fact.value)) return;
      button.ariaBusy = 'true';
      await declaring
        .declare({ path: file.path, clip: index, setting, value: chosen })
        .catch((error) => said.replaceChildren(h('span', { class: 'refused' }, messageOf(error))));
      button.ariaBusy = 'false';
    };
    const attributes = { type: 'button', 'data-key': `${setting} ${label}`, 'aria-pressed': String(isCurrent) };
    const button = h('button', { ...attributes, onclick, onfocus: foretell, onmouseenter: foretell }, label);
    return button;
  };

  const valueCell = (fact: Fact, shown: string): Child => {
    const { setting, value } = fact;
    const choices = declaring.choices[setting];
    if (typeof value === 'number') {
      const input = h('input', { type: 'number', step: 'any', required: true, value: shown, 'aria-label': setting });
      const button = declarer(fact, 'Declare', () => (input.value === '' ? undefined : input.valueAsNumber), false);
      input.addEventListener('keydown', ({ key }) => key === 'Enter' && button.click());
      return h('div', { class: 'values' }, input, UNITS[setting], button);
    }
    // A rig map is reported by its title. A skeleton that none fits has nothing to declare.
    const found = choices ? choices.find((own) => own === shown.toLowerCase()) : value;
    if (found === undefined) return shown;
    const buttons =
      choices && choices.length <= MOST_CHOICES
        ? choices.map((own) => declarer(fact, own, () => own, own === found))
        : declarer(fact, shown, () => found, true);
    return h('div', { class: 'values' }, buttons);
  };
  return h('div', { id: 'facts' }, said, inferenceTable(facts, valueCell));
}
