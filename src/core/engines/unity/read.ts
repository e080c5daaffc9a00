import { parse } from 'pathe';
import type { Overlay, StateSet } from '../../states/state-set.js';
import type { EngineReading, PlayedOn } from '../engine-project.js';
import { setsOf } from '../flatten.js';
import { GraphWalk } from '../graph-walk.js';
import { layOver } from '../layers.js';
import type { Machine } from '../pose.js';
import { lineAt, type ProjectFiles } from '../project-files.js';
import { type Showing, showingLayers } from '../showings.js';
import { Assets, GRAPHS, METAS } from './assets.js';
import { castController } from './casting.js';
import { LayerReader, withoutEmptyStates } from './machine.js';
import { maskOf } from './masks.js';
import { keyOf, MotionReader, type Overrides } from './motions.js';
import { givesOnlyClips, unreferredLayers } from './played.js';
import { type Cast, SceneReader } from './scenes.js';
import { usageOf } from './usage.js';
import { type Fields, isOn, listIn, numberIn, referenceIn, textIn, type UnityObject } from './yaml.js';

const ADDITIVE = '1';

interface Controller {
  /** The file of the controller, or of the override controller that is laid over it. */
  source: string;
  object: UnityObject;
  overrides: Overrides;
  /** The files from `source` down to that of `object`. */
  chain: string[];
}

interface Layer {
  fields: Fields;
  root: UnityObject;
  machine: Machine;
  reader: LayerReader;
  motions: MotionReader;
}

/** A synced layer has the machine of another, with motions of its own. */
function readLayer(assets: Assets, { object, overrides }: Controller, fields: Fields, cast?: Cast): Layer {
  const objectAt = (value: unknown): UnityObject | undefined => assets.objectAt(object.file, referenceIn(value));
  const synced = listIn(object.fields.m_AnimatorLayers)[numberIn(fields.m_SyncedLayerIndex, -1)];
  const root = objectAt((synced ?? fields).m_StateMachine);
  if (!root) throw assets.files.invalid(object, `the file lacks the state machine of layer "${textIn(fields.m_Name)}"`);
  const walk = new GraphWalk(assets.files);
  const motions = new MotionReader(assets, overrides, walk, cast);
  const own = new Map(listIn(fields.m_Motions).map(({ m_State, m_Motion }) => [objectAt(m_State), m_Motion]));
  const reader = new LayerReader(assets, walk, (state) => motions.ofState(state, synced && (own.get(state) ?? {})));
  return { fields, root, machine: reader.read(root), reader, motions };
}

/** How a layer goes onto the base. One that starts with no weight is given some by a script, at a time not known. */
function overlayOf(assets: Assets, { fields, root }: Layer, isHumanoid: boolean): Overlay {
  const reference = referenceIn(fields.m_Mask);
  const mask = assets.objectAt(root.file, reference)?.fields;
  const weight = Math.min(numberIn(fields.m_DefaultWeight, 1), 1);
  const lost = reference && !mask ? 'the layer’s mask is not in the project' : undefined;
  return {
    ...(fields.m_BlendingMode === ADDITIVE ? { mode: 'additive', reference: 'first frame' } : { mode: 'override' }),
    mask: mask && maskOf(mask.m_Mask, mask.m_Elements, isHumanoid),
    weight: weight > 0 ? weight : 1,
    doubt: weight > 0 ? lost : 'a script sets the layer’s weight',
  };
}

/** A controller, or the one that an override controller is laid over. */
function openController(assets: Assets, source: string): Controller | undefined {
  const { files } = assets;
  const objects = assets.objectsOf(source);
  if (!objects) return undefined;
  let object = [...objects.values()].find(({ type }) => /^Animator(Override)?Controller$/.test(type));
  if (!object)
    throw files.invalid(
      { file: source, line: lineAt(files.peek(source).trimEnd(), Infinity) },
      'the file ends, and holds no AnimatorController',
    );

  const overrides: Overrides = new Map();
  const passed = new Set([object]);
  while (object.type === 'AnimatorOverrideController') {
    for (const { m_OriginalClip, m_OverrideClip } of listIn(object.fields.m_Clips)) {
      const [original, override] = [m_OriginalClip, m_OverrideClip].map(referenceIn);
      if (original && override && !overrides.has(keyOf(original))) overrides.set(keyOf(original), override);
    }
    const base = assets.objectAt(object.file, referenceIn(object.fields.m_Controller));
    if (base && passed.has(base)) throw files.invalid(object, 'this controller overrides itself', 'Break the cycle.');
    if (!base) {
      files.skip(object, 'the controller that it overrides is not in the project, or not stored as text');
      return undefined;
    }
    passed.add(base);
    object = base;
  }
  return { source, object, overrides, chain: [...passed].map(({ file }) => file) };
}

