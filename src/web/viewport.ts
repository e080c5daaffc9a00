import {
  BufferGeometry,
  type Camera,
  Color,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  OrthographicCamera,
  PerspectiveCamera,
  RingGeometry,
  Scene,
  Vector3,
  type WebGLRenderer,
} from 'three';
import type { Framing, Marker } from '../core/pictures/plan.js';
import { halfHeightAt } from './cameras.js';
import { shadowMaterial, sunkBelow } from './materials.js';
import { FAINT_LAYER, type PosedModel } from './posed-model.js';

/** As much of three.js's renderer as a viewport uses. */
export type SceneRenderer = Pick<WebGLRenderer, 'autoClear' | 'setClearColor' | 'clear'> & {
  render(scene: Scene, camera: Camera): void;
};

export interface Palette {
  background: number;
  grid: number;
  shadow: number;
}

export const LIGHT: Palette = { background: 0xf1f3f6, grid: 0xaab2bf, shadow: 0xc8cdd6 };
export const DARK: Palette = { background: 0x23272f, grid: 0x566070, shadow: 0x15181d };

const MARKER_COLOURS = { error: 0xe01b24, warning: 0xe69500, info: 0x3584e4 };
/** The mark's radius, as a share of half the picture's height. */
const MARKER_SIZE = 0.13;
const GRID_CELLS = 14;

function ring(inner: number, outer: number, color: number, renderOrder: number): Mesh<RingGeometry, MeshBasicMaterial> {
  const material = new MeshBasicMaterial({ color, depthTest: false, transparent: true });
  return Object.assign(new Mesh(new RingGeometry(inner, outer, 32), material), { renderOrder });
}

/** In cells. From the side it is two darker lines, one of which is seen end on. */
function gridGeometry(palette: Palette, edgeOn: boolean): BufferGeometry {
  const [line, background] = [new Color(palette.grid), new Color(palette.background)];
  const colourAt = (x: number, z: number): Color =>
    edgeOn
      ? line.clone().multiplyScalar(0.45)
      : line.clone().lerp(background, Math.min(Math.hypot(x, z) / GRID_CELLS, 1) ** 0.8);
  const reach = edgeOn ? 0 : GRID_CELLS;
  const ends: [x: number, z: number][] = [];
  for (let across = -reach; across <= reach; across++)
    for (let along = -GRID_CELLS; along < GRID_CELLS; along += 2)
      ends.push([across, along], [across, along + 2], [along, across], [along + 2, across]);
  const points = ends.flatMap(([x, z]) => [x, 0, z]);
  const colours = ends.flatMap(([x, z]) => colourAt(x, z).toArray());
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(points, 3))
    .setAttribute('color', new Float32BufferAttribute(colours, 3));
}

/** A floor grid with a shadow, and the models on it. */
export class Viewport {
  palette = LIGHT;
  readonly #renderer: SceneRenderer;
  readonly #models = new Scene();
  readonly #floor = new Scene();

  readonly #grid = new LineSegments(
    new BufferGeometry(),
    new LineBasicMaterial({ vertexColors: true, depthWrite: false, depthTest: false }),
  );
  readonly #shadow = shadowMaterial();
  readonly #ring = ring(0.82, 1, 0, 4);
  /** The ring lies on a white one with dark edges, so that it shows on a model of its own colour. */
  readonly #marker = new Group().add(ring(0.76, 1.15, 0x1f2328, 2), ring(0.76, 1.09, 0xffffff, 3), this.#ring);

  readonly #grids = new Map<string, BufferGeometry>();

  constructor(renderer: SceneRenderer) {
    this.#renderer = renderer;
    renderer.autoClear = false;

    this.#grid.frustumCulled = false;
    this.#floor.add(this.#grid);
    this.#models.matrixWorldAutoUpdate = false;
  }

  /** Draws posed models into the renderer's current viewport. The first casts the shadow and bears the marker. */
  draw(models: PosedModel[], framing: Framing, camera: Camera, target: Vector3, marker?: Marker): void {
    const renderer = this.#renderer;
    camera.updateMatrixWorld();
    camera.layers.enable(FAINT_LAYER);
    models[0].showSolid(framing.solid);
    renderer.setClearColor(this.palette.background);
    renderer.clear();
    // Seen from floor level, a shadow has no area.
    if (camera instanceof PerspectiveCamera) this.#drawShadow(models[0], framing.floor, camera);
    this.#layGrid(framing, target, camera instanceof OrthographicCamera);
    renderer.render(this.#floor, camera);

    this.#models.clear().add(...models.map(({ root }) => root));

    if (marker && (marker.node >= 0 || marker.position)) {
      this.#ring.material.color.set(MARKER_COLOURS[marker.severity]);
      this.#marker.position.copy(models[0].placeOf(marker));
      this.#marker.quaternion.copy(camera.quaternion);
      this.#marker.scale.setScalar(MARKER_SIZE * halfHeightAt(camera, this.#marker.position));
      this.#models.add(this.#marker);
      this.#marker.updateMatrixWorld();
    }
    // Soles may dip 1 cm, on a 1.75 m body, before they are striped. The value goes to a shader, so it stays finite.
    sunkBelow.value = framing.floorless ? -1e30 : framing.floor - 0.006 * framing.size;
    renderer.render(this.#models, camera);
  }

  /** The model is drawn again, flattened onto the floor by the view matrix: far cheaper than a shadow map. */
  #drawShadow(posed: PosedModel, floor: number, camera: Camera): void {
    const away = new Vector3(0.35, 0, -0.25).transformDirection(camera.matrixWorld).multiplyScalar(0.4);
    const flatten = new Matrix4()
      .makeBasis(new Vector3(1, 0, 0), away.clone().setY(0), new Vector3(0, 0, 1))
      .setPosition(-away.x * floor, floor, -away.z * floor);
    const flat = camera.clone();
    flat.layers.set(0);
    flat.matrixWorldAutoUpdate = false;
    flat.matrixWorldInverse.multiplyMatrices(camera.matrixWorldInverse, flatten);
    this.#shadow.color.setHex(this.palette.shadow);
    this.#models.clear().add(posed.root).overrideMaterial = this.#shadow;
    this.#renderer.render(this.#models, flat);
    this.#models.overrideMaterial = null;
  }

  /** Lines stay fixed in the world, so travel shows, and fade with distance from the action. */
  #layGrid({ size, floor }: Framing, target: Vector3, edgeOn: boolean): void {
    const cell = 2 ** Math.round(Math.log2(size / 6));
    const [x, z] = [Math.round(target.x / cell), Math.round(target.z / cell)];
    this.#grid.position.set(x * cell, floor, z * cell);
    this.#grid.scale.setScalar(edgeOn ? cell * 50 : cell);
    const key = `${this.palette.grid} ${edgeOn}`;
    this.#grid.geometry = this.#grids.get(key) ?? gridGeometry(this.palette, edgeOn);
    this.#grids.set(key, this.#grid.geometry);
  }
}
