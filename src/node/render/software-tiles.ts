import {
  type Camera,
  Color,
  type ColorRepresentation,
  DoubleSide,
  InstancedMesh,
  Line,
  Matrix3,
  Matrix4,
  Mesh,
  type MeshBasicMaterial,
  type Object3D,
  Points,
  type Scene,
  SkinnedMesh,
  Vector3,
} from 'three';
import type { Pixels } from '../../core/base/platform.js';
import { LitMaterial, sunkBelow } from '../../web/materials.js';
import type { TileRenderer } from './grid.js';
import { FLAG, PIXEL_BYTES, RasterKernel, TRANSFORMED_VERTEX_BYTES } from './raster-kernel.js';
import { type Drawable, RasterMesh } from './raster-mesh.js';
import { bindTexture, uploadImage } from './raster-texture.js';

/** Three matrices and two vectors, as in wasm/raster/vertices.ts. */
const UNIFORM_FLOATS = 56;

const isDrawable = (object: Object3D): object is Drawable =>
  object instanceof Mesh || object instanceof Line || object instanceof Points;
const materialOf = (object: Drawable): MeshBasicMaterial => object.material as MeshBasicMaterial;

/** In three.js's order: the opaque, and then the transparent by `renderOrder` and from far to near. */
function inDrawingOrder(scene: Scene, camera: Camera): Drawable[] {
  const seen: Drawable[] = [];
  scene.traverseVisible((object) => isDrawable(object) && object.layers.test(camera.layers) && seen.push(object));
  const depthOf = ({ matrixWorld }: Drawable): number =>
    new Vector3().setFromMatrixPosition(matrixWorld).applyMatrix4(camera.matrixWorldInverse).z;
  const clear = seen.filter((object) => materialOf(object).transparent);
  clear.sort((a, b) => a.renderOrder - b.renderOrder || depthOf(a) - depthOf(b));
  return [...seen.filter((object) => !materialOf(object).transparent), ...clear];
}

function flagsOf(material: MeshBasicMaterial, object: Drawable): number {
  const isLit = material instanceof LitMaterial;
  return (
    (object.matrixWorld.determinant() < 0 ? FLAG.mirrored : 0) |
    (isLit ? FLAG.lit : 0) |
    (isLit && material.faceted ? FLAG.faceted : 0) |
    (material.transparent ? FLAG.blended : 0) |
    (material.depthTest ? FLAG.depthTest : 0) |
    (material.depthTest && material.depthWrite ? FLAG.depthWrite : 0) |
    (material.polygonOffset ? FLAG.depthOffset : 0)
  );
}

/** Draws a three.js scene with the rasteriser in wasm/raster. */
export class SoftwareTiles implements TileRenderer {
  autoClear = false;
  readonly #kernel = new RasterKernel();
  readonly #background = new Color();
  /** The address of each texture's image. */
  readonly #images = new Map<unknown, number>();
  #meshes = new WeakMap<object, RasterMesh>();
  #grid = { at: 0, tile: [0, 0], width: 0, height: 0 };

