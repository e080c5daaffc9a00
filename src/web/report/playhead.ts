import type { ClipReport } from '../../core/gate/report.js';

/** Seconds shown on each side of the wrap in the seam view. */
const SEAM_SECONDS = 0.4;

export type Timing = Pick<ClipReport, 'frames' | 'fps' | 'duration' | 'numbering'>;

/** Where in a clip the page is. The player, the timeline and the plots all follow it. */
export class Playhead {
  speed = 1;
  /** The frame that the address stands for when it names none. */
  home = 0;
  #clip: Timing;
  #position = 0;
  #playing = false;
  #seam = false;
  #request = 0;
  readonly #listeners = new Set<() => void>();

  constructor(clip: Timing) {
    this.#clip = clip;
  }

  get clip(): Timing {
    return this.#clip;
  }

  get frame(): number {
    return Math.round(this.#position);
  }

  /** Seconds. Between frames while playing, as an engine would show it. */
  get time(): number {
    return Math.min(this.#position / this.clip.fps, this.clip.duration);
  }

  get playing(): boolean {
    return this.#playing;
  }

  get seam(): boolean {
    return this.#seam;
  }

  /** Returns what stops following. */
  follow(listener: () => void): () => void {
    this.#listeners.add(listener);
    listener();
    return () => this.#listeners.delete(listener);
  }

  /** Takes the timing of another version of the clip. It stays on its frame, if there still is one, and plays on. */
  retime(clip: Timing): void {
    this.#clip = clip;
    this.#position = Math.min(this.#position, clip.frames - 1);
  }

  seek(frame: number): void {
    this.pause();
    this.#move(Math.min(Math.max(Math.round(frame), 0), this.clip.frames - 1));
  }

  step(frames: number): void {
    const { frames: total } = this.clip;
    this.seek((((this.frame + frames) % total) + total) % total);
  }

  play(): void {
    if (this.#playing || this.clip.frames < 2) return;
    this.#playing = true;
    let before = performance.now();
    const tick = (): void => {
      const now = performance.now();
      const last = this.clip.frames - 1;
      const side = Math.min(SEAM_SECONDS * this.clip.fps, last / 2);
      const next = (this.#position + (Math.min(now - before, 100) / 1000) * this.clip.fps * this.speed) % last || 0;
      before = now;
      this.#request = requestAnimationFrame(tick);
      this.#move(this.#seam && next > side && next < last - side ? last - side : next);
    };
    tick();
  }

  pause(): void {
    cancelAnimationFrame(this.#request);
    this.#playing = false;
    this.#move(this.frame);
  }

  toggle(): void {
    if (this.#playing) this.pause();
    else this.play();
  }

  /** The seam view plays only the frames round the wrap. */
  showSeam(on: boolean): void {
    this.#seam = on;
    this.#move(on ? this.clip.frames - 1 : this.#position);
  }

  #move(position: number): void {
    this.#position = position;
    for (const listener of this.#listeners) listener();
  }
}
