import { type Entry, linkTo } from './data.js';
import { h } from './dom.js';
import type { Playhead } from './playhead.js';

/** A scrubber, with a lane for each finding and for each foot's contacts. */
export function createTimeline(entry: Entry, playhead: Playhead): HTMLElement {
  const { frames, findings, contacts } = entry.clip;
  const last = Math.max(frames - 1, 1);
  const at = (frame: number): string => `${(100 * Math.min(Math.max(frame / last, 0), 1)).toFixed(3)}%`;
  const span = ([from, to]: [number, number], tone: string): HTMLElement =>
    h('span', { class: `span ${tone}`, style: `left:${at(from - 0.5)};right:calc(100% - ${at(to + 0.5)})` });
  const lane = (label: string, ...content: HTMLElement[]): HTMLElement =>
    h(
      'div',
      { class: 'lane' },
      h('span', { class: 'muted', title: label }, label),
      h('div', { class: 'track' }, content),
    );

  const scrubber = h('input', {
    type: 'range',
    id: 'scrub',
    min: 0,
    max: frames - 1,
    step: 1,
    'aria-label': 'Frame',
    oninput: () => playhead.seek(scrubber.valueAsNumber),
  });
  const findingLanes = findings.flatMap((finding) => {
    const { rule, frame, ranges = [], severity } = finding;
    if (frame === undefined) return [];
    const pin = h('a', {
      class: `pin ${severity}`,
      href: linkTo(entry, finding),
      style: `left:${at(frame)}`,
      'aria-label': `${rule} at frame ${frame}`,
    });
    return lane(rule, ...ranges.map((range) => span(range, severity)), pin);
  });
  const footLanes = contacts.map(({ joint, ranges }) =>
    lane(joint, ...ranges.slice(0, 2000).map((range) => span(range, 'contact'))),
  );
  const timeline = h(
    'div',
    { class: 'timeline' },
    h('div', { class: 'lane' }, h('span', { class: 'muted' }, 'frame'), scrubber),
    findingLanes,
    footLanes,
  );
  playhead.follow(() => {
    scrubber.valueAsNumber = playhead.frame;
    timeline.style.setProperty('--playhead', at(playhead.frame));
  });
  return timeline;
}
