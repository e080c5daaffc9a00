import { WebGLRenderer } from 'three';
import type { SheetPage } from '../core/pictures/plan.js';
import { closeCamera, frameCamera } from './cameras.js';
import { PosedModel } from './posed-model.js';
import { smoothEdges } from './smooth-edges.js';
import { Viewport } from './viewport.js';

const renderer = new WebGLRenderer({ antialias: false, preserveDrawingBuffer: true });
const viewport = new Viewport(renderer);
let models: PosedModel[] = [];

const page: SheetPage = {
  async load() {
    for (const posed of models.splice(0)) posed.dispose();
    const files = [...(document.querySelector('input')?.files ?? [])];
    models = await Promise.all(files.map(async (file) => PosedModel.load(await file.arrayBuffer())));
  },

  draw({ tile: [width, height], strips, shots }) {
    const canvas = renderer.domElement;
    if (canvas.width !== width * shots.length || canvas.height !== height * strips.length)
      renderer.setSize(width * shots.length, height * strips.length, false);
    renderer.setScissorTest(true);
    for (const [row, { view, framing, shown }] of strips.entries()) {
      for (const [column, { time, marker, closeUp }] of shots.entries()) {
        const drawn = shown.map(({ model, clip, skeleton, ghost }) => {
          if (ghost) models[model].makeGhost();
          models[model].showBones(skeleton);
          models[model].pose(clip, time);
          return models[model];
        });
        const area = [column * width, (strips.length - 1 - row) * height, width, height] as const;
        renderer.setViewport(...area);
        renderer.setScissor(...area);
        const mark = shown[0].model === 0 ? marker : undefined;
        const { camera, target } =
          closeUp && mark
            ? closeCamera(view, framing, width / height, drawn[0].placeOf(mark), closeUp)
            : frameCamera(view, framing, width / height, drawn[0].position(shown[0].skeleton.hips));
        viewport.draw(drawn, framing, camera, target, mark);
      }
    }
    smoothEdges(renderer);
    if (renderer.getContext().isContextLost()) throw new Error('the WebGL context was lost');
    return canvas.toDataURL('image/png').split(',')[1];
  },
};

Object.assign(globalThis, { sheetPage: page });
