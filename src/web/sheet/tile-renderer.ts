import type { Object3D } from 'three';
import type { SceneRenderer } from '../viewport.js';

/** Draws a grid of pictures, one tile at a time. */
export interface TileRenderer extends SceneRenderer {
  /** Takes these models in place of those before. */
  load(roots: Object3D[]): Promise<void>;
  /** Starts a grid. The tile's size is in pixels. */
  begin(tile: [width: number, height: number], columns: number, rows: number): void;
  /** Whatever `draw` renders goes into this tile, counted from the top left. */
  inTile(column: number, row: number, draw: () => void): void;
  /** Puts the grid on a canvas, `top` pixels down. */
  finish(canvas: CanvasRenderingContext2D, top: number): void;
}
