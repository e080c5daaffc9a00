import { messageOf } from '../../core/base/errors.js';
import { sourceFrameOf } from '../../core/base/shown-frame.js';
import type { ClipReview } from '../../core/pictures/review-data.js';
import { amendPlace } from './address.js';
import { fill, h } from './dom.js';
import type { TimedMarker } from './models.js';
import { Player, type Scene } from './player.js';
import { Playhead, type Timing } from './playhead.js';
import { createPlot } from './plots.js';
import type { Blocks } from './source.js';

/** Milliseconds for which the playhead must rest before its frame goes into the address. */
const REST = 100;

let sharedPlayer: Player | undefined;

/** What is ringed on the model, and its name. */
export interface Mark {
  label: string;
  markerIn(review: ClipReview): TimedMarker | undefined;
}

/** The player with its controls and plots. It outlasts a change of what it shows, and so do its frame and its camera. */
export class Viewer {
  readonly playhead: Playhead;
  readonly screen = h('div', { class: 'screen' }, h('p', { class: 'muted' }, 'Loading…'));
  readonly controls: HTMLElement;
  readonly plots = h('div', { class: 'plots' });
  readonly #marked = h('span', { class: 'marked', id: 'marked' });
  readonly #legend = h('span', { class: 'ghost-key', id: 'ghost-key' });
  readonly #position = h('span', { id: 'position', class: 'muted' });
  readonly #buttons: Record<'play' | 'skeleton' | 'seam' | 'ghost', HTMLButtonElement>;
  #player?: Player;
  #scene?: Scene;
  #ghostName = '';
  #mark?: Mark;
  #dropPlots: (() => void)[] = [];
  /** Counts the calls of `show`, so that one which was overtaken can tell. */
  #turn = 0;
  #resting = 0;

