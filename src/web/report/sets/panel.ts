import './sets.css';
import { messageOf } from '../../../core/base/errors.js';
import { count } from '../../../core/base/text.js';
import type { Report, SetReport } from '../../../core/judge/report.js';
import { type SetReview, setBlockId } from '../../../core/pictures/set-review-data.js';
import { badge, h } from '../dom.js';
import { fadeScene, type Scene, stateScene } from './scene.js';
import { createSetView, type Play } from './set-view.js';
import { Stage } from './stage.js';
import type { Part } from './status.js';
import { createTransport } from './transport.js';

/** Gives the content of an embedded block, unzipped. */
export type ReadBlock = (id: string | undefined) => Promise<Response | undefined>;

const MOST_UNKNOWN = 200;

function sceneOf(set: SetReport, review: SetReview, { kind, index }: Part): Scene | null {
  const [state, fade] = [review.states[index], review.transitions[index]];
  return kind === 'state' ? state && stateScene(state) : fade && fadeScene(fade, set.transitions[index].exit === 'any');
}

function unknownList(unknown: SetReport['unknown']): HTMLElement | false {
  const items = unknown
    .slice(0, MOST_UNKNOWN)
    .map(({ file, line, message }) => h('li', {}, h('code', {}, line ? `${file}:${line}` : file), ` ${message}`));
  return (
    unknown.length > 0 &&
    h(
      'details',
      { class: 'unknown' },
      h('summary', {}, `${count(unknown.length, 'thing')} in the project could not be read`),
      h('ul', {}, items),
    )
  );
}

function summaryOf({ name, verdict, source, states, transitions, findings }: SetReport): HTMLElement {
  const warnings = findings.filter(({ severity }) => severity === 'warning').length;
  const facts = [
    source,
    count(states.length, 'state'),
    count(transitions.length, 'transition'),
    warnings > 0 && count(warnings, 'warning'),
  ];
  return h(
    'summary',
    {},
    badge(verdict),
    h('b', {}, name),
    h('span', { class: 'muted' }, facts.filter(Boolean).join(' · ')),
  );
}

/** The report's state sets, failures first. One is open at a time, since they share a stage. */
export function setsPanel({ sets = [], unknown = [] }: Report, readBlock: ReadBlock): HTMLElement | undefined {
  if (sets.length + unknown.length === 0) return undefined;
  let stage: Stage | undefined;
  /** Loads take turns, so that the last choice is the one that stays. */
  let turn = Promise.resolve();

  const playerOf = (set: SetReport): Play => {
    const loading: Promise<SetReview | undefined> = readBlock(setBlockId(set)).then((block) => block?.json());
    const show = async (part: Part, place: HTMLElement): Promise<void> => {
      const review = await loading;
      const scene = review && sceneOf(set, review, part);
      if (!scene)
        return place.replaceChildren(
          h('p', { class: 'muted' }, review ? 'This cannot be played.' : 'This page holds no model of the set.'),
        );
      stage ??= new Stage();
      await stage.load(review, async () => {
        const model = await readBlock(review.model);
        if (!model) throw new Error('this page holds no model of the set');
        return model.arrayBuffer();
      });
      place.replaceChildren(
        stage.canvas,
        createTransport(scene, () => stage?.draw(scene)),
      );
    };
    return (part, place) => {
      turn = turn
        .then(() => show(part, place))
        .catch((error) =>
          place.replaceChildren(h('p', { class: 'muted' }, `It cannot be played: ${messageOf(error)}.`)),
        );
    };
  };

  const items = sets
    .toSorted((a, b) => Number(a.verdict === 'pass') - Number(b.verdict === 'pass'))
    .map((set, at) => {
      const body = h('div');
      const ontoggle = (): void =>
        body.replaceChildren(
          ...(details.open ? [h('div', {}, createSetView(set, playerOf(set)), unknownList(set.unknown))] : []),
        );
      const isOpen = at === 0 && (set.verdict === 'fail' || sets.length === 1);
      const details = h('details', { class: 'set', name: 'state-set', open: isOpen, ontoggle }, summaryOf(set), body);
      return details;
    });
  const redraw = (): void => stage?.draw();
  const ondispose = (): void => {
    removeEventListener('themechange', redraw);
    stage?.dispose();
  };
  addEventListener('themechange', redraw);
  return h(
    'section',
    { id: 'sets', ondispose },
    h('h2', {}, `State sets (${sets.length})`),
    items,
    unknownList(unknown),
  );
}
