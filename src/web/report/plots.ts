import UPlot from 'uplot';
import type { Plot } from '../../core/pictures/review-data.js';
import { h } from './dom.js';
import type { Playhead } from './playhead.js';

const COLOURS = ['#2f7de1', '#e07b12', '#2da44e', '#a35bd6'];
const HEIGHT = 120;

const cssColour = (name: string) => (): string => getComputedStyle(document.documentElement).getPropertyValue(name);

/** A series with its limit as a dashed line. It shows the playhead, and a click moves it. */
export function createPlot(
  { title, unit, frames, lines, limit }: Plot,
  playhead: Playhead,
): { element: HTMLElement; destroy(): void } {
  const reading = h('span', { class: 'muted' });
  const element = h('figure', { class: 'plot' }, h('figcaption', {}, h('b', {}, title), reading));
  const axis = {
    stroke: cssColour('--muted'),
    grid: { stroke: cssColour('--line'), width: 1 },
    ticks: { show: false },
    font: '11px system-ui, sans-serif',
  };
  const chart = new UPlot(
    {
      width: 300,
      height: HEIGHT,
      legend: { show: false },
      cursor: { drag: { x: false, y: false }, y: false, points: { show: false } },
      scales: { x: { time: false } },
      axes: [
        { ...axis, size: 22, incrs: [1, 2, 5, 10, 20, 50, 100, 500, 1000, 5000, 10_000, 100_000] },
        { ...axis, size: 52, space: 20 },
      ],
      series: [
        {},
        ...lines.map((_, at) => ({
          stroke: COLOURS[at % COLOURS.length],
          width: 1.5,
          points: { show: frames.length < 3 },
        })),
        { stroke: cssColour('--error'), dash: [5, 4], points: { show: false } },
      ],
    },
    [frames, ...lines.map(({ values }) => values), frames.map(() => limit ?? null)],
    element,
  );
  const cursor = h('div', { class: 'cursor' });
  chart.over.append(cursor);
  const scrub = (event: PointerEvent): void => {
    if (event.buttons === 1)
      playhead.seek(chart.posToVal(event.clientX - chart.over.getBoundingClientRect().left, 'x'));
  };
  chart.over.addEventListener('pointerdown', scrub);
  chart.over.addEventListener('pointermove', scrub);

  const brief = (value: number | null | undefined): string =>
    typeof value === 'number' ? String(Number(value.toFixed(3))) : '–';
  playhead.follow(() => {
    const nearest = frames.findLastIndex((frame) => frame <= playhead.frame);
    cursor.style.left = `${(100 * playhead.frame) / (frames.at(-1) || 1)}%`;
    reading.textContent = `${lines.map(({ values }) => brief(values[nearest])).join(' / ')} ${unit}${limit === undefined ? '' : ` · limit ${brief(limit)}`}`;
  });
  const resizing = new ResizeObserver(() =>
    requestAnimationFrame(
      () => element.clientWidth > 0 && chart.setSize({ width: element.clientWidth, height: HEIGHT }),
    ),
  );
  resizing.observe(element);
  return {
    element,
    destroy() {
      resizing.disconnect();
      chart.destroy();
    },
  };
}