  constructor(timing: Timing) {
    const playhead = new Playhead(timing);
    this.playhead = playhead;
    const button = (id: string, label: string, onclick: () => void, name?: string): HTMLButtonElement =>
      h('button', { type: 'button', id, onclick, title: name, 'aria-label': name }, label);
    this.#buttons = {
      play: button('play', '', () => playhead.toggle()),
      skeleton: button('skeleton', 'Skeleton', () => this.#toggleSkeleton()),
      seam: button('seam', 'Seam', () => this.#toggleSeam()),
      ghost: button('ghost', 'Ghost', () => this.#toggleGhost()),
    };
    const speed = h(
      'select',
      { id: 'speed', 'aria-label': 'Speed', onchange: () => Object.assign(playhead, { speed: Number(speed.value) }) },
      [0.1, 0.25, 0.5, 1, 2].map((value) => h('option', { value, selected: value === 1 }, `${value}×`)),
    );
    const { play, skeleton, seam, ghost } = this.#buttons;
    play.classList.add('primary');
    this.controls = h(
      'div',
      { class: 'controls' },
      play,
      button('back', '‹', () => playhead.step(-1), 'Previous frame'),
      button('forward', '›', () => playhead.step(1), 'Next frame'),
      [speed, skeleton, seam, ghost],
      button('reset', 'Reset view', () => this.#player?.resetCamera()),
      this.#position,
    );
    playhead.follow(() => this.#refresh());
  }

  /** What was shown stays until the new scene has loaded. `ghostName` says what its ghost is, if it has one. */
  async show(blocks: Blocks, loading: Promise<Scene | undefined>, ghostName: string): Promise<void> {
    const turn = ++this.#turn;
    try {
      const scene = await loading;
      if (turn !== this.#turn) return;
      this.#showPlots(scene);
      if (scene?.review.model && blocks.has(scene.review.model)) sharedPlayer ??= new Player();
      const start = scene && (await sharedPlayer?.load(blocks, scene, this.playhead));
      if (turn !== this.#turn) return;
      if (!start || !sharedPlayer) return this.#explain(blocks.omitted[0] ?? 'This page does not hold the model.');
      if (typeof start === 'string') return this.#explain(start);
      const isFirst = !this.#scene;
      // A ghost that has just come is the news, and the seam view would hide it.
      const hasNewGhost = !isFirst && scene.ghost !== undefined && scene.ghost.model !== this.#scene?.ghost?.model;
      [this.#scene, this.#ghostName, this.#player] = [scene, ghostName, sharedPlayer];
      sharedPlayer.showsGhost ||= hasNewGhost;
      sharedPlayer.mark(this.#mark?.markerIn(scene.review), isFirst);
      Object.assign(sharedPlayer.canvas, { role: 'img', ariaLabel: 'The clip, in 3D. Drag to orbit.' });
      this.screen.classList.remove('empty');
      if (!this.screen.contains(sharedPlayer.canvas))
        fill(this.screen, sharedPlayer.canvas, this.#marked, this.#legend);
      start();
      if (hasNewGhost && this.playhead.seam) this.playhead.showSeam(false);
      this.#refresh(false);
    } catch (error) {
      if (turn === this.#turn) this.#explain(`This clip cannot be played here: ${messageOf(error)}`);
    }
  }

  /** With `inSight`, the camera makes room for it on the frame that the playhead is at. */
  mark(mark: Mark | undefined, inSight: boolean): void {
    this.#mark = mark;
    this.#marked.textContent = mark?.label ?? '';
    this.#player?.mark(this.#scene && mark?.markerIn(this.#scene.review), inSight);
    this.#player?.draw();
  }

  /** Returns whether the key was one of the player's. */
  press({ key, shiftKey }: KeyboardEvent): boolean {
    const { playhead } = this;
    const actions: Record<string, (() => void) | undefined> = {
      ' ': () => playhead.toggle(),
      arrowleft: () => playhead.step(shiftKey ? -10 : -1),
      arrowright: () => playhead.step(shiftKey ? 10 : 1),
      home: () => playhead.seek(0),
      end: () => playhead.seek(Infinity),
      '[': () => this.#player?.moveCamera(-15),
      ']': () => this.#player?.moveCamera(15),
      '+': () => this.#player?.moveCamera(0, 0.8),
      '=': () => this.#player?.moveCamera(0, 0.8),
      '-': () => this.#player?.moveCamera(0, 1.25),
      r: () => this.#player?.resetCamera(),
      b: () => this.#toggleSkeleton(),
      s: () => this.#toggleSeam(),
      g: () => this.#toggleGhost(),
    };
    const action = actions[key.toLowerCase()];
    action?.();
    return action !== undefined;
  }

  close(): void {
    this.#turn++;
    this.#player = undefined;
    this.playhead.pause();
    this.#showPlots(undefined);
    clearTimeout(this.#resting);
  }

  #showPlots(scene: Scene | undefined): void {
    const plots = [scene?.ghost?.plot ?? [], scene?.review.plots ?? []]
      .flat()
      .filter(({ lines }) => lines.some(({ values }) => values.some(Boolean)))
      .map((plot) => createPlot(plot, this.playhead));
    for (const drop of this.#dropPlots) drop();
    this.#dropPlots = plots.map(({ destroy }) => destroy);
    this.plots.replaceChildren(...plots.map(({ element }) => element));
  }

  #refresh(redraw = true): void {
    const { frame, time, playing, seam, clip } = this.playhead;
    const hasGhost = this.#scene?.ghost !== undefined;
    const showsGhost = hasGhost && !seam && this.#player?.showsGhost === true;
    this.#position.textContent = `frame ${sourceFrameOf(frame, clip.numbering)} of ${sourceFrameOf(clip.frames - 1, clip.numbering)} · ${time.toFixed(2)} s`;
    this.#legend.textContent = seam ? 'first frame' : showsGhost ? this.#ghostName : '';
    const { play, skeleton, seam: seamButton, ghost } = this.#buttons;
    play.textContent = playing ? 'Pause' : 'Play';
    skeleton.ariaPressed = String(sharedPlayer?.showsSkeleton ?? false);
    seamButton.ariaPressed = String(seam);
    Object.assign(ghost, { hidden: !hasGhost, ariaPressed: String(showsGhost) });
    if (redraw) this.#player?.draw();
    clearTimeout(this.#resting);
    if (!playing) this.#resting = window.setTimeout(() => this.#noteFrame(), REST);
  }

  /** So that a reload, or a link that is copied, comes back to this frame. */
  #noteFrame(): void {
    const { frame } = this.playhead;
    amendPlace({ frame: frame === this.playhead.home ? undefined : String(frame) });
  }

  #explain(reason: string): void {
    this.#player = undefined;
    this.screen.classList.add('empty');
    fill(this.screen, h('p', { class: 'muted' }, reason));
  }

  #toggleSkeleton(): void {
    if (this.#player) this.#player.showsSkeleton = !this.#player.showsSkeleton;
    this.#refresh();
  }

  #toggleSeam(): void {
    this.playhead.showSeam(!this.playhead.seam);
    if (this.playhead.seam) this.playhead.play();
  }

  #toggleGhost(): void {
    if (!this.#player || !this.#scene?.ghost) return;
    this.#player.showsGhost = this.playhead.seam || !this.#player.showsGhost;
    this.playhead.showSeam(false);
  }
}
