import { listed } from '../../core/base/text.js';
import type { Activity } from '../../reporters/studio-state.js';
import { fill, h } from '../report/dom.js';

/** Says under the header what stands between the files and a verdict: a fault of the run, or a file half written. */
export function createBanner(): (activity: Activity) => void {
  const banner = h('div', { id: 'banner', role: 'alert' });
  document.getElementById('verdict')?.after(banner);
  let shown = '';
  return ({ problem, waiting }) => {
    if (shown === JSON.stringify([problem, waiting])) return;
    shown = JSON.stringify([problem, waiting]);
    fill(
      banner,
      problem &&
        h(
          'p',
          { class: 'notice error' },
          h('b', {}, problem.code),
          ` ${problem.message} `,
          h('span', { class: 'muted' }, problem.hint),
        ),
      waiting.length > 0 && h('p', { class: 'notice' }, `Waiting for ${listed(waiting, 3)} to be written in full.`),
    );
  };
}
