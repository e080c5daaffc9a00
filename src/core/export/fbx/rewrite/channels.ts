import { groupBy } from '../../../base/group.js';
import { cleanFBXName, type FBXNode } from '../../../formats/fbx/babylon/index.js';
import { hasKeys, readChannel } from '../../../formats/fbx/legacy.js';
import { child, numericProperties, textOf } from '../../../formats/fbx/records.js';
import { type Curve, thinned } from '../curves.js';
import { block, field, int, type NewRecord, type Value } from '../records.js';
import { type Clock, type Keyed, NODE_NAMES, spanFields, TRANSFORM_OF, takeFileName } from '../takes.js';
import type { AddedJoint } from './hierarchy.js';
import type { Listings } from './listings.js';
import type { Original } from './original.js';
import type { Driver, StoredCurve, StoredTake, TakeStore } from './take-editor.js';

// The takes of FBX 6: a take names objects, and each holds a tree of channels, whose leaves hold the keys.

const letters = (text: string): Value[] => [...text].map((letter) => ({ letter }));

/** A key is its time, its value, and letters for how it is left; a cubic has its two slopes among them, and no weights. */
function keyFields(curve: Curve, clock: Clock): NewRecord[] {
  const { seconds, values, spans } = thinned(curve);
  const keys = seconds.flatMap((second, key) => {
    const span = spans[key] ?? 'linear';
    const way =
      typeof span === 'string' ? letters(span === 'held' ? 'Cs' : 'L') : [...letters('Ub'), ...span, ...letters('n')];
    return [clock(second), values[key], ...way];
  });
  return [
    field('Default', values[0]),
    field('KeyVer', int(4005)),
    field('KeyCount', int(seconds.length)),
    { name: 'Key', values: keys },
  ];
}

function channelOf({ property, curves }: Keyed, clock: Clock): NewRecord {
  const name = NODE_NAMES.get(property);
  if (!name) return block('Channel', keyFields(curves[0], clock), property);
  const axes = curves.map((curve, k) => block('Channel', keyFields(curve, clock), 'XYZ'[k]));
  return block('Channel', [...axes, field('LayerType', int('TRS'.indexOf(name) + 1))], name);
}

/** The channels of these properties: those of a transform, and the others. */
function channelsOf(keyed: Keyed[], clock: Clock): NewRecord[][] {
  return [true, false].map((isTransform) =>
    keyed.filter(({ property }) => NODE_NAMES.has(property) === isTransform).map((own) => channelOf(own, clock)),
  );
}

const asTransform = (channels: NewRecord[]): NewRecord[] =>
  channels.length > 0 ? [block('Channel', channels, 'Transform')] : [];

const channelsIn = ({ children }: FBXNode): FBXNode[] => children.filter(({ name }) => name === 'Channel');

const leavesOf = (channel: FBXNode): FBXNode[] =>
  channelsIn(channel).length > 0 ? channelsIn(channel).flatMap(leavesOf) : [channel].filter(hasKeys);

export function channelStore(original: Original, joints: AddedJoint[], listings: Listings): TakeStore {
  const { editor, scene, morphed } = original;
  // A mesh's geometry has its model's name, and comes after it.
  const entries = scene.graph.objectEntries.flatMap(({ id, legacyName, node }) =>
    legacyName !== undefined && /^(Model|Geometry)$/.test(node.name) ? { id: BigInt(id), name: legacyName } : [],
  );
  const names = new Map<bigint, Value>([...entries, ...joints].map(({ id, name }) => [id, name]));
  const ids = groupBy(entries, ({ name }) => cleanFBXName(name));
  const shapes = new Set([...morphed.values()].flat().map(({ name }) => name));
  const byModel = (keyed: Keyed[]): Map<Value, Keyed[]> => groupBy(keyed, ({ target }) => names.get(target) ?? '');
  const modelOf = (name: Value, keyed: Keyed[], clock: Clock): NewRecord => {
    const [transform, others] = channelsOf(keyed, clock);
    return block('Model', [field('Version', 1.1), ...asTransform(transform), ...others], name);
  };

  const curveOf = (leaf: FBXNode): StoredCurve => ({
    keys: readChannel(scene.file, leaf),
    replace: (curve, clock) => editor.setFields(leaf, keyFields(curve, clock)),
  });
  const driversOf = (object: FBXNode): Driver[] => {
    const [model, geometry] = (object.name === 'Model' && ids.get(cleanFBXName(textOf(object)))) || [];
    return channelsIn(object).flatMap((top) => {
      const isTransform = textOf(top) === 'Transform';
      return (isTransform ? channelsIn(top) : [top]).map((channel): Driver => {
        const name = textOf(channel).replace(/ \(Shape\)$/, '');
        const isShape = !isTransform && geometry !== undefined && shapes.has(name);
        return {
          target: (isShape ? geometry : model)?.id ?? 0n,
          property: (isTransform && TRANSFORM_OF.get(name)) || name,
          isCarried: isTransform || isShape,
          curves: leavesOf(channel).map(curveOf),
          remove: () => editor.replace(channel),
        };
      });
    });
  };

  const open = (take: number): StoredTake => {
    const record = listings.records[take] as FBXNode;
    const models = new Map(
      record.children.filter(({ name }) => name === 'Model').map((own) => [cleanFBXName(textOf(own)), own]),
    );
    return {
      drivers: () => record.children.flatMap(driversOf),
      add(keyed, clock) {
        for (const [name, own] of byModel(keyed)) {
          const model = typeof name === 'string' && models.get(cleanFBXName(name));
          if (!model) {
            editor.append(record, [modelOf(name, own, clock)]);
            continue;
          }
          const [transform, others] = channelsOf(own, clock);
          const holder = channelsIn(model).find((channel) => textOf(channel) === 'Transform');
          if (holder) editor.append(holder, transform);
          editor.append(model, [...(holder ? [] : asTransform(transform)), ...others]);
        }
      },
      setSpan: (length, clock) => listings.setSpan(take, length, clock),
      rename: (name) => listings.rename(take, name),
      remove: () => listings.remove(take),
    };
  };
  const create: TakeStore['create'] = (name, length, keyed, clock) => {
    const models = [...byModel(keyed)].map(([model, own]) => modelOf(model, own, clock));
    listings.add(block('Take', [takeFileName(name), ...spanFields(length, clock), ...models], name));
  };
  const settings = child(editor.section('Version5'), 'Settings');
  // A TimeMode would overrule this rate.
  const isOverruled = numericProperties(child(editor.section('Objects'), 'GlobalSettings')).has('TimeMode');
  const setRate = (fps: number): void => editor.setFields(settings as FBXNode, [field('FrameRate', String(fps))]);
  return { open, create, setRate: settings && !isOverruled ? setRate : undefined };
}
