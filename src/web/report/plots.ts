import UPlot from 'uplot';
import { sourceFrameOf } from '../../core/base/shown-frame.js';
import { amount } from '../../core/base/text.js';
import type { Plot } from '../../core/pictures/review-data.js';
import { h } from './dom.js';
import type { Playhead } from './playhead.js';

const COLOURS = ['#2f7de1', '#e07b12', '#2da44e', '#a35bd6'];
const HEIGHT = 120;

const cssColour = (name: string) => (): string => getComputedStyle(document.documentElement).getPropertyValue(name);

/** As a finding words it. */
function limitText(limit: number, unit: string): string {
  return `limit ${amount({ value: Math.abs(limit), unit })}${limit < 0 ? ' under' : ''}`;
}

/** A series with its limit as a dashed line. It shows the playhead, and a click moves it. */
export function createPlot(
  { title, rule, unit, frames, lines, limit }: Plot,
  playhead: Playhead,
): { element: HTMLElement; destroy(): void } {
  const stated = (value: number | null | undefined): string =>
    typeof value !== 'number' ? '–' : Math.abs(value) < 5e-5 ? '0' : amount({ value, unit });
  const readings = lines.map((_, at) =>
    h('span', { class: 'reading', style: `--line-colour:${COLOURS[at % COLOURS.length]}` }),
  );
  const caption = h(
    'span',
    { class: 'muted' },
    readings,
    limit !== undefined && h('span', { class: 'limit' }, limitText(limit, unit)),
  );
  const element = h('figure', { class: 'plot', 'data-rule': rule }, h('figcaption', {}, h('b', {}, title), caption));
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
        {
          ...axis,
          size: 22,
          incrs: [1, 2, 5, 10, 20, 50, 100, 500, 1000, 5000, 10_000, 100_000],
          values: (_, ticks) => ticks.map((frame) => sourceFrameOf(frame, playhead.clip.numbering)),
        },
        { ...axis, size: 64, space: 20, values: (_, ticks) => ticks.map(stated) },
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

  const unfollow = playhead.follow(() => {
    const nearest = frames.findLastIndex((frame) => frame <= playhead.frame);
    cursor.style.left = `${(100 * playhead.frame) / (frames.at(-1) || 1)}%`;
    for (const [at, { label, values }] of lines.entries())
      readings[at].textContent = `${lines.length > 1 ? `${label} ` : ''}${stated(values[nearest])}`;
  });
  const repaint = (): void => chart.redraw();
  addEventListener('themechange', repaint);
  const resizing = new ResizeObserver(() =>
    requestAnimationFrame(
      () => element.clientWidth > 0 && chart.setSize({ width: element.clientWidth, height: HEIGHT }),
    ),
  );
  resizing.observe(element);
  return {
    element,
    destroy() {
      unfollow();
      removeEventListener('themechange', repaint);
      resizing.disconnect();
      chart.destroy();
    },
  };
}
