import { messageOf } from '../../core/base/errors.js';
import { count, rounded } from '../../core/base/text.js';
import { badgeOf } from '../../core/pictures/captions.js';
import type { ClipReview } from '../../core/pictures/review-data.js';
import { groupSkips } from '../../reporters/not-judged.js';
import { type Entry, entries, linkTo, omitted, picture, pictureLink, reviewOf } from './data.js';
import { badge, h } from './dom.js';
import { fileProblems, findingList, inferenceTable, notJudgedList } from './findings.js';
import { Player } from './player.js';
import { Playhead } from './playhead.js';
import { createPlot } from './plots.js';
import { createTimeline } from './timeline.js';

const KEYS =
  'Space play · ← → step (Shift: ten) · Home End · [ ] orbit · B skeleton · S seam · N P next and previous clip · Esc overview';

let sharedPlayer: Player | undefined;

/** One clip: its player, timeline, findings, plots and sheet. */
export class ClipView {
  readonly entry: Entry;
  readonly element: HTMLElement;
  readonly #playhead: Playhead;
  readonly #screen = h('div', { class: 'screen' });
  readonly #marked = h('span', { class: 'marked', id: 'marked' });
  readonly #plots = h('div', { class: 'plots' });
  readonly #buttons: Record<'play' | 'skeleton' | 'seam', HTMLButtonElement>;
  readonly #cleanUps: (() => void)[] = [];
  #review?: ClipReview;
  #player?: Player;
  #rule?: string;
  #closed = false;

