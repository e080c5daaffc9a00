import { h } from '../dom.js';
import { describeMix, type Scene } from './scene.js';

/** The play button and sliders of a scene. It stops playing once it is out of the page or out of sight. */
export function createTransport(scene: Scene, draw: () => void): HTMLElement {
  const [time] = scene.dials;
  const weights = h('span', { class: 'muted weights' });
  const sliders = scene.dials.map((dial) => {
    const slide = (): void => {
      dial.value = input.valueAsNumber;
      if (dial === time) setPlaying(false);
      refresh();
    };
    const input = h('input', { type: 'range', step: 'any', oninput: slide });
    const output = h('span', { class: 'value' });
    return { dial, input, output, row: h('label', {}, h('span', {}, dial.label), input, output) };
  });
  const button = h('button', { type: 'button', onclick: () => setPlaying(request === undefined) }, 'Play');
  let request: number | undefined;

  function refresh(): void {
    weights.textContent = describeMix(scene);
    for (const { dial, input, output } of sliders) {
      Object.assign(input, { min: dial.min, max: dial.max, valueAsNumber: dial.value });
      output.textContent = `${dial.value.toFixed(2)}${dial.unit ?? ''}`;
    }
    draw();
  }

  function setPlaying(plays: boolean): void {
    cancelAnimationFrame(request ?? 0);
    request = undefined;
    button.textContent = plays ? 'Pause' : 'Play';
    let before = performance.now();
    const tick = (): void => {
      const now = performance.now();
      const step = (Math.min(now - before, 100) / 1000) * scene.rate();
      time.value = time.min + ((time.value - time.min + step) % (time.max - time.min || 1));
      before = now;
      refresh();
      if (button.checkVisibility()) request = requestAnimationFrame(tick);
      else setPlaying(false);
    };
    if (plays) tick();
  }

  refresh();
  return h(
    'div',
    { class: 'transport' },
    h('div', {}, button, weights),
    sliders.map(({ row }) => row),
  );
}
