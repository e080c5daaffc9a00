import { projectInMemory } from '../../src/core/commands/check/check-bytes.js';
import { checkChange } from '../../src/core/commands/check/check-change.js';
import { createIO, writeGlb } from '../../src/core/formats/gltf/io.js';
import { findingsOf } from '../../src/core/gate/verdict.js';

const NO_PICTURES = { sheets: false, reviews: false, model: false };

const bytesOf = async (source) =>
  typeof source === 'string' ? Buffer.from(source) : source instanceof Uint8Array ? source : writeGlb(source);

export async function projectOf(files, config = {}) {
  const named = Object.entries(files).map(async ([name, source]) => ({ name, bytes: await bytesOf(source) }));
  return projectInMemory(await Promise.all(named), { config });
}

/** The report on a file whose earlier version was `before`, in this thread. `beside` are files that did not change. */
export async function changeOf(before, after, { config = {}, beside = {}, path = 'hero.glb', ...change } = {}) {
  const { formerPath = path } = change;
  const today = await projectOf({ ...beside, ...(after && { [path]: after }) }, config);
  const past = await projectOf({ ...beside, [formerPath]: before }, config);
  const status = !after ? 'deleted' : formerPath === path ? 'modified' : 'moved';
  const unchanged = Object.keys(beside).filter((name) => name.endsWith('.glb'));
  const job = { path, pictures: NO_PICTURES, change: { status, judges: true, unchanged, ...change } };
  return (await checkChange(today, past, job)).report;
}

/** "error clip-lost", for each finding of the rule about changes. */
export const regressionsIn = ({ findings }) =>
  findings.filter(({ rule }) => rule === 'regression').map(({ severity, code }) => `${severity} ${code}`);

/** The errors and warnings. */
export const reportedIn = (file) => findingsOf(file).filter(({ severity }) => severity !== 'info');

/** A GLB that has been read, changed by `edit` and written again. */
export async function rewritten(glb, edit) {
  const document = await createIO().readBinary(await bytesOf(glb));
  await edit(document);
  return writeGlb(document);
}

export const primitivesOf = (document) =>
  document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives());

/** Takes a joint out, as "Only Deform Bones" does: what it carried hangs from its parent, where it was. */
export function withoutJoint(document, joint) {
  const parent = joint.getParentNode();
  for (const child of joint.listChildren()) {
    const offset = child.getTranslation().map((value, k) => value + joint.getTranslation()[k]);
    parent.addChild(child.setTranslation(offset));
  }
  const [skin] = document.getRoot().listSkins();
  const [slot, above] = [joint, parent].map((node) => skin.listJoints().indexOf(node));
  const binds = skin.getInverseBindMatrices();
  binds.setArray(binds.getArray().filter((_, at) => Math.floor(at / 16) !== slot));
  for (const primitive of primitivesOf(document)) {
    const slots = primitive.getAttribute('JOINTS_0');
    slots.setArray(slots.getArray().map((own) => (own === slot ? above : own > slot ? own - 1 : own)));
  }
  for (const animation of document.getRoot().listAnimations())
    for (const channel of animation.listChannels()) if (channel.getTargetNode() === joint) channel.dispose();
  joint.dispose();
}
