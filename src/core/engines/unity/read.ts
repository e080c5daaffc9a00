import { parse } from 'pathe';
import type { StateSet } from '../../states/state-set.js';
import type { EngineReading } from '../engine-project.js';
import { setsOf } from '../flatten.js';
import { GraphWalk } from '../graph-walk.js';
import { lineAt, type ProjectFiles } from '../project-files.js';
import { Assets, GRAPHS, METAS } from './assets.js';
import { LayerReader } from './machine.js';
import { keyOf, MotionReader, type Overrides } from './motions.js';
import { type Fields, isOn, listIn, numberIn, referenceIn, textIn, type UnityObject } from './yaml.js';

const ADDITIVE = '1';

/** A layer's set. A synced layer has the machine of another, with motions of its own. */
function readLayer(
  assets: Assets,
  controller: UnityObject,
  layer: Fields,
  overrides: Overrides,
  source: string,
): StateSet[] {
  const layers = listIn(controller.fields.m_AnimatorLayers);
  const objectAt = (value: unknown): UnityObject | undefined => assets.objectAt(controller.file, referenceIn(value));
  const synced = layers[numberIn(layer.m_SyncedLayerIndex, -1)];
  const root = objectAt((synced ?? layer).m_StateMachine);
  if (!root)
    throw assets.files.invalid(controller, `the file lacks the state machine of layer "${textIn(layer.m_Name)}"`);

  const walk = new GraphWalk(assets.files);
  const motions = new MotionReader(assets, overrides, walk);
  const own = new Map(listIn(layer.m_Motions).map(({ m_State, m_Motion }) => [objectAt(m_State), m_Motion]));
  const reader = new LayerReader(assets, walk, (state) => motions.ofState(state, synced && (own.get(state) ?? {})));
  const isBase = layer === layers[0];
  const name = isBase ? parse(source).name : `${parse(source).name}/${textIn(layer.m_Name)}`;
  const isOverlay = !isBase && (referenceIn(layer.m_Mask) !== undefined || layer.m_BlendingMode === ADDITIVE);
  const sets = setsOf(assets.files, [reader.read(root, name)], root, {
    name,
    source,
    engine: 'unity',
    files: [],
    isOverlay,
  });
  return sets.map((set) => {
    const models = set.files.flatMap((file) => assets.models.get(file) ?? []);
    const avatars = models.flatMap(
      ({ file, avatarSource }) => (avatarSource && assets.pathOf(file, avatarSource)) || [],
    );
    const retargets = models.some(({ isHumanoid }) => isHumanoid);
    return {
      ...set,
      files: [...new Set([...avatars.filter((file) => assets.models.has(file)), ...set.files])],
      retargets,
      resets: retargets || [...reader.states.keys()].every(({ fields }) => isOn(fields.m_WriteDefaultValues ?? '1')),
    };
  });
}

/** The sets of a controller, or of the one that an override controller is laid over. */
function readController(assets: Assets, source: string): StateSet[] {
  const { files } = assets;
  const objects = assets.objectsOf(source);
  if (!objects) return [];
  let controller = [...objects.values()].find(({ type }) => /^Animator(Override)?Controller$/.test(type));
  if (!controller)
    throw files.invalid(
      { file: source, line: lineAt(files.peek(source).trimEnd(), Infinity) },
      'the file ends, and holds no AnimatorController',
    );

  const overrides: Overrides = new Map();
  const passed = new Set<UnityObject>();
  while (controller.type === 'AnimatorOverrideController') {
    passed.add(controller);
    for (const { m_OriginalClip, m_OverrideClip } of listIn(controller.fields.m_Clips)) {
      const [original, override] = [m_OriginalClip, m_OverrideClip].map(referenceIn);
      if (original && override && !overrides.has(keyOf(original))) overrides.set(keyOf(original), override);
    }
    const base = assets.objectAt(controller.file, referenceIn(controller.fields.m_Controller));
    if (base && passed.has(base))
      throw files.invalid(controller, 'this controller overrides itself', 'Break the cycle.');
    if (!base) {
      files.skip(controller, 'the controller that it overrides is not in the project, or not stored as text');
      return [];
    }
    controller = base;
  }
  const found = controller;
  return listIn(found.fields.m_AnimatorLayers).flatMap((layer) => readLayer(assets, found, layer, overrides, source));
}

export async function readUnity(files: ProjectFiles): Promise<EngineReading> {
  const controllers = files.matching(GRAPHS);
  if (controllers.length + files.matching(METAS).length + files.matching(/^ProjectVersion\.txt$/).length === 0)
    return undefined;
  const assets = new Assets(files);
  await assets.index();
  return {
    layers: [...assets.models.values()].flatMap(({ layers }) => layers),
    sets: controllers.flatMap((file) => readController(assets, file)),
  };
}