  /** Takes these models in place of those before. */
  load(roots: Object3D[]): void {
    this.#kernel.reset();
    this.#images.clear();
    this.#meshes = new WeakMap();
    const objects: Drawable[] = [];
    for (const root of roots) root.traverseVisible((object) => isDrawable(object) && objects.push(object));
    for (const object of objects) {
      this.#meshOf(object);
      const image = materialOf(object).map?.image as Pixels | undefined;
      if (image && !this.#images.has(image)) this.#images.set(image, uploadImage(this.#kernel, image));
    }
  }

  begin(tile: [number, number], columns: number, rows: number): void {
    const [width, height] = [tile[0] * columns, tile[1] * rows];
    this.#grid = { at: this.#kernel.scratch('grid', width * height * 3), tile, width, height };
    this.#kernel.run.setTarget(this.#kernel.scratch('tile', tile[0] * tile[1] * PIXEL_BYTES), ...tile);
  }

  inTile(column: number, row: number, draw: () => void): void {
    const { at, tile, width } = this.#grid;
    draw();
    this.#kernel.run.resolve(at + (row * tile[1] * width + column * tile[0]) * 3, width * 3);
  }

  /** The grid in RGB, until anything more is drawn. */
  get pixels(): Uint8Array {
    const { at, width, height } = this.#grid;
    return this.#kernel.channels(at, width * height * 3);
  }

  setClearColor(colour: ColorRepresentation): void {
    this.#background.set(colour);
  }

  clear(): void {
    const rgb = this.#background.getHex();
    this.#kernel.run.clear((rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16));
  }

  render(scene: Scene, camera: Camera): void {
    if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();
    const override = scene.overrideMaterial as MeshBasicMaterial | null;
    for (const object of inDrawingOrder(scene, camera)) {
      const material = override ?? materialOf(object);
      const image = this.#images.get(material.map?.image);
      if (material.map && image) bindTexture(this.#kernel, image, material.map);
      else this.#kernel.run.setTexture(0);

      const modelView = new Matrix4().multiplyMatrices(camera.matrixWorldInverse, object.matrixWorld);
      if (object instanceof SkinnedMesh) modelView.multiply(object.bindMatrixInverse);
      if (!(object instanceof InstancedMesh)) this.#draw(object, material, material.color, modelView, camera);
      else
        for (let instance = 0; instance < object.count; instance++) {
          const [placed, colour] = [new Matrix4(), new Color()];
          object.getMatrixAt(instance, placed);
          if (object.instanceColor && !override) object.getColorAt(instance, colour);
          this.#draw(object, material, colour.multiply(material.color), placed.premultiply(modelView), camera);
        }
    }
  }

  /** Keyed by object, and for a line by geometry, since the floor's grid changes its own. */
  #meshOf(object: Drawable): RasterMesh {
    const key = object instanceof Line ? object.geometry : object;
    const mesh = this.#meshes.get(key) ?? new RasterMesh(this.#kernel, object, materialOf(object));
    this.#meshes.set(key, mesh);
    return mesh;
  }

  /** Returns the address of the matrices, or 0. glTF binds every skin at the identity. */
  #uploadBones(object: Drawable): number {
    if (!(object instanceof SkinnedMesh)) return 0;
    object.skeleton.update();
    const matrices = object.skeleton.boneMatrices ?? [];
    const at = this.#kernel.scratch('bones', matrices.length * 4);
    this.#kernel.floats(at, matrices.length).set(matrices);
    return at;
  }

  #uploadUniforms(colour: Color, opacity: number, modelView: Matrix4, camera: Camera): number {
    const at = this.#kernel.scratch('uniforms', UNIFORM_FLOATS * 4);
    const uniforms = this.#kernel.floats(at, UNIFORM_FLOATS);
    const { r, g, b } = colour.clone().convertLinearToSRGB();
    const view = camera.matrixWorldInverse.elements;
    uniforms.set(modelView.elements);
    uniforms.set(new Matrix4().setFromMatrix3(new Matrix3().getNormalMatrix(modelView)).elements, 16);
    uniforms.set(camera.projectionMatrix.elements, 32);
    uniforms.set([r, g, b, opacity, view[4], view[5], view[6], camera.position.y - sunkBelow.value], 48);
    return at;
  }

  #draw(object: Drawable, material: MeshBasicMaterial, colour: Color, modelView: Matrix4, camera: Camera): void {
    const { run } = this.#kernel;
    const mesh = this.#meshOf(object);
    if (mesh.count === 0) return;
    mesh.morph();
    const vertices = this.#kernel.scratch('vertices', mesh.count * TRANSFORMED_VERTEX_BYTES);
    const uniforms = this.#uploadUniforms(colour, material.opacity, modelView, camera);
    run.transform(mesh.at, mesh.count, this.#uploadBones(object), uniforms, vertices);

    const flags = flagsOf(material, object);
    if (!(object instanceof Mesh)) {
      run.setMaterial(flags | FLAG.front | FLAG.back, 0);
      run.drawLines(vertices, mesh.indices, mesh.indexCount);
      return;
    }
    // Fronts hide most backs, which then need no shading. What is blended must come far side first.
    const bothSides = material.transparent ? [FLAG.back, FLAG.front] : [FLAG.front, FLAG.back];
    for (const side of material.side === DoubleSide ? bothSides : [FLAG.front]) {
      run.setMaterial(flags | side, material.alphaTest);
      run.drawTriangles(vertices, mesh.indices, mesh.indexCount);
    }
  }
}
