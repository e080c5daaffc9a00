import { MathUtils, type PerspectiveCamera, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Framing } from '../../core/pictures/plan.js';
import { frameCamera } from '../cameras.js';

/** A mark is whole while its middle is within this share of the way from the picture's middle to its edge. */
const SAFE_SHARE = 0.8;
/** Together these double the distance. */
const [STEP_BACK, MOST_STEPS_BACK] = [1.05, 14];
const UP = new Vector3(0, 1, 0);

/** The player's camera: framed on a clip, and then the user's to move. */
export class OrbitCamera {
  readonly camera: PerspectiveCamera;
  /** What it was set up for. */
  readonly framing: Framing;
  /** Whether the user has moved it. */
  isMoved = false;
  readonly #controls: OrbitControls;
  /** Where the hips were when it last kept pace with them. */
  readonly #anchor = new Vector3();

  constructor(canvas: HTMLCanvasElement, framing: Framing, onMove: () => void) {
    const { camera, target } = frameCamera('quarter', framing, canvas.clientWidth / canvas.clientHeight, this.#anchor);
    this.framing = framing;
    this.camera = camera as PerspectiveCamera;
    this.#controls = new OrbitControls(camera, canvas);
    // A finger that moves up or down scrolls the page, which a phone's screen would otherwise have no room for.
    canvas.style.touchAction = 'pan-y';
    this.#controls.target.copy(target);
    this.#controls.update();
    this.#controls.addEventListener('change', () => {
      this.isMoved = true;
      onMove();
    });
  }

  get target(): Vector3 {
    return this.#controls.target;
  }

  setAspect(aspect: number): void {
    this.camera.aspect = aspect;
    this.camera.updateProjectionMatrix();
  }

  /** Turns it round its target, and multiplies its distance by `further`. */
  move(degrees: number, further = 1): void {
    this.#swing(degrees, further);
    this.#controls.update();
  }

  /** Follows the hips along the floor. */
  keepPace(hips: Vector3): void {
    const onFloor = hips.clone().setY(0);
    if (!Number.isFinite(onFloor.lengthSq())) return;
    this.#shift(onFloor.clone().sub(this.#anchor));
    this.#anchor.copy(onFloor);
  }

  /** Makes room for a point that is at or past the picture's edge. */
  hold(point: Vector3): void {
    if (!Number.isFinite(point.lengthSq())) return;
    // Backing off keeps the rest of the body in the picture. One that was flung far off would be a dot, so it is followed.
    for (let tries = 0; tries < MOST_STEPS_BACK && !this.#holds(point); tries++) this.#swing(0, STEP_BACK);
    if (!this.#holds(point)) this.#shift(point.clone().sub(this.target));
  }

  /** For a canvas in the middle of a long page, which the wheel must scroll. */
  ignoreWheel(): void {
    this.#controls.enableZoom = false;
  }

  /** Where a point is in the picture: from -1 to 1 across, up and in depth. */
  project(point: Vector3): Vector3 {
    this.camera.updateMatrixWorld();
    return point.clone().project(this.camera);
  }

  dispose(): void {
    this.#controls.dispose();
  }

  #holds(point: Vector3): boolean {
    const { x, y, z } = this.project(point);
    return Math.max(Math.abs(x), Math.abs(y)) <= SAFE_SHARE && Math.abs(z) < 1;
  }

  #shift(by: Vector3): void {
    this.camera.position.add(by);
    this.target.add(by);
  }

  #swing(degrees: number, further: number): void {
    const { camera, target } = this;
    camera.position.sub(target).applyAxisAngle(UP, MathUtils.degToRad(degrees)).multiplyScalar(further).add(target);
    Object.assign(camera, { near: camera.near * further, far: camera.far * further }).updateProjectionMatrix();
  }
}