interface Reading {
  sets: StateSet[];
  showings: Showing[];
  playedOn: PlayedOn[];
}

/** A set for each layer that plays something in three dimensions. */
async function readController(assets: Assets, controller: Controller, cast?: Cast): Promise<Reading> {
  const { source, object } = controller;
  const layers = listIn(object.fields.m_AnimatorLayers).map((fields) => readLayer(assets, controller, fields, cast));
  const uses = layers.flatMap(({ motions }) => motions.uses);
  const own = new Map(layers.flatMap(({ motions }) => [...motions.own]));
  const { character, retargets, movesObjects } = await castController(assets, cast, uses, own);
  const showings: Showing[] = [];
  const sets = layers.flatMap((layer, at) => {
    const { fields, root, machine, reader, motions } = layer;
    if (motions.uses.length === 0 && reader.leftOut.size > 0) return [];
    const name = at === 0 ? parse(source).name : `${parse(source).name}/${textIn(fields.m_Name)}`;
    const overlay = at === 0 ? undefined : overlayOf(assets, layer, retargets);
    const shown = reader.showings();
    // What never wraps cannot snap back.
    for (const { use, isLeftInTime } of shown) if (isLeftInTime && use.loop) use.keeps = undefined;
    showings.push(...shown.map((showing) => ({ ...showing, mask: overlay?.mask })));
    const laid = overlay ? layOver(machine, overlay, layers[0].machine) : machine;
    // A door waits in an empty state, as the scene has placed it. A character in one has lost its clip.
    const graph = movesObjects && laid.kind === 'machine' ? withoutEmptyStates(laid) : laid;
    return setsOf(assets.files, [graph], root, {
      name,
      source,
      engine: 'unity',
      files: character ? [character] : [],
      retargets,
      resets: retargets || [...reader.states.keys()].every((state) => isOn(state.fields.m_WriteDefaultValues ?? '1')),
    });
  });
  const models = new Set(uses.flatMap((use) => (own.has(use) ? [] : (use.file ?? []))));
  const playedOn = [...models].flatMap((clips) => (character && character !== clips ? { clips, character } : []));
  return { sets, showings, playedOn };
}

export async function readUnity(files: ProjectFiles): Promise<EngineReading> {
  const graphs = files.matching(GRAPHS);
  if (graphs.length + files.matching(METAS).length + files.matching(/^ProjectVersion\.txt$/).length === 0)
    return undefined;
  const assets = new Assets(files);
  await assets.index();
  const usage = usageOf(assets);
  const { used, scenes, clipIds, placed } = usage;
  const isUsed = (file: string): boolean => used?.has(file) ?? true;
  const casts = new SceneReader(assets).castsIn(scenes);
  const read = async (sources: string[]): Promise<Reading[]> => {
    const all = [];
    for (const controller of sources.flatMap((file) => openController(assets, file) ?? [])) {
      const cast = controller.chain.map((file) => casts.get(file)).find(Boolean);
      all.push(await readController(assets, controller, cast));
    }
    return all;
  };
  // Those in use come first, since a clip's own file is judged on the first model that plays it.
  const readings = await read(graphs.filter(isUsed));
  const idle = await read(graphs.filter((file) => !isUsed(file)));
  const models = [...assets.models.values()];
  const { stores, layers } = assets.ownClips.stores();
  const avatars = models.flatMap(({ file }) => {
    const character = assets.avatarOf(file);
    return character && character !== file ? { clips: file, character } : [];
  });
  const playedOn = new Map<string, PlayedOn>();
  for (const pair of [...readings.flatMap((reading) => reading.playedOn), ...avatars]) {
    const replacesMesh = placed.has(pair.character) && (await givesOnlyClips(assets, usage, pair.clips));
    playedOn.set(`${pair.clips}\n${pair.character}`, { ...pair, replacesMesh });
  }
  return {
    layers: [
      ...models.flatMap((model) => model.layers),
      ...(await unreferredLayers(assets, clipIds)),
      ...layers,
      ...showingLayers(readings.flatMap(({ showings }) => showings)),
    ],
    sets: [
      ...readings.flatMap(({ sets }) => sets),
      ...idle.flatMap(({ sets }) => sets.map((set) => ({ ...set, isUnused: true }))),
    ],
    stores,
    unused: [...assets.models.keys(), ...stores].filter((file) => !isUsed(file)),
    playedOn: [...playedOn.values()],
  };
}
