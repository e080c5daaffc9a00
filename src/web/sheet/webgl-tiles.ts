import { WebGLRenderer } from 'three';
import type { TileRenderer } from './tile-renderer.js';

/** What the browser calls a GPU that it, or the system, only emulates. */
const EMULATED = /swiftshader|llvmpipe|softpipe|software|basic render/i;

/** Draws through WebGL, multisampled. */
export class WebGlTiles extends WebGLRenderer implements TileRenderer {
  #tile = [0, 0];

  /** Undefined if there is no WebGL; or if it is emulated, unless that will do. */
  static start(evenEmulated: boolean): WebGlTiles | undefined {
    const canvas = document.createElement('canvas');
    const context = canvas.getContext('webgl2', { antialias: true, preserveDrawingBuffer: true });
    if (!context) return undefined;
    const names = context.getExtension('WEBGL_debug_renderer_info');
    const isEmulated = EMULATED.test(context.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER));
    return evenEmulated || !isEmulated ? new WebGlTiles({ canvas, context }) : undefined;
  }

  /** three.js uploads each mesh and texture when it is first drawn. */
  async load(): Promise<void> {}

  begin([width, height]: [number, number], columns: number, rows: number): void {
    this.#tile = [width, height];
    if (this.domElement.width !== width * columns || this.domElement.height !== height * rows)
      this.setSize(width * columns, height * rows, false);
    this.setScissorTest(true);
  }

  inTile(column: number, row: number, draw: () => void): void {
    const [width, height] = this.#tile;
    const area = [column * width, this.domElement.height - (row + 1) * height, width, height] as const;
    this.setViewport(...area);
    this.setScissor(...area);
    draw();
  }

  finish(canvas: CanvasRenderingContext2D, top: number): void {
    canvas.drawImage(this.domElement, 0, top);
    if (this.getContext().isContextLost()) throw new Error('the WebGL context was lost');
  }
}
