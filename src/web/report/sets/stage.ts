import type { SetReview } from '../../../core/pictures/set-review-data.js';
import type { PosedModel } from '../../posed-model.js';
import { DARK, LIGHT, Viewport } from '../../viewport.js';
import { isDark } from '../dom.js';
import { OrbitCamera } from '../orbit-camera.js';
import { createRenderer } from '../renderer.js';
import type { Scene } from './scene.js';

export interface Staged {
  /** The camera stays where it is from one scene to the next of the same key. */
  key: string;
  review: SetReview;
  posed: PosedModel;
  scene: Scene;
}

/** The one canvas on which a page's state sets are played, by three.js's own mixer. */
export class Stage {
  readonly canvas: HTMLCanvasElement;
  readonly #renderer = createRenderer();
  readonly #viewport = new Viewport(this.#renderer);
  #shown?: Staged;
  #orbit?: OrbitCamera;

  constructor() {
    this.canvas = Object.assign(this.#renderer.domElement, {
      role: 'img',
      ariaLabel: 'The state set, in 3D. Drag to orbit.',
    });
    new ResizeObserver(() => this.#resize()).observe(this.canvas);
    addEventListener('themechange', () => this.draw());
  }

  show(staged: Staged): void {
    if (staged.key !== this.#shown?.key) this.#dropCamera();
    this.#shown = staged;
    this.#resize();
  }

  draw(): void {
    if (!this.#shown || this.canvas.clientWidth === 0) return;
    const { posed, review, scene } = this.#shown;
    if (!this.#orbit) {
      this.#orbit = new OrbitCamera(this.canvas, review.framing, () => this.draw());
      this.#orbit.ignoreWheel();
    }
    posed.showBones(review.skeleton);
    posed.mix(
      scene.mix().flatMap(({ member, time, weight }) => (weight > 0 ? { clip: member.clip, time, weight } : [])),
    );
    const hips = posed.position(review.skeleton.hips);
    if (review.framing.follow) this.#orbit.keepPace(hips);
    this.#viewport.palette = isDark() ? DARK : LIGHT;
    this.#viewport.draw([posed], review.framing, this.#orbit.camera, this.#orbit.target);
    // What is on the canvas, for tests and for people who script the page.
    this.canvas.dataset.hips = hips.toArray().join();
  }

  #dropCamera(): void {
    this.#orbit?.dispose();
    this.#orbit = undefined;
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0) return;
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    if (this.#orbit?.isMoved) this.#orbit.setAspect(width / height);
    else this.#dropCamera();
    this.draw();
  }
}
