import { type Camera, Vector3, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Actor } from '../actor.js';
import type { Marker } from '../plan.js';
import type { ClipReview } from '../review-data.js';
import { DARK, frameCamera, LIGHT, Stage } from '../stage.js';
import { unzipped } from './data.js';
import { isDark } from './dom.js';
import type { Playhead } from './playhead.js';

/** The page's one WebGL canvas. It keeps the last model loaded, since clips of one file are viewed in a row. */
export class Player {
  readonly canvas: HTMLCanvasElement;
  marker?: Marker;
  skeleton = false;
  readonly #renderer = new WebGLRenderer({ antialias: true });
  readonly #stage = new Stage(this.#renderer);
  #loaded?: { id: string; actors: Promise<Actor[]> };
  #shown?: { actor: Actor; ghost: Actor; review: ClipReview; clip: number; playhead: Playhead };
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
      this.#loaded?.actors.then(
        (actors) => actors.map((actor) => actor.dispose()),
        () => {},
      );
      const bytes = unzipped(review.model).then((response) => (response as Response).arrayBuffer());
      this.#loaded = { id: review.model, actors: bytes.then((glb) => Promise.all([Actor.load(glb), Actor.load(glb)])) };
    }
    const [actor, ghost] = await this.#loaded.actors;
    ghost.makeGhost();
    return () => {
      this.#shown = { actor, ghost, review, clip, playhead };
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
    const { actor, ghost, review, clip, playhead } = this.#shown;
    const { object: camera, target } = this.#controls;
    actor.showBones(review.cast, this.skeleton);
    actor.pose(clip, playhead.time);
    const hips = actor.position(review.cast.hips).setY(0);
    if (review.framing.follow && Number.isFinite(hips.lengthSq())) {
      const moved = hips.clone().sub(this.#anchor);
      camera.position.add(moved);
      target.add(moved);
      this.#anchor.copy(hips);
    }
    if (playhead.seam) this.#poseGhost(ghost, hips);
    this.#stage.palette = isDark() ? DARK : LIGHT;
    this.#stage.draw(playhead.seam ? [actor, ghost] : [actor], review.framing, camera as Camera, target, this.marker);
    // What is on the canvas, for tests and for people who script the page.
    Object.assign(this.canvas.dataset, {
      frame: playhead.frame,
      marked: this.marker ? actor.position(this.marker.node).toArray().join() : '',
    });
  }

  /** The first pose, carried along by the clip's root travel so that it lies over the last. */
  #poseGhost(ghost: Actor, hips: Vector3): void {
    if (!this.#shown) return;
    const { review, clip, playhead } = this.#shown;
    ghost.showBones(review.cast);
    ghost.root.position.set(0, 0, 0);
    ghost.pose(clip, 0);
    if (playhead.clip.inferences.travel?.value !== 'travelling') return;
    ghost.root.position.copy(hips).sub(ghost.position(review.cast.hips).setY(0));
    ghost.root.updateMatrixWorld(true);
  }
}
