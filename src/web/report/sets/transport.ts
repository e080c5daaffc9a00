import { fill, h } from '../dom.js';
import { type Dial, describeMix, type Scene } from './scene.js';

interface Slider {
  dial: Dial;
  input: HTMLInputElement;
  output: HTMLElement;
}

/** The play button and sliders of a scene. It stops playing once it is out of sight. */
export class Transport {
  readonly element = h('div', { class: 'transport' });
  readonly #draw: () => void;
  readonly #button = h(
    'button',
    { type: 'button', id: 'play-set', onclick: () => this.#setPlaying(!this.#request) },
    'Play',
  );
  readonly #weights = h('span', { class: 'muted weights' });
  /** The labels of the dials that the user has moved, or that have run. */
  readonly #moved = new Set<string>();
  #sliders: Slider[] = [];
  #scene?: Scene;
  #key?: string;
  /** Of the next animation frame; 0 while paused. */
  #request = 0;

  constructor(draw: () => void) {
    this.#draw = draw;
  }

  /** A scene with the last one's key is another export of it, and its dials stay where they were put. */
  show(scene: Scene, key: string): void {
    if (key !== this.#key) this.#moved.clear();
    for (const dial of scene.dials.filter(({ label }) => this.#moved.has(label)))
      dial.value = this.#scene?.dials.find(({ label }) => label === dial.label)?.value ?? dial.value;
    [this.#scene, this.#key] = [scene, key];
    this.#sliders = scene.dials.map((dial) => this.#createSlider(dial));
    const rows = this.#sliders.map(({ dial, input, output }) =>
      h('label', {}, h('span', {}, dial.label), input, output),
    );
    fill(this.element, h('div', {}, this.#button, this.#weights), rows);
    this.element.hidden = false;
    this.#refresh();
  }

  hide(): void {
    this.element.hidden = true;
  }

  #createSlider(dial: Dial): Slider {
    const oninput = (): void => {
      dial.value = input.valueAsNumber;
      this.#moved.add(dial.label);
      if (dial === this.#scene?.dials[0]) this.#setPlaying(false);
      this.#refresh();
    };
    const input = h('input', { type: 'range', step: 'any', 'data-key': dial.label, oninput });
    return { dial, input, output: h('span', { class: 'value' }) };
  }

  #refresh(): void {
    if (!this.#scene) return;
    this.#weights.textContent = describeMix(this.#scene);
    for (const { dial, input, output } of this.#sliders) {
      Object.assign(input, { min: dial.min, max: dial.max, valueAsNumber: dial.value });
      output.textContent = `${dial.value.toFixed(2)}${dial.unit ?? ''}`;
    }
    this.#draw();
  }

  #setPlaying(plays: boolean): void {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#button.textContent = plays ? 'Pause' : 'Play';
    let before = performance.now();
    const tick = (): void => {
      const now = performance.now();
      this.#advance(Math.min(now - before, 100) / 1000);
      before = now;
      if (this.#button.checkVisibility()) this.#request = requestAnimationFrame(tick);
      else this.#setPlaying(false);
    };
    if (plays) tick();
  }

  #advance(seconds: number): void {
    if (!this.#scene) return;
    const [time] = this.#scene.dials;
    time.value = time.min + ((time.value - time.min + seconds * this.#scene.rate()) % (time.max - time.min || 1));
    this.#moved.add(time.label);
    this.#refresh();
  }
}
