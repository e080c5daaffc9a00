import { disposeIfUnused } from '../formats/gltf/accessors.js';
import { scaleOf } from '../rig/size.js';
import { type Body, nodesSkinnedBy } from './body.js';
import { applySkin, planSkin } from './join-skin.js';

/** Metres, on a 1.75 m character: the rounding of one bind pose that was exported once for each mesh. */
const ROUNDING = 2e-5;

/** Makes one skin of those of the body that share joints and a bind pose. The others stay as they are. */
export function mergeSkins(body: Body): void {
  const { model, skin: main } = body;
  const itself = new Map([...model.rig.names.keys()].map((node) => [node, node]));
  for (const skin of model.skins) {
    const nodes = nodesSkinnedBy(body, skin);
    if (skin === main || nodes.length === 0 || !skin.nodes.some((joint) => main?.nodes.includes(joint))) continue;
    // A mesh that two skins deform cannot be renumbered for one of them.
    const isShared = body.nodes.some(
      (other) => !nodes.includes(other) && nodes.some((node) => node.getMesh() === other.getMesh()),
    );
    const plan = planSkin(model, skin, body, itself, () => -1);
    if (isShared || !(plan.difference < ROUNDING * scaleOf(body.character))) continue;

    const old = nodes[0].getSkin();
    const inverseBinds = old?.getInverseBindMatrices() ?? null;
    applySkin(body, nodes, plan, true);
    old?.dispose();
    disposeIfUnused(inverseBinds);
  }
}
