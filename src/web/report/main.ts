import 'uplot/dist/uPlot.min.css';
import './report.css';
import { ClipView } from './clip-view.js';
import { entries } from './data.js';
import { h, isDark } from './dom.js';
import { createOverview } from './overview.js';

const overview = createOverview();
const app = document.getElementById('app') as HTMLElement;
let view: ClipView | undefined;
let overviewScroll = 0;

/** Links are #file/clip or #file/clip/rule. */
function route(): void {
  const [file, clip, rule] = location.hash.slice(1).split('/');
  const entry = entries.find(({ id }) => id === `${file}/${clip}`);
  if (view?.entry !== entry) {
    const left = view?.entry;
    if (!left) overviewScroll = scrollY;
    view?.close();
    view = entry && new ClipView(entry);
    overview.hidden = view !== undefined;
    if (view) app.append(view.element);
    scrollTo(0, view ? 0 : overviewScroll);
    // The keyboard carries on from where the eye is.
    (view?.element.querySelector('h2') ?? overview.querySelector<HTMLElement>(`a[href="#${left?.id}"]`))?.focus({
      preventScroll: true,
    });
  }
  view?.showFinding(entry?.clip.findings.find((finding) => encodeURIComponent(finding.rule) === rule)?.rule);
}

function switchTheme(): void {
  document.documentElement.dataset.theme = isDark() ? 'light' : 'dark';
  // Plots paint their own colours, and repaint on a new view.
  view?.close();
  view = undefined;
  route();
}

addEventListener('hashchange', route);
// A second click on one finding changes no address, yet should go back to its frame.
addEventListener('click', ({ target }) => {
  if (target instanceof Element && target.closest('a')?.getAttribute('href') === location.hash) route();
});
addEventListener('keydown', (event) => {
  const target = event.target as HTMLElement;
  const isTaken =
    target.matches('input[type=search], select') || (event.key === ' ' && target.matches('button, summary'));
  if (event.ctrlKey || event.metaKey || event.altKey || isTaken) return;
  if (event.key === '/' && !view) document.getElementById('search')?.focus();
  else if (!view?.press(event)) return;
  event.preventDefault();
});

document
  .getElementById('verdict')
  ?.append(h('button', { type: 'button', id: 'theme', onclick: switchTheme }, 'Light / dark'));
app.replaceChildren(overview);
route();
