import { WebGLRenderer } from 'three';
import { Actor } from './actor.js';
import type { SheetPage } from './plan.js';
import { frameCamera, Stage } from './stage.js';

// Multisampling doubles the time that a software renderer takes.
const renderer = new WebGLRenderer({ antialias: false, preserveDrawingBuffer: true });
const stage = new Stage(renderer);
let actors: Actor[] = [];

const page: SheetPage = {
  async load() {
    for (const actor of actors.splice(0)) actor.dispose();
    const files = [...(document.querySelector('input')?.files ?? [])];
    actors = await Promise.all(files.map(async (file) => Actor.load(await file.arrayBuffer())));
  },

  draw({ tile: [width, height], strips, shots }) {
    const canvas = renderer.domElement;
    if (canvas.width !== width * shots.length || canvas.height !== height * strips.length)
      renderer.setSize(width * shots.length, height * strips.length, false);
    renderer.setScissorTest(true);
    for (const [row, { view, framing, appearances }] of strips.entries()) {
      for (const [column, { time, marker }] of shots.entries()) {
        const cast = appearances.map(({ model, clip, cast: part, ghost }) => {
          if (ghost) actors[model].makeGhost();
          actors[model].showBones(part);
          actors[model].pose(clip, time);
          return actors[model];
        });
        const area = [column * width, (strips.length - 1 - row) * height, width, height] as const;
        renderer.setViewport(...area);
        renderer.setScissor(...area);
        const { camera, target } = frameCamera(
          view,
          framing,
          width / height,
          cast[0].position(appearances[0].cast.hips),
        );
        stage.draw(cast, framing, camera, target, appearances[0].model === 0 ? marker : undefined);
      }
    }
    if (renderer.getContext().isContextLost()) throw new Error('the WebGL context was lost');
    return canvas.toDataURL('image/png').split(',')[1];
  },
};

Object.assign(globalThis, { sheetPage: page });
