import type { FrameRange } from '../../core/base/series.js';
import { sourceFrameOf } from '../../core/base/shown-frame.js';
import { h } from './dom.js';
import type { Playhead } from './playhead.js';

const MOST_SPANS = 2000;

export interface Lane {
  label: string;
  /** A severity, or "contact". */
  tone: string;
  ranges: FrameRange[];
  /** A frame that is a link. */
  pin?: { frame: number; href: string };
}

/** A scrubber over some lanes. */
export function createTimeline(lanes: Lane[], playhead: Playhead): { element: HTMLElement; destroy(): void } {
  const { frames } = playhead.clip;
  const last = Math.max(frames - 1, 1);
  const at = (frame: number): string => `${(100 * Math.min(Math.max(frame / last, 0), 1)).toFixed(3)}%`;
  const track = ({ label, tone, ranges, pin }: Lane): HTMLElement =>
    h(
      'div',
      { class: 'track' },
      ranges
        .slice(0, MOST_SPANS)
        .map(([from, to]) =>
          h('span', { class: `span ${tone}`, style: `left:${at(from - 0.5)};right:calc(100% - ${at(to + 0.5)})` }),
        ),
      // The keyboard reaches the same place from the list of findings.
      pin &&
        h('a', {
          class: `pin ${tone}`,
          href: pin.href,
          style: `left:${at(pin.frame)}`,
          tabindex: -1,
          'aria-label': `${label} at frame ${sourceFrameOf(pin.frame, playhead.clip.numbering)}`,
        }),
    );
  const row = (label: string, content: HTMLElement): HTMLElement =>
    h('div', { class: 'lane' }, h('span', { class: 'muted', title: label }, label), content);

  const scrubber = h('input', {
    type: 'range',
    id: 'scrub',
    min: 0,
    max: frames - 1,
    step: 1,
    'aria-label': 'Frame',
    oninput: () => playhead.seek(scrubber.valueAsNumber),
  });
  const element = h(
    'div',
    { class: 'timeline' },
    row('frame', scrubber),
    lanes.map((lane) => row(lane.label, track(lane))),
  );
  const destroy = playhead.follow(() => {
    scrubber.valueAsNumber = playhead.frame;
    element.style.setProperty('--playhead', at(playhead.frame));
  });
  return { element, destroy };
}
