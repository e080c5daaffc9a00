import type { Vector3 } from 'three';
import { offItsFrame } from '../../core/pictures/plan.js';
import type { ClipReview, Ghost } from '../../core/pictures/review-data.js';
import type { PosedModel } from '../posed-model.js';
import { holdsBoth } from '../studio/reframe.js';
import { DARK, LIGHT, Viewport } from '../viewport.js';
import { isDark } from './dom.js';
import { Models, type TimedMarker } from './models.js';
import { OrbitCamera } from './orbit-camera.js';
import type { Playhead } from './playhead.js';
import { createRenderer } from './renderer.js';
import type { Blocks } from './source.js';

const NOTHING_TO_DRAW =
  'There is nothing to draw: the file has no mesh and no skeleton. Its keys were judged all the same.';

/** One clip to play. */
export interface Scene {
  /** The camera stays where it is from one scene to the next of the same key. */
  key: string;
  review: ClipReview;
  /** Its place in its model. */
  clip: number;
  /** Whether the clip carries root motion, which the seam view takes out. */
  travels?: boolean;
  ghost?: Omit<Ghost, 'plot'> & Partial<Pick<Ghost, 'plot'>>;
}

interface Shown extends Scene {
  blocks: Blocks;
  playhead: Playhead;
  posed: PosedModel;
  /** The models of `ghost`, and of the seam view once that has been asked for. */
  other?: PosedModel;
  start?: PosedModel | 'loading';
}

/** The canvas on which a page plays its clips. */
export class Player {
  readonly canvas: HTMLCanvasElement;
  showsSkeleton = false;
  showsGhost = true;
  readonly #renderer = createRenderer();
  readonly #viewport = new Viewport(this.#renderer);
  readonly #solids = new Models();
  readonly #ghosts = new Models();
  #shown?: Shown;
  #orbit?: OrbitCamera;
  #marker?: TimedMarker;
  /** Whether the next picture must have the marker in it. */
  #mustHold = false;

  constructor() {
    this.canvas = this.#renderer.domElement;
    new ResizeObserver(() => this.#resize()).observe(this.canvas);
    addEventListener('themechange', () => this.draw());
  }

  /** Loads a scene's models. Resolves to what starts showing it, or to why it cannot be shown. */
  async load(blocks: Blocks, scene: Scene, playhead: Playhead): Promise<(() => void) | string | undefined> {
    const { review, ghost } = scene;
    const [posed, other] = await Promise.all([
      this.#solids.load(blocks, review.model),
      this.#ghosts.load(blocks, ghost?.model),
    ]);
    if (!posed) return undefined;
    if (!posed.hasMesh && review.skeleton.bones.length === 0) return NOTHING_TO_DRAW;
    return () => {
      this.#solids.keepOnly([review.model]);
      this.#ghosts.keepOnly([review.model, ghost?.model]);
      other?.makeGhost();
      if (this.#shown?.key !== scene.key || (this.#orbit && !holdsBoth(this.#orbit.framing, review.framing)))
        this.#dropCamera();
      this.#shown = { ...scene, blocks, playhead, posed, other };
      this.#resize();
    };
  }

  /** With `inSight`, the camera makes room for it. */
  mark(marker: TimedMarker | undefined, inSight: boolean): void {
    this.#marker = marker;
    this.#mustHold = inSight;
  }

  resetCamera(): void {
    this.#dropCamera();
    this.#mustHold = true;
    this.draw();
  }

  /** For those without a pointer. */
  moveCamera(degrees: number, further?: number): void {
    this.#orbit?.move(degrees, further);
  }

  draw(): void {
    if (!this.#shown || this.canvas.clientWidth === 0) return;
    const { posed, review, clip, playhead } = this.#shown;
    this.#orbit ??= new OrbitCamera(this.canvas, review.framing, () => this.draw());
    const orbit = this.#orbit;
    posed.showBones(review.skeleton, this.showsSkeleton);
    posed.pose(clip, playhead.time);
    const hips = posed.position(review.skeleton.hips).setY(0);
    if (review.framing.follow) orbit.keepPace(hips);
    const marker = this.#marker?.frame === playhead.frame ? this.#marker : offItsFrame(this.#marker);
    const marked = marker && posed.placeOf(marker);
    if (marked && this.#mustHold) orbit.hold(marked);
    this.#mustHold = false;

    const ghost = playhead.seam ? this.#poseStart(this.#shown, hips) : this.#poseOther(this.#shown);
    this.#viewport.palette = isDark() ? DARK : LIGHT;
    this.#viewport.draw(ghost ? [posed, ghost] : [posed], review.framing, orbit.camera, orbit.target, marker);
    // What is on the canvas, for tests and for people who script the page.
    const other = !playhead.seam && this.#shown.ghost;
    Object.assign(this.canvas.dataset, {
      frame: playhead.frame,
      hips: posed.position(review.skeleton.hips).toArray(),
      ghostHips: ghost?.position((other || review).skeleton.hips).toArray() ?? '',
      marked: marked?.toArray() ?? '',
      markedAt: marked ? orbit.project(marked).toArray() : '',
      camera: orbit.camera.position.toArray(),
    });
  }

  #dropCamera(): void {
    this.#orbit?.dispose();
    this.#orbit = undefined;
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0) return;
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    const isReshaped = this.#orbit && this.#orbit.camera.aspect !== width / height;
    this.#orbit?.setAspect(width / height);
    if (isReshaped && !this.#orbit?.isMoved) this.resetCamera();
    else this.draw();
  }

  #poseOther({ other, ghost, playhead }: Shown): PosedModel | undefined {
    if (!other || !ghost || !this.showsGhost) return undefined;
    other.showBones(ghost.skeleton);
    other.root.position.set(0, 0, 0);
    other.pose(ghost.clip, playhead.time);
    return other;
  }

  /** The first pose, carried along by the clip's root travel so that it lies over the last. */
  #poseStart(shown: Shown, hips: Vector3): PosedModel | undefined {
    const { start, blocks, review, clip, travels } = shown;
    if (!start) {
      shown.start = 'loading';
      // If the studio has stopped, its banner says so.
      const loading = this.#ghosts.load(blocks, review.model).catch(() => undefined);
      loading.then((loaded) => {
        loaded?.makeGhost();
        shown.start = loaded ?? 'loading';
        this.draw();
      });
    }
    if (!start || start === 'loading') return undefined;
    start.showBones(review.skeleton);
    start.root.position.set(0, 0, 0);
    start.pose(clip, 0);
    if (!travels) return start;
    start.root.position.copy(hips).sub(start.position(review.skeleton.hips).setY(0));
    start.root.updateMatrixWorld(true);
    return start;
  }
}
