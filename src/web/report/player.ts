import { type Camera, Vector3, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Marker } from '../../core/pictures/plan.js';
import type { ClipReview } from '../../core/pictures/review-data.js';
import { frameCamera } from '../cameras.js';
import { PosedModel } from '../posed-model.js';
import { DARK, LIGHT, Viewport } from '../viewport.js';
import { unzipped } from './data.js';
import { isDark } from './dom.js';
import type { Playhead } from './playhead.js';

/** The page's one WebGL canvas. It keeps the last model loaded, since clips of one file are viewed in a row. */
export class Player {
  readonly canvas: HTMLCanvasElement;
  marker?: Marker;
  skeleton = false;
  readonly #renderer = new WebGLRenderer({ antialias: true });
  readonly #viewport = new Viewport(this.#renderer);
  #loaded?: { id: string; models: Promise<PosedModel[]> };
  #shown?: { posed: PosedModel; ghost: PosedModel; review: ClipReview; clip: number; playhead: Playhead };
  #controls?: OrbitControls;
  /** Where the hips were when the camera last kept pace with them. */
  readonly #anchor = new Vector3();

  constructor() {
    this.canvas = this.#renderer.domElement;
    new ResizeObserver(() => this.resetCamera()).observe(this.canvas);
  }

  /** Loads a clip's model. Resolves to what starts showing it, or to nothing if the page does not hold it. */
  async load(review: ClipReview, clip: number, playhead: Playhead): Promise<(() => void) | undefined> {
    this.#shown = undefined;
    if (!review.model || !document.getElementById(review.model)) return undefined;
    if (this.#loaded?.id !== review.model) {
      this.#loaded?.models.then(
        (models) => models.map((posed) => posed.dispose()),
        () => {},
      );
      const bytes = unzipped(review.model).then((response) => (response as Response).arrayBuffer());
      this.#loaded = {
        id: review.model,
        models: bytes.then((glb) => Promise.all([PosedModel.load(glb), PosedModel.load(glb)])),
      };
    }
    const [posed, ghost] = await this.#loaded.models;
    ghost.makeGhost();
    return () => {
      this.#shown = { posed, ghost, review, clip, playhead };
      this.resetCamera();
    };
  }

  resetCamera(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!this.#shown || width === 0) return;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    const { camera, target } = frameCamera(
      'quarter',
      this.#shown.review.framing,
      width / height,
      this.#anchor.set(0, 0, 0),
    );
    this.#controls?.dispose();
    this.#controls = new OrbitControls(camera, this.canvas);
    this.#controls.target.copy(target);
    this.#controls.update();
    this.#controls.addEventListener('change', () => this.draw());
    this.draw();
  }

  /** Turns the camera round the character, for those without a pointer. */
  orbit(degrees: number): void {
    if (!this.#controls) return;
    const { object, target } = this.#controls;
    object.position
      .sub(target)
      .applyAxisAngle(new Vector3(0, 1, 0), (degrees * Math.PI) / 180)
      .add(target);
    this.#controls.update();
  }

  draw(): void {
    if (!this.#shown || !this.#controls) return;
    const { posed, ghost, review, clip, playhead } = this.#shown;
    const { object: camera, target } = this.#controls;
    posed.showBones(review.skeleton, this.skeleton);
    posed.pose(clip, playhead.time);
    const hips = posed.position(review.skeleton.hips).setY(0);
    if (review.framing.follow && Number.isFinite(hips.lengthSq())) {
      const moved = hips.clone().sub(this.#anchor);
      camera.position.add(moved);
      target.add(moved);
      this.#anchor.copy(hips);
    }
    if (playhead.seam) this.#poseGhost(ghost, hips);
    this.#viewport.palette = isDark() ? DARK : LIGHT;
    this.#viewport.draw(
      playhead.seam ? [posed, ghost] : [posed],
      review.framing,
      camera as Camera,
      target,
      this.marker,
    );
    // What is on the canvas, for tests and for people who script the page.
    Object.assign(this.canvas.dataset, {
      frame: playhead.frame,
      marked: this.marker ? posed.placeOf(this.marker).toArray().join() : '',
    });
  }

  /** The first pose, carried along by the clip's root travel so that it lies over the last. */
  #poseGhost(ghost: PosedModel, hips: Vector3): void {
    if (!this.#shown) return;
    const { review, clip, playhead } = this.#shown;
    ghost.showBones(review.skeleton);
    ghost.root.position.set(0, 0, 0);
    ghost.pose(clip, 0);
    if (playhead.clip.inferences.travel?.value !== 'travelling') return;
    ghost.root.position.copy(hips).sub(ghost.position(review.skeleton.hips).setY(0));
    ghost.root.updateMatrixWorld(true);
  }
}
