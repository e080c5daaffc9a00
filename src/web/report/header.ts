import { badge, fill, h } from './dom.js';
import { themeButton } from './theme.js';

export interface Headline {
  badge?: { text: string; tone: string };
  title: string;
  note?: string;
}

/** Puts a page's own `tools` in its header, and returns what sets the rest. */
export function createHeader(...tools: HTMLElement[]): (headline: Headline) => void {
  const words = h('div', { class: 'headline', role: 'status' });
  document.getElementById('verdict')?.replaceChildren(words, h('div', { class: 'tools' }, tools, themeButton()));
  let shown = '';
  return (headline) => {
    // A screen reader would announce the same verdict again.
    if (shown === JSON.stringify(headline)) return;
    shown = JSON.stringify(headline);
    const { badge: verdict, title, note } = headline;
    fill(
      words,
      verdict && badge(verdict.tone, verdict.text),
      h('div', {}, h('h1', {}, title), note && h('span', { class: 'muted' }, note)),
    );
    document.title = verdict ? `${verdict.text} · motionqc` : 'motionqc';
  };
}
