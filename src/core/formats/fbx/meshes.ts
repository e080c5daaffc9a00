import type { Document, Mesh, Node, Skin } from '@gltf-transform/core';
import { KHRNodeVisibility } from '@gltf-transform/extensions';
import { Matrix4 } from '../../base/algebra.js';
import { type FBXBlendShapeChannelData, getChildren } from './babylon/index.js';
import { type DualSkinError, measureDualSkin, warnOfDualSkins } from './dual-quaternion.js';
import { type Geometry, readGeometry } from './geometry.js';
import type { ModelNodes } from './hierarchy.js';
import type { MaterialBuilder } from './materials.js';
import { readBlendShapes, restWeights, targetNames } from './morphs.js';
import { buildPrimitive, type MeshSource } from './primitives.js';
import { kindOf, numericProperties } from './records.js';
import { type FbxModel, type FbxScene, warn } from './scene.js';
import { readBinding } from './skinning.js';
import { SkinBuilder } from './skins.js';
import { type BakedTransform, geometricMatrix } from './transforms.js';

/**
 * Attaches meshes and skins to the nodes, and returns the blend-shape channels of each node that has any. `poses` are the
 * rest pose and then each take.
 */
export async function buildMeshes(
  document: Document,
  scene: FbxScene,
  built: ModelNodes[],
  materials: MaterialBuilder,
  poses: BakedTransform[][],
): Promise<Map<Node, FBXBlendShapeChannelData[]>> {
  const { graph, bakedUnit } = scene;
  const skins = new SkinBuilder(document, scene, built);
  const blendShapes = readBlendShapes(graph);
  const instances = new Map<string, { mesh: Mesh; skin?: Skin; channels: FBXBlendShapeChannelData[] }>();
  const morphed = new Map<Node, FBXBlendShapeChannelData[]>();
  const dualErrors: DualSkinError[] = [];

  for (const [at, model] of scene.models.entries()) {
    const { node } = built[at];
    const record = getChildren(graph, model.id, 'Geometry').find((candidate) => kindOf(candidate.node) === 'Mesh');
    if (!record) continue;
    // glTF has no geometric transform, so it goes into the vertices; instances share a mesh while it is the same.
    const geometric = geometricMatrix(model.transform);
    const key = [record.id, geometric.elements, materials.idsOf(model)].join();

    let instance = instances.get(key);
    if (!instance) {
      const geometry = readGeometry(record.node);
      if (geometry.corners.length === 0) continue;
      geometry.name ||= model.name;
      const binding = readBinding(scene, record.id, geometry);
      const channels = blendShapes
        .filter(({ geometryId }) => geometryId === record.id)
        .flatMap((shape) => shape.channels);
      if (binding?.dualShares) {
        const error = measureDualSkin(scene, { binding, geometry, geometric }, poses);
        dualErrors.push(error);
        if (error.corrective) channels.push(error.corrective);
      }
      const bound = binding && { ...skins.bind(binding, node), influences: binding.influences };
      const matrix = (bound?.toBindSpace ?? new Matrix4().makeScale(bakedUnit, bakedUnit, bakedUnit)).multiply(
        geometric,
      );
      const mesh = await buildMesh(document, { geometry, matrix, channels, skinning: bound }, model, materials);
      for (const { message } of channels.flatMap((channel) => channel.diagnostics)) {
        warn(scene, 'IN_BETWEENS_DROPPED', `Mesh "${geometry.name}": ${message}`);
      }
      instance = { mesh, skin: bound?.skin, channels };
      instances.set(key, instance);
    }
    node.setMesh(instance.mesh).setSkin(instance.skin ?? null);
    if (numericProperties(model.record).get('Visibility') === 0)
      node.setExtension(
        KHRNodeVisibility.EXTENSION_NAME,
        document.createExtension(KHRNodeVisibility).createVisibility().setVisible(false),
      );
    if (instance.channels.length > 0) morphed.set(node, instance.channels);
  }
  skins.finish();
  warnOfDualSkins(scene, dualErrors);
  return morphed;
}

function trianglesByMaterial({ materialOf }: Geometry): [slot: number, triangles: number[]][] {
  const groups = new Map<number, number[]>();
  for (let triangle = 0; triangle < materialOf.length; triangle++) {
    const group = groups.get(materialOf[triangle]);
    if (group) group.push(triangle);
    else groups.set(materialOf[triangle], [triangle]);
  }
  return [...groups].sort(([a], [b]) => a - b);
}

async function buildMesh(
  document: Document,
  source: MeshSource,
  model: FbxModel,
  materials: MaterialBuilder,
): Promise<Mesh> {
  const { geometry, channels } = source;
  const mesh = document.createMesh(geometry.name);
  for (const [slot, triangles] of trianglesByMaterial(geometry)) {
    const { material, textured } = await materials.get(
      model,
      slot,
      geometry.uvSets.map(({ name }) => name),
    );
    mesh.addPrimitive(buildPrimitive(document, source, triangles, textured).setMaterial(material));
  }
  return channels.length > 0
    ? mesh.setWeights(restWeights(channels)).setExtras({ targetNames: targetNames(channels) })
    : mesh;
}
