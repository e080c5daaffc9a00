import type { SheetPlan } from '../../core/pictures/plan.js';
import { closeCamera, frameCamera } from '../../web/cameras.js';
import type { PosedModel } from '../../web/posed-model.js';
import type { SceneRenderer, Viewport } from '../../web/viewport.js';

/** Draws a grid of pictures, one tile at a time. */
export interface TileRenderer extends SceneRenderer {
  /** Starts a grid. The tile's size is in pixels. */
  begin(tile: [width: number, height: number], columns: number, rows: number): void;
  /** Whatever `draw` renders goes into this tile, counted from the top left. */
  inTile(column: number, row: number, draw: () => void): void;
}

/** Poses the models and aims the camera for each picture of a plan. `viewport` draws with `tiles`. */
export function drawGrid(plan: SheetPlan, models: PosedModel[], viewport: Viewport, tiles: TileRenderer): void {
  const { tile, strips, shots } = plan;
  const aspect = tile[0] / tile[1];
  tiles.begin(tile, shots.length, strips.length);
  for (const [column, { time, marker, closeUp, morph }] of shots.entries()) {
    for (const [row, { view, framing, shown }] of strips.entries()) {
      const drawn = shown.map(({ model, clip, skeleton, ghost }) => {
        if (ghost) models[model].makeGhost();
        models[model].showBones(skeleton);
        // Both views of a clip's own sheet show one pose.
        if (shown !== strips[row - 1]?.shown || shown.length > 1) models[model].pose(clip, time, morph);
        return models[model];
      });
      const mark = shown[0].model === 0 || marker?.position ? marker : undefined;
      const { camera, target } =
        closeUp && mark
          ? closeCamera(view, framing, aspect, drawn[0].placeOf(mark), closeUp)
          : frameCamera(view, framing, aspect, drawn[0].position(shown[0].skeleton.hips));
      tiles.inTile(column, row, () => viewport.draw(drawn, framing, camera, target, mark));
    }
  }
}