  constructor(entry: Entry) {
    const { clip, file } = entry;
    const playhead = new Playhead(clip);
    this.entry = entry;
    this.#playhead = playhead;
    const button = (id: string, label: string, onclick: () => void, name = label): HTMLButtonElement =>
      h('button', { type: 'button', id, onclick, title: name, 'aria-label': name }, label);
    this.#buttons = {
      play: h('button', { type: 'button', id: 'play', onclick: () => playhead.toggle() }),
      skeleton: button('skeleton', 'Skeleton', () => this.#toggleSkeleton()),
      seam: button('seam', 'Seam', () => this.#toggleSeam()),
    };
    const speed = h(
      'select',
      { id: 'speed', 'aria-label': 'Speed', onchange: () => Object.assign(playhead, { speed: Number(speed.value) }) },
      [0.1, 0.25, 0.5, 1, 2].map((value) => h('option', { value, selected: value === 1 }, `${value}×`)),
    );
    const position = h('span', { id: 'position', class: 'muted' });
    const controls = h(
      'div',
      { class: 'controls' },
      this.#buttons.play,
      button('back', '‹', () => playhead.step(-1), 'Previous frame'),
      button('forward', '›', () => playhead.step(1), 'Next frame'),
      speed,
      this.#buttons.skeleton,
      this.#buttons.seam,
      button('reset', 'Reset view', () => this.#player?.resetCamera()),
      position,
    );

    const at = entries.indexOf(entry);
    const neighbour = (other: Entry | undefined, text: string): HTMLElement | undefined =>
      other && h('a', { href: linkTo(other) }, text);
    const unjudged = groupSkips([{ place: '', skipped: [...clip.skipped, ...file.skipped] }]);
    const { text, tone } = badgeOf(clip, file);
    this.element = h(
      'main',
      { id: 'clip' },
      h(
        'nav',
        {},
        h('a', { href: '#' }, '← All clips'),
        h('span', { class: 'grow' }),
        neighbour(entries[at - 1], 'Previous'),
        neighbour(entries[at + 1], 'Next'),
      ),
      h('h2', { tabindex: -1 }, badge(tone, text), clip.name),
      h(
        'p',
        { class: 'muted' },
        `${file.path} · ${clip.duration.toFixed(2)} s · ${rounded(clip.fps)} fps · ${count(clip.frames, 'frame')}`,
      ),
      h(
        'div',
        { class: 'columns' },
        h('div', {}, this.#screen, controls, createTimeline(entry, playhead), h('p', { class: 'muted keys' }, KEYS)),
        h(
          'div',
          {},
          clip.findings.length > 0 ? findingList(clip.findings, entry) : h('p', {}, 'No findings in this clip.'),
          notJudgedList(unjudged, true),
          this.#plots,
        ),
      ),
      picture('sheet', entry),
      h('p', {}, pictureLink(clip.sheet, 'Full-size sheet'), ' ', pictureLink(clip.preview, 'Animated preview')),
      h(
        'div',
        { class: 'columns' },
        h('div', {}, h('h3', {}, 'What was inferred'), inferenceTable({ ...clip.inferences, ...file.inferences })),
        h('div', {}, h('h3', {}, 'About the file'), fileProblems(file)),
      ),
    );
    playhead.follow(() => {
      position.textContent = `frame ${playhead.frame} of ${clip.frames - 1} · ${playhead.time.toFixed(2)} s`;
      this.#buttons.play.textContent = playhead.playing ? 'Pause' : 'Play';
      this.#buttons.seam.ariaPressed = String(playhead.seam);
      this.#buttons.skeleton.ariaPressed = String(sharedPlayer?.skeleton ?? false);
      this.#player?.draw();
    });
    this.#load().catch((error) => this.#explain(`This clip cannot be played here: ${messageOf(error)}`));
  }

  /** Goes to a finding's frame and marks its joint. */
  showFinding(rule: string | undefined): void {
    this.#rule = rule;
    const finding = this.entry.clip.findings.find((candidate) => candidate.rule === rule);
    for (const link of this.element.querySelectorAll<HTMLElement>('a.finding'))
      link.ariaCurrent = String(link.dataset.rule === rule);
    const node = this.#review?.nodes.find(([joint]) => joint === finding?.joint)?.[1];
    const isPlaced = finding && (node !== undefined || finding.position);
    if (this.#player)
      this.#player.marker = isPlaced
        ? { node: node ?? -1, position: finding.position, severity: finding.severity }
        : undefined;
    this.#marked.textContent = finding?.joint ?? finding?.mesh ?? '';
    this.#playhead.showSeam(finding?.rule === 'loop-seam');
    if (finding?.frame !== undefined) this.#playhead.seek(finding.frame);
    if (finding) this.#screen.scrollIntoView({ block: 'nearest' });
  }

  /** Returns whether the key was one of the player's. */
  press({ key, shiftKey }: KeyboardEvent): boolean {
    const playhead = this.#playhead;
    const go = (offset: number): void => {
      const other = entries[entries.indexOf(this.entry) + offset];
      if (other) location.hash = linkTo(other);
    };
    const actions: Record<string, (() => void) | undefined> = {
      ' ': () => playhead.toggle(),
      arrowleft: () => playhead.step(shiftKey ? -10 : -1),
      arrowright: () => playhead.step(shiftKey ? 10 : 1),
      home: () => playhead.seek(0),
      end: () => playhead.seek(Infinity),
      '[': () => this.#player?.orbit(-15),
      ']': () => this.#player?.orbit(15),
      b: () => this.#toggleSkeleton(),
      s: () => this.#toggleSeam(),
      n: () => go(1),
      p: () => go(-1),
      escape: () => location.assign('#'),
    };
    actions[key.toLowerCase()]?.();
    return key.toLowerCase() in actions;
  }

  close(): void {
    this.#closed = true;
    this.#player = undefined;
    this.#playhead.pause();
    for (const cleanUp of this.#cleanUps) cleanUp();
    this.element.remove();
  }

  async #load(): Promise<void> {
    const review = await reviewOf(this.entry);
    if (this.#closed) return;
    this.#review = review;
    for (const plot of review?.plots ?? []) {
      const { element, destroy } = createPlot(plot, this.#playhead);
      this.#plots.append(element);
      this.#cleanUps.push(destroy);
    }
    if (review?.model) sharedPlayer ??= new Player();
    const start = review && (await sharedPlayer?.load(review, this.entry.index, this.#playhead));
    if (this.#closed) return;
    if (!start || !sharedPlayer) {
      this.#explain(omitted[0] ?? 'This page does not hold the model.');
      return;
    }
    this.#player = sharedPlayer;
    this.#screen.replaceChildren(sharedPlayer.canvas, this.#marked);
    Object.assign(sharedPlayer.canvas, { role: 'img', ariaLabel: `${this.entry.clip.name}, in 3D. Drag to orbit.` });
    start();
    this.showFinding(this.#rule);
  }

  #explain(reason: string): void {
    this.#screen.classList.add('empty');
    this.#screen.replaceChildren(h('p', { class: 'muted' }, reason));
  }

  #toggleSkeleton(): void {
    if (this.#player) this.#player.skeleton = !this.#player.skeleton;
    this.#buttons.skeleton.ariaPressed = String(this.#player?.skeleton ?? false);
    this.#player?.draw();
  }

  #toggleSeam(): void {
    this.#playhead.showSeam(!this.#playhead.seam);
    if (this.#playhead.seam) this.#playhead.play();
  }
}
