import { type Camera, Vector3, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { SetReview } from '../../../core/pictures/set-review-data.js';
import { frameCamera } from '../../cameras.js';
import { PosedModel } from '../../posed-model.js';
import { DARK, LIGHT, Viewport } from '../../viewport.js';
import { isDark } from '../dom.js';
import type { Scene } from './scene.js';

/** The one canvas on which a page's state sets are played, by three.js's own mixer. */
export class Stage {
  readonly canvas: HTMLCanvasElement;
  readonly #renderer = new WebGLRenderer({ antialias: true });
  readonly #viewport = new Viewport(this.#renderer);
  readonly #resizing = new ResizeObserver(() => this.#aim());
  #loaded?: { review: SetReview; posed: PosedModel };
  #controls?: OrbitControls;
  #scene?: Scene;

  constructor() {
    this.canvas = this.#renderer.domElement;
    this.#resizing.observe(this.canvas);
  }

  async load(review: SetReview, read: () => Promise<ArrayBuffer>): Promise<void> {
    if (this.#loaded?.review === review) return;
    const posed = await PosedModel.load(await read());
    this.#loaded?.posed.dispose();
    this.#loaded = { review, posed };
    this.#scene = undefined;
    this.#aim();
  }

  draw(scene = this.#scene): void {
    this.#scene = scene;
    if (!scene || !this.#loaded || !this.#controls) return;
    const { posed, review } = this.#loaded;
    const { object: camera, target } = this.#controls;
    const parts = scene
      .mix()
      .flatMap(({ member, time, weight }) => (weight > 0 ? { clip: member.clip, time, weight } : []));
    posed.showBones(review.skeleton);
    posed.mix(parts);
    this.#viewport.palette = isDark() ? DARK : LIGHT;
    this.#viewport.draw([posed], review.framing, camera as Camera, target);
    // What is on the canvas, for tests and for people who script the page.
    this.canvas.dataset.hips = posed.position(review.skeleton.hips).toArray().join();
  }

  dispose(): void {
    this.#resizing.disconnect();
    this.#loaded?.posed.dispose();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  #aim(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!this.#loaded || width === 0) return;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    const { camera, target } = frameCamera('quarter', this.#loaded.review.framing, width / height, new Vector3());
    this.#controls?.dispose();
    this.#controls = new OrbitControls(camera, this.canvas);
    // The wheel is left to scroll the page that the stage is a part of.
    this.#controls.enableZoom = false;
    this.#controls.target.copy(target);
    this.#controls.update();
    this.#controls.addEventListener('change', () => this.draw());
    this.draw();
  }
}
