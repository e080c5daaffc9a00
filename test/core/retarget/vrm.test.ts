import { readFileSync } from 'node:fs';
import { createVRMAnimationClip, VRMAnimationLoaderPlugin, VRMLookAtQuaternionProxy } from '@pixiv/three-vrm-animation';
import { VRMCoreLoaderPlugin } from '@pixiv/three-vrm-core';
import { AnimationMixer, Euler, MathUtils, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, it } from 'vitest';
import { corpusPath } from '../../../bench/corpus.js';
import { playback } from '../../../bench/oracles/playback.js';
import { addChannel } from '../../../fixtures/animation.js';
import { createCharacter } from '../../../fixtures/character.js';
import { createAccessor } from '../../../src/core/formats/gltf/build.js';
import { splitContainer } from '../../../src/core/formats/gltf/container.js';
import { packGlb } from '../../../src/core/formats/gltf/glb-editor.js';
import { writeGlb } from '../../../src/core/formats/gltf/io.js';
import { hasCorpus, hero, nodeNamed } from '../../support/helpers.js';
import { corpusFile, figureOf, retargeted } from './support.js';

async function load(bytes, Plugin) {
  const loader = new GLTFLoader().register((parser) => new Plugin(parser));
  loader.register(() => ({ name: 'no-textures', loadTexture: async () => null }));
  return loader.parseAsync(new Uint8Array(bytes).buffer, '');
}

/** Plays the VRMA on the VRM with three-vrm, and holds every node and morph weight of the result against it. */
async function expectAsThreeVrm(vrm, vrma, lift = 0) {
  const { glb, sources } = await retargeted(vrma, vrm);
  const result = await playback(glb);
  const { scene, parser, userData } = await load(vrm, VRMCoreLoaderPlugin);
  const avatar = userData.vrmCore;
  if (avatar.lookAt) scene.add(Object.assign(new VRMLookAtQuaternionProxy(avatar.lookAt), { name: 'gaze' }));
  const [animation] = (await load(vrma, VRMAnimationLoaderPlugin)).userData.vrmAnimations;
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(createVRMAnimationClip(animation, avatar)).play();
  const nodes = await parser.getDependencies('node');
  const morphsOf = (top) =>
    top.getObjectsByProperty('isMesh', true).flatMap((mesh) => mesh.morphTargetInfluences ?? []);
  for (const share of [0.1, 0.3, 0.5, 0.7, 0.9]) {
    mixer.setTime(share * animation.duration);
    avatar.update(0);
    result.seek(0, share * animation.duration);
    for (const [at, node] of nodes.entries()) {
      const [own, other] = [node, result.nodes[at]].map((one) => one.getWorldQuaternion(new Quaternion()).normalize());
      expect(MathUtils.radToDeg(own.angleTo(other)), `${node.name} at ${share}`).toBeLessThan(0.1);
      expect(node.getWorldPosition(new Vector3()).distanceTo(result.position(at)), node.name).toBeLessThan(
        lift + 0.001,
      );
    }
    expect(morphsOf(result.scene)).toEqual(morphsOf(scene).map((weight) => expect.closeTo(weight, 2)));
  }
  return sources[0].clips[0];
}

/** A document as a GLB with one more root extension, which `make` writes from the humanoid table and the node indices. */
async function extended(document, name, make) {
  const glb = await writeGlb(document);
  const { json, bin } = splitContainer(glb);
  const indexOf = (node) => json.nodes.findIndex((own) => own.name === node);
  const { joint } = await figureOf(await hero());
  const limbs = ['Shoulder', 'UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot', 'Toes'];
  const roles = ['hips', 'spine', 'chest', 'neck', 'head', ...limbs.flatMap((part) => [`left${part}`, `right${part}`])];
  const bones = [...roles.map((role) => [role, joint(role).name]), ['leftEye', 'eye_l'], ['rightEye', 'eye_r']]
    .map(([bone, node]) => ({ bone, node: indexOf(node) }))
    .filter(({ node }) => node >= 0);
  return packGlb({ ...json, extensionsUsed: [name], extensions: { [name]: make(bones, indexOf) } }, bin);
}

const humanoid = (bones) => ({ humanBones: Object.fromEntries(bones.map(({ bone, node }) => [bone, { node }])) });

/** The sample with eyes and three morph targets. VRM 0.x faces -Z with no rotation on any joint. */
function body(facesBack) {
  const document = createCharacter([]);
  for (const [side, x] of [
    ['l', 0.03],
    ['r', -0.03],
  ])
    nodeNamed(document, 'head').addChild(document.createNode(`eye_${side}`).setTranslation([x, 0.1, 0.08]));
  for (const primitive of document.getRoot().listMeshes()[0].listPrimitives()) {
    const offsets = createAccessor(
      document,
      'VEC3',
      primitive
        .getAttribute('POSITION')
        .getArray()
        .map(() => 1e-4),
    );
    for (const _ of Array(3)) primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', offsets));
  }
  if (!facesBack) return document;
  const about = (values, x, z) => values.map((value, at) => (at === x || at === z ? -value : value));
  for (const node of document.getRoot().listNodes()) node.setTranslation(about(node.getTranslation(), 0, 2));
  const matrices = document.getRoot().listSkins()[0].getInverseBindMatrices();
  for (let slot = 0; slot < matrices.getCount(); slot++)
    matrices.setElement(slot, about(matrices.getElement(slot, []), 12, 14));
  for (const primitive of document.getRoot().listMeshes()[0].listPrimitives()) {
    const points = primitive.getAttribute('POSITION');
    for (let at = 0; at < points.getCount(); at++) points.setElement(at, about(points.getElement(at, []), 0, 2));
  }
  return document;
}

