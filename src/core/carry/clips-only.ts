import { keepLength } from '../edit/keys.js';
import type { Clip } from '../formats/clip.js';
import { createDocument } from '../formats/gltf/build.js';
import { type WriteOptions, writeAsset } from '../formats/write.js';
import type { OpenFile } from '../gate/open.js';
import { sceneNodes } from '../motion/extract.js';
import { lineage, type Rig } from '../motion/model.js';

/** A clip without the tracks that need a mesh or a material. */
export function withoutMeshTracks(rig: Rig, clip: Clip): Clip {
  return keepLength(rig, { ...clip, tracks: clip.tracks.filter(({ path }) => path !== 'weights'), otherTracks: [] });
}

/** A GLB of the clips, with the file's skeleton, the other nodes that they move, and nothing else. */
export function writeClipsOnly(
  { asset, model: { rig } }: OpenFile,
  clips: Clip[],
  options?: WriteOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const document = createDocument();
  const originals = sceneNodes(asset.document);
  const moved = new Set(clips.flatMap(({ tracks }) => tracks.map(({ node }) => node)));
  const needed = [...new Set([...rig.joints, ...moved].flatMap((node) => lineage(rig, node)))].sort((a, b) => a - b);
  const copies = new Map(
    needed.map((node) => {
      const original = originals[node];
      return [
        node,
        document
          .createNode(rig.names[node])
          .setTranslation(original.getTranslation())
          .setRotation(original.getRotation())
          .setScale(original.getScale())
          .setExtras(original.getExtras()),
      ];
    }),
  );
  const skins = new Map<number, ReturnType<typeof document.createSkin>>();
  for (const [node, copy] of copies) {
    (copies.get(rig.parents[node]) ?? document.getRoot().listScenes()[0]).addChild(copy);
    const top = lineage(rig, node).at(-1) as number;
    if (rig.joints.includes(node)) skins.set(top, (skins.get(top) ?? document.createSkin()).addJoint(copy));
  }
  const sourceIndices = rig.names.map((_, node) => needed.indexOf(node));
  return writeAsset({ ...asset, document, bytes: undefined }, { rig: { sourceIndices }, clips }, options);
}
