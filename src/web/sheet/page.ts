import type { SheetPlan } from '../../core/pictures/plan.js';
import type { SheetPage } from '../../core/pictures/sheet-page.js';
import { closeCamera, frameCamera } from '../cameras.js';
import { PosedModel } from '../posed-model.js';
import { Viewport } from '../viewport.js';
import { layOutSheet } from './captions.js';
import { encoded, smallCopies } from './encode.js';
import { SoftwareTiles } from './software-tiles.js';
import type { TileRenderer } from './tile-renderer.js';
import { WebGlTiles } from './webgl-tiles.js';

const canvas = document.createElement('canvas');
const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true }) as CanvasRenderingContext2D;
let tiles: TileRenderer;
let viewport: Viewport;
let models: PosedModel[] = [];

function drawGrid({ tile, strips, shots }: SheetPlan, top: number): void {
  const aspect = tile[0] / tile[1];
  tiles.begin(tile, shots.length, strips.length);
  for (const [column, { time, marker, closeUp, morph }] of shots.entries()) {
    for (const [row, { view, framing, shown }] of strips.entries()) {
      const drawn = shown.map(({ model, clip, skeleton, ghost }) => {
        if (ghost) models[model].makeGhost();
        models[model].showBones(skeleton);
        models[model].pose(clip, time, morph);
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
  tiles.finish(context, top);
}

const page: SheetPage = {
  async start(graphics) {
    const webgl = graphics === 'software' ? undefined : WebGlTiles.start(graphics === 'webgl');
    tiles = webgl ?? (await SoftwareTiles.start());
    viewport = new Viewport(tiles);
  },

  async load() {
    for (const posed of models.splice(0)) posed.dispose();
    const files = [...(document.querySelector('input')?.files ?? [])];
    models = await Promise.all(files.map(async (file) => PosedModel.load(await file.arrayBuffer())));
    await tiles.load(models.map(({ root }) => root));
  },

  drawSheet(sheet, withSmall) {
    layOutSheet(context, sheet, (top) => drawGrid(sheet.plan, top));
    return { png: encoded(canvas, 'png'), small: withSmall ? smallCopies(canvas, sheet) : undefined };
  },

  drawRow(plan) {
    Object.assign(canvas, { width: plan.tile[0] * plan.shots.length, height: plan.tile[1] });
    drawGrid(plan, 0);
    return encoded(canvas, 'png');
  },
};

Object.assign(globalThis, { sheetPage: page });