const modern = (type) =>
  extended(body(false), 'VRMC_vrm', (bones, indexOf) => {
    const bind = (index, weight) => ({ morphTargetBinds: [{ node: indexOf('Body'), index, weight }] });
    const range = (outputScale) => ({ inputMaxValue: 60, outputScale: type === 'bone' ? outputScale : 1 });
    return {
      specVersion: '1.0',
      meta: { name: 'Sample', authors: ['motionqc'], licenseUrl: 'https://vrm.dev/licenses/1.0/' },
      humanoid: humanoid(bones),
      expressions: {
        preset: { happy: { ...bind(0, 0.8), overrideBlink: 'blend' }, blink: bind(1, 1), lookLeft: bind(2, 1) },
      },
      lookAt: {
        type,
        rangeMapHorizontalInner: range(8),
        rangeMapHorizontalOuter: range(20),
        rangeMapVerticalDown: range(12),
        rangeMapVerticalUp: range(12),
      },
    };
  });

const range = (yRange) => ({ curve: [0, 0, 0, 1, 1, 1, 1, 0], xRange: 60, yRange });
const old = () =>
  extended(body(true), 'VRM', (humanBones) => ({
    meta: {},
    humanoid: { humanBones },
    firstPerson: {
      lookAtTypeName: 'Bone',
      lookAtHorizontalInner: range(8),
      lookAtHorizontalOuter: range(20),
      lookAtVerticalDown: range(12),
      lookAtVerticalUp: range(12),
    },
    blendShapeMaster: {
      blendShapeGroups: [{ name: 'Joy', presetName: 'joy', binds: [{ mesh: 0, index: 1, weight: 70 }] }],
    },
  }));

/** A wave, during which the face grows happy, blinks, and looks left and down. */
function performance() {
  const document = createCharacter(['Wave'], { mesh: false });
  const [animation] = document.getRoot().listAnimations();
  const times = createAccessor(document, 'SCALAR', Float32Array.of(0, 2));
  const look = new Quaternion().setFromEuler(new Euler(0.3, 0.7, 0, 'YXZ'));
  for (const [name, path, values] of [
    ['happy', 'translation', [0, 0, 0, 1, 0, 0]],
    ['blink', 'translation', [1, 0, 0, 0.5, 0, 0]],
    ['gaze', 'rotation', [0, 0, 0, 1, ...look]],
  ]) {
    const node = document.createNode(name);
    document.getRoot().listScenes()[0].addChild(node);
    addChannel(document, animation, node, path, times, Float32Array.from(values));
  }
  return extended(document, 'VRMC_vrm_animation', (bones, indexOf) => ({
    specVersion: '1.0',
    humanoid: humanoid(bones),
    expressions: { preset: { happy: { node: indexOf('happy') }, blink: { node: indexOf('blink') } } },
    lookAt: { node: indexOf('gaze') },
  }));
}

describe('a VRMA plays as three-vrm plays it', () => {
  it.each(['bone', 'expression'])('on VRM 1.0, with expressions, and gaze by %s', async (type) => {
    const { notes } = await expectAsThreeVrm(await modern(type), await performance());
    expect(notes).toEqual(['carried 2 expressions (happy, blink) as morph weights', 'carried the gaze']);
  });

  it('on VRM 0.x, which lacks one of the expressions', async () => {
    await expectAsThreeVrm(await old(), await performance());
    expect((await retargeted(await performance(), await old())).leftOut).toMatchObject([
      { names: ['blink'], reason: expect.stringContaining('binds no morph target') },
    ]);
  });

  it.skipIf(!hasCorpus)('on stored files', async () => {
    const [vrm, vrma] = ['body0.vrm', 'wave.vrma'].map((name) => readFileSync(corpusPath('failing', 'formats', name)));
    // three-vrm takes no avatar without a `meta`.
    const { json, bin } = splitContainer(vrm);
    const named = { ...json, extensionsUsed: ['VRM'], extensions: { VRM: { ...json.extensions.VRM, meta: {} } } };
    await expectAsThreeVrm(packGlb(named, bin), vrma);
    // This avatar's soles are off the floor at rest, and are set down.
    const avatar = readFileSync(corpusFile('vrm-cryptovoxels/*.vrm'));
    const gap = Math.abs((await playback(avatar)).bounds().min.y);
    await expectAsThreeVrm(avatar, readFileSync(corpusFile('vrma-pixiv/*.vrma')), gap);
  });

  it.skipIf(!hasCorpus)('with a face and no body', async () => {
    const { glb } = await retargeted(corpusPath('failing', 'formats', 'blink-only.vrma'), await modern('bone'));
    const [{ channels }] = splitContainer(glb).json.animations;
    expect(channels.map(({ target }) => target.path)).toEqual(['weights']);
  });
});

it('says that a face is dropped when the target is no VRM', async () => {
  expect((await retargeted(await performance(), await hero())).leftOut).toMatchObject([
    { names: ['happy', 'blink', 'gaze'], reason: 'expressions and gaze need a VRM target' },
  ]);
});
