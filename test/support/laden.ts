import { makeInThread } from '../../bench/in-thread.js';
import { addChannel } from '../../fixtures/animation.js';
import { createCharacter } from '../../fixtures/character.js';
import { square, withMorphs } from '../../fixtures/parts.js';
import { describeOmission } from '../../src/core/account/omission.js';
import { convertFile } from '../../src/core/commands/convert/convert.js';
import { editFile } from '../../src/core/commands/edit/edit.js';
import { fixFile } from '../../src/core/commands/fix/fix.js';
import { packFiles } from '../../src/core/commands/pack/pack.js';
import { retargetFiles } from '../../src/core/commands/retarget/retarget.js';
import { createAccessor } from '../../src/core/formats/gltf/build.js';
import { packGlb } from '../../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../../src/core/formats/gltf/io.js';
import { asGltf, nodeNamed, projectWith, scratch } from './helpers.js';

/** The sample character with a sword in its hand, a ball beside it, a joint for a tail and two morph targets. */
export function equipped(recipes = []) {
  const document = withMorphs(createCharacter(recipes, { mesh: 'tiny' }), {
    Smile: [0, 0.001, 0],
    Blink: [0.001, 0, 0],
  });
  nodeNamed(document, 'hand_r').addChild(square(document, 'Sword', [0, 0, 0]));
  square(document, 'Ball', [0, 0, 0]).setTranslation([1, 1, 0]);
  const tail = document.createNode('tail').setTranslation([0, 0, -0.1]);
  nodeNamed(document, 'pelvis').addChild(tail);
  const [skin] = document.getRoot().listSkins();
  const binds = skin.addJoint(tail).getInverseBindMatrices();
  const [x, y, z] = tail.getWorldTranslation();
  binds.setArray(Float32Array.of(...binds.getArray(), 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1));
  return document;
}

/** As a GLB, in which the sword can be hidden. `change` is given the JSON last. */
export async function stored(document, change = (_json) => {}) {
  const { json, bin } = asGltf(await writeGlb(document));
  json.buffers[0].uri = undefined;
  const sword = json.nodes.find(({ name }) => name === 'Sword');
  if (sword) sword.extensions = { KHR_node_visibility: { visible: true } };
  json.extensionsUsed = sword && ['KHR_node_visibility', 'KHR_animation_pointer'];
  change(json);
  return packGlb(json, bin);
}

/**
 * A walk, a wave and a pose on that character. Half way through the first two, the sword and the tail have turned a
 * quarter about Y and the ball has risen 1 m; the sword is hidden for a moment; and each has events and extras.
 */
export function laden() {
  const document = equipped(['Walk', 'Wave']);
  const accessor = (...values) => createAccessor(document, 'SCALAR', Float32Array.from(values));
  const quarter = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
  const key = (animation, node, path, times, ...values) =>
    addChannel(document, animation, nodeNamed(document, node), path, times, Float32Array.from(values.flat()));
  for (const animation of document.getRoot().listAnimations()) {
    const [end] = animation.listSamplers()[0].getInput().getMax([]);
    const times = accessor(0, end / 2, end);
    for (const node of ['Sword', 'tail']) key(animation, node, 'rotation', times, [0, 0, 0, 1], quarter, [0, 0, 0, 1]);
    key(animation, 'Ball', 'translation', times, [1, 1, 0], [1, 2, 0], [1, 1, 0]);
    const sampler = document
      .createAnimationSampler()
      .setInterpolation('STEP')
      .setInput(accessor(0, 0.2, 0.4));
    sampler.setOutput(createAccessor(document, 'SCALAR', Uint8Array.of(1, 0, 1)));
    const channel = document
      .createAnimationChannel()
      .setTargetNode(nodeNamed(document, 'Sword'))
      .setTargetPath('weights');
    animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
    const events = [
      { name: 'early', time: 0.1 },
      { name: 'late', frame: 27 },
    ];
    animation.setExtras({ author: { id: 7 }, events });
  }
  key(document.createAnimation('Aim_Pose'), 'upperarm_r', 'rotation', accessor(0), quarter);
  return stored(document, (json) => {
    const node = json.nodes.findIndex(({ name }) => name === 'Sword');
    const pointer = `/nodes/${node}/extensions/KHR_node_visibility/visible`;
    for (const { channels } of json.animations.slice(0, 2))
      channels.at(-1).target = { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } };
  });
}

/** Every command that writes a model, run in this thread from bytes to bytes. `said` is all that it says it left out. */
export async function commandsUnder(settings = {}) {
  const folder = scratch();
  const project = await projectWith(settings, folder);
  const input = (glb) => folder.write('input.glb', glb);
  const body = (glb) => folder.write('body.glb', glb);
  const told = <Result extends { leftOut }>(result: Result) => ({
    ...result,
    said: result.leftOut.map(describeOmission),
  });
  return {
    async convert(glb, more = {}) {
      const result = await convertFile(project, {
        path: input(glb),
        settings: { tolerance: 0.1, meshopt: false, ...more },
      });
      return { ...result, said: result.warnings.map(({ message }) => message) };
    },
    fix: async (glb, job = {}) => told(await fixFile(project, { path: input(glb), ...job })),
    edit: async (glb, edits = {}) =>
      told(await editFile(project, { path: input(glb), out: folder.path('out.glb'), edits })),
    pack: async (glb, onto?, job = {}) =>
      told(await packFiles(project, { sources: [input(glb)], onto: onto && body(onto), additive: true, ...job })),
    async retarget(glb, to, job = {}) {
      const plain = { sourceMaps: [], minQuality: 'good', targetClips: false, sheets: false };
      return told(await retargetFiles(project, { sources: [input(glb)], to: body(to), ...plain, ...job }));
    },
    async build(glb, onto, { entry = {}, tier = {}, ...more } = {}) {
      const recipe = {
        body: body(onto),
        clips: [{ from: input(glb), ...entry }],
        tiers: { a: { out: 'a.glb', ...tier } },
      };
      const { inputs, outputs } = await makeInThread(folder.write('recipe.json', { ...recipe, ...more }));
      return { glb: outputs.at(-1).made.glb, said: inputs.flatMap(({ notes, warnings }) => [...notes, ...warnings]) };
    },
  };
}
