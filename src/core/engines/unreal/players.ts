import { NOTHING, type Pose, played, unknown } from '../pose.js';
import type { Assets } from './assets.js';
import { elementsOf, fieldsOf, isTrue, lastName, numberIn, pathIn, type UnrealObject, unquote } from './text-export.js';

/** How a player plays its asset. */
interface Playback {
  loop: boolean;
  rate: number;
  /** Seconds into a sequence; a share of a blend space. */
  start: number;
  unknown?: string;
}

/** Whether the running game supplies a node's setting, through a wire or a binding. */
export function isDriven(node: UnrealObject, key: string): boolean {
  const bindings = [node, ...node.children.values()].map(({ properties }) => properties.get('PropertyBindings') ?? '');
  return (
    node.pins.some(({ name, links }) => name === key && links.length > 0) || bindings.join().includes(`("${key}",`)
  );
}

/** A node's setting: that of its pin if it shows one, else its own. Undefined for the default, and if it is driven. */
export function settingOf(node: UnrealObject, key: string): string | undefined {
  if (isDriven(node, key)) return undefined;
  const pin = node.pins.find(({ name, isOutput }) => name === key && !isOutput)?.fields;
  return pin?.get('DefaultObject') ?? pin?.get('DefaultValue') ?? fieldsOf(node.properties.get('Node')).get(key);
}

function sequencePose(assets: Assets, path: string, { loop, rate, start, unknown }: Playback, isShare = false): Pose {
  const { use, seconds } = assets.sequence(path);
  const properties = assets.exportOf(path)?.properties;
  const speed = rate * numberIn(properties?.get('RateScale'), 1);
  const isAdditive = /^AAT_(?!None)/.test(properties?.get('AdditiveAnimType') ?? '');
  // Either setting locks the root. Without the sequence's export, neither is known.
  const isLocked = ['bEnableRootMotion', 'bForceRootLock'].some((key) => isTrue(properties?.get(key)));
  return played({
    ...use,
    keeps: properties && !isLocked ? { travel: true, climb: true, turn: true } : undefined,
    loop,
    speed: speed === 1 ? undefined : speed,
    offset: (isShare ? start : seconds && start / seconds) || undefined,
    unknown: use.unknown ?? unknown ?? (isAdditive ? 'Unreal plays it as a difference from a pose' : undefined),
  });
}

export function blendSpacePose(assets: Assets, space: UnrealObject, given?: Playback): Pose {
  const playback = given ?? { loop: isTrue(space.properties.get('bLoop') ?? 'True'), rate: 1, start: 0 };
  const samples = elementsOf(space, 'SampleData').map(fieldsOf);
  const paths = samples.map((sample) => pathIn(sample.get('Animation')));
  const isAim = space.type.startsWith('AimOffset') ? 'it is an aim offset, added to another pose' : undefined;
  const points = samples.map((sample, at) => {
    const [x, y] = ['X', 'Y'].map((axis) => numberIn(fieldsOf(sample.get('SampleValue')).get(axis), 0));
    const own = {
      ...playback,
      rate: playback.rate * numberIn(sample.get('RateScale'), 1),
      unknown: playback.unknown ?? isAim,
    };
    const path = paths[at];
    return {
      pose: path ? sequencePose(assets, path, own, true) : NOTHING,
      at: space.type.endsWith('1D') ? x : ([x, y] as [number, number]),
    };
  });
  const hasMarkers = paths.every((path) => path && assets.exportOf(path)?.properties.has('AuthoredSyncMarkers(0)'));
  const usesMarkers = hasMarkers && isTrue(space.properties.get('bAllowMarkerBasedSync') ?? 'True');
  return { kind: 'blend', name: space.name, points, sync: usesMarkers ? 'markers' : 'phase' };
}

/** What a sequence player, a blend space player or an evaluator of either plays. `playedSpaces` gains the blend space. */
export function playerPose(assets: Assets, node: UnrealObject, playedSpaces: Set<UnrealObject>): Pose {
  const key = node.type.includes('BlendSpace') ? 'BlendSpace' : 'Sequence';
  if (isDriven(node, key)) return unknown('the running game chooses what it plays');
  const path = pathIn(settingOf(node, key));
  if (!path) return NOTHING;
  const isEvaluator = node.type.endsWith('Evaluator');
  const loopKey = key === 'BlendSpace' ? 'bLoop' : isEvaluator ? 'bShouldLoop' : 'bLoopAnimation';
  const playback = {
    loop: isTrue(settingOf(node, loopKey) ?? 'True'),
    rate: numberIn(settingOf(node, 'PlayRate'), 1) / (numberIn(settingOf(node, 'PlayRateBasis'), 1) || 1),
    start: numberIn(settingOf(node, 'StartPosition'), 0),
    unknown: isEvaluator ? 'the graph sets its time' : undefined,
  };
  if (key === 'Sequence') return sequencePose(assets, path, playback);
  const space = assets.exportOf(path);
  if (!space) return unknown(`the blend space ${lastName(path)} is not among the exports`);
  playedSpaces.add(space);
  return blendSpacePose(assets, space, playback);
}

/** The sync group that keeps a player in step with others. */
export function syncGroupOf(node: UnrealObject): string | undefined {
  const older = fieldsOf(node.properties.get('SyncGroup')).get('GroupName');
  const group = unquote(settingOf(node, 'GroupName') ?? older);
  return group === '' || group === 'None' ? undefined : group;
}
