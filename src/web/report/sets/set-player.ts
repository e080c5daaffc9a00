import { messageOf } from '../../../core/base/errors.js';
import type { SetReport } from '../../../core/gate/report.js';
import { type SetReview, setBlockId } from '../../../core/pictures/set-review-data.js';
import { fill, h } from '../dom.js';
import type { SetEntry } from '../entries.js';
import { keepingState } from '../keep-state.js';
import { Models } from '../models.js';
import { type Blocks, readJson } from '../source.js';
import { fadeScene, type Scene, stateScene } from './scene.js';
import { Stage } from './stage.js';
import { nameOf, type Part } from './status.js';
import { Transport } from './transport.js';

function sceneOf(set: SetReport, review: SetReview, { kind, index }: Part): Scene | null {
  const [state, fade] = [review.states[index], review.transitions[index]];
  return kind === 'state' ? state && stateScene(state) : fade && fadeScene(fade, set.transitions[index].exit === 'any');
}

/** Plays one state or transition at a time, in whichever set's row asked last. It outlasts a change of the report. */
export class SetPlayer {
  readonly #element = h('div', { class: 'set-player' });
  readonly #screen = h('div', { class: 'screen' });
  readonly #models = new Models();
  readonly #transport = new Transport(() => this.#stage?.draw());
  #stage?: Stage;
  /** Counts the calls of `play`, so that one which was overtaken can tell. */
  #turn = 0;

  constructor() {
    fill(this.#element, this.#screen, this.#transport.element);
    this.#explain('Loading…');
  }

  async play(blocks: Blocks, { set, key }: SetEntry, part: Part, place: HTMLElement): Promise<void> {
    const turn = ++this.#turn;
    if (!place.contains(this.#element)) place.prepend(this.#element);
    try {
      const review = await readJson<SetReview>(blocks, setBlockId(set));
      const posed = await this.#models.load(blocks, review?.model);
      if (turn !== this.#turn) return;
      if (!review || !posed) return this.#explain(blocks.omitted[0] ?? 'This set has no clip that can be played.');
      const scene = sceneOf(set, review, part);
      if (!scene) return this.#explain(`${nameOf(set, part)} cannot be played.`);
      this.#models.keepOnly([review.model]);
      this.#stage ??= new Stage();
      if (!this.#screen.contains(this.#stage.canvas)) fill(this.#screen, this.#stage.canvas);
      this.#stage.show({ key, review, posed, scene });
      keepingState(this.#element, () => this.#transport.show(scene, `${key} ${nameOf(set, part)}`));
    } catch (error) {
      if (turn === this.#turn) this.#explain(`This cannot be played here: ${messageOf(error)}`);
    }
  }

  #explain(reason: string): void {
    fill(this.#screen, h('p', { class: 'muted' }, reason));
    this.#transport.hide();
  }
}
