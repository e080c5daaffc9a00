import { WebGLRenderer } from 'three';
import { drawGrid } from '../../src/node/render/grid.js';
import { PosedModel } from '../../src/web/posed-model.js';
import { Viewport } from '../../src/web/viewport.js';

// Runs in a page: a sheet's grid as three.js's own renderer draws it, which is what the player shows.

class WebGlTiles extends WebGLRenderer {
  begin([width, height], columns, rows) {
    this.tile = [width, height];
    this.setSize(width * columns, height * rows, false);
    this.setScissorTest(true);
  }

  inTile(column, row, draw) {
    const [width, height] = this.tile;
    const area = [column * width, this.domElement.height - (row + 1) * height, width, height];
    this.setViewport(...area);
    this.setScissor(...area);
    draw();
  }
}

const tiles = new WebGlTiles({ antialias: true, preserveDrawingBuffer: true });
const viewport = new Viewport(tiles);

/** The GLBs, and the PNG that is returned, are in base64. */
globalThis.drawInWebGl = async (glbs, plan) => {
  const bytesOf = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;
  drawGrid(plan, await Promise.all(glbs.map((glb) => PosedModel.load(bytesOf(glb)))), viewport, tiles);
  return tiles.domElement.toDataURL().split(',')[1];
};
