import { bvhClip } from '../fixtures/bvh.js';
import { createCharacter, editLastClip } from '../fixtures/character.js';
import { splitContainer } from '../src/core/formats/gltf/container.js';
import { packGlb } from '../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../src/core/formats/gltf/io.js';

/** The sample character walking on for `frames`, in nested copies of its body until it has `vertices`. */
export function denseWalk(vertices: number, frames: number): Promise<Uint8Array> {
  const document = editLastClip(createCharacter(['Walk']), ({ clip, frames: cycle, timeline }) => ({
    ...clip,
    duration: (frames - 1) * timeline.times[1],
    tracks: clip.tracks.map((track) => ({
      ...track,
      times: Float32Array.from({ length: frames }, (_, frame) => frame / 30),
      values: Float32Array.from(
        { length: frames * track.size },
        (_, at) => track.values[at % ((cycle - 1) * track.size)],
      ),
    })),
  }));
  const [mesh] = document.getRoot().listMeshes();
  const originals = mesh.listPrimitives();
  const own = originals.reduce((sum, primitive) => sum + (primitive.getAttribute('POSITION')?.getCount() ?? 0), 0);
  for (let copy = 1; copy * own < vertices; copy++) {
    for (const original of originals) {
      const primitive = original.clone();
      for (const name of original.listSemantics())
        primitive.setAttribute(name, original.getAttribute(name)?.clone() ?? null);
      // Each copy lies a little inside the last, so that no vertex is a duplicate.
      const positions = primitive.getAttribute('POSITION')?.getArray() as Float32Array;
      const normals = primitive.getAttribute('NORMAL')?.getArray() as Float32Array;
      primitive.getAttribute('POSITION')?.setArray(positions.map((value, at) => value - copy * 1e-4 * normals[at]));
      mesh.addPrimitive(primitive.setIndices(original.getIndices()?.clone() ?? null));
    }
  }
  return writeGlb(document);
}

/** A BVH take at 120 fps. */
export function longTake(minutes: number): string {
  const [head, motion] = bvhClip('Walk').split(/Frames:.*\nFrame Time:.*\n/);
  const cycle = motion
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(Number));
  const lines = Array.from({ length: (cycle.length - 1) * 4 }, (_, at) =>
    cycle[at >> 2].map((value, k) => (value + ((cycle[(at >> 2) + 1][k] - value) * (at % 4)) / 4).toFixed(4)).join(' '),
  );
  const frames = Array.from({ length: minutes * 60 * 120 }, (_, frame) => lines[frame % lines.length]);
  return `${head}Frames: ${frames.length}\nFrame Time: 0.0083333\n${frames.join('\n')}\n`;
}

/** One file of a library: ten clips, unlike any other file's. */
export function libraryFile(index: number): Promise<Uint8Array> {
  const acts = ['Idle', 'Walk', 'Wave', 'Jump', 'WalkForward'] as const;
  return writeGlb(createCharacter([...acts, ...acts].map((act, at) => ({ act, name: `${act}_${index}_${at}` }))));
}

/** One file of many clips. In every fourth a joint spins, which `fix` repairs. */
export function manyClips(clips: number): Promise<Uint8Array> {
  const recipes = [
    { act: 'Idle' },
    { act: 'Walk' },
    { act: 'Jump' },
    { act: 'Wave', defect: 'limbSpin', amount: 70 },
  ] as const;
  return writeGlb(createCharacter([...recipes], { mesh: 'tiny' })).then((glb) => {
    const { json, bin = new Uint8Array() } = splitContainer(glb);
    const { animations = [] } = json;
    const copies = Array.from({ length: clips }, (_, at) => ({
      ...animations[at % 4],
      name: `${animations[at % 4].name}_${at}`,
    }));
    return packGlb({ ...json, animations: copies }, bin);
  });
}

/** The sample character with longer forearms and no clips, onto which its clips must be retargeted. */
export function longArmed(): Promise<Uint8Array> {
  const document = createCharacter([], { mesh: 'tiny' });
  for (const node of document.getRoot().listNodes())
    if (node.getName().startsWith('lowerarm')) node.setTranslation([1.1 * node.getTranslation()[0], 0, 0]);
  return writeGlb(document);
}
