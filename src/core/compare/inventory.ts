import type { Material } from '@gltf-transform/core';
import { eventsIn } from '../edit/events.js';
import type { Clip } from '../formats/clip.js';
import { readNotes } from '../formats/notes.js';
import { firstBrokenKey } from '../measure/keys.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { sceneNodes } from '../motion/extract.js';
import { lineage } from '../motion/model.js';
import { surfaceOf } from '../motion/surface.js';
import { isGenericName, madeFor, stemOf } from '../profile/clip-name.js';
import { leftoverOf } from '../profile/leftover.js';
import { isControlName, plainName } from '../rig/names.js';
import type { Item } from './comparison.js';
import { withoutArmature } from './pair-clips.js';
import { bareMorphName, type Target, targetsOf } from './pair-morphs.js';
import { isUnnamed } from './pair-nodes.js';
import type { Pairing } from './pairing.js';
import { pointersIn } from './pointers.js';
import { areOtherFormats, type Version } from './version.js';

// The things that a game can ask a model for by name, and which of them came, went or were renamed.

/** Names that a tool gave, and gives anew with each export. */
const STOCK_NODE = /^(empty|null|camera|light|lamp|sun|point|spot|area|group|locator|object)?[\s_.\d]*$/i;
const STOCK_MATERIAL = /^(default|default[ _]?material|material|mat|lambert|phong|blinn|no name|none)?[\s_.#\d]*$/i;

/** Whether a node is named as the tip that tools put at the end of a chain: "Head_end", or "Index4" under "Index3". */
function isChainEnd(name: string, parent = ''): boolean {
  const stem = (text: string): string => text.replace(/\d+|[_.\s]*(end|leaf|tip)/gi, '');
  return /_end[_.\d]*$|nub$|^neutral_bone/i.test(name) || stem(name) === stem(parent);
}

/** Without Blender's number for a second thing of one name. */
const withoutCopyNumber = (name: string): string => name.replace(/\.\d{3}$/, '');

type Thing = Pick<Item, 'kind' | 'name' | 'use' | 'clip'>;

const lost = (thing: Thing): Item => ({ ...thing, change: 'lost' });
const added = ({ use, ...thing }: Thing): Item => ({ ...thing, change: 'added', use: use && 'none' });
const renamed = (thing: Thing, newName: string): Item => ({ ...thing, change: 'renamed', newName });

/** What each node is to a game. One that has no name of its own is nothing. */
function nodesOf({ asset, model }: Version): (Thing | undefined)[] {
  const { rig } = model;
  const nodes = sceneNodes(asset.document);
  const joints = new Set(rig.joints);
  const followed = new Set(
    surfaceOf(model).clusters.flatMap(({ boneSet }) => boneSet.map((bone) => surfaceOf(model).bones[bone].node)),
  );
  const carriers = new Set([...followed].flatMap((node) => lineage(rig, node)));
  const parents = new Set(rig.parents);
  const wrappers = new Set(
    [...nodes.keys()].filter((at) => joints.has(at) || nodes[at].getMesh()).flatMap((at) => lineage(rig, at)),
  );
  return rig.names.map((name, at) => {
    if (isUnnamed(name) || readNotes(nodes[at]).helper) return undefined;
    const isBone = joints.has(at) && model.skins.length > 0;
    if (nodes[at].getMesh() && !isBone) return { kind: 'mesh', name, use: 'none' };
    const isBare = !carriers.has(at) && model.parts.length > 0;
    const isEnd = !carriers.has(at) && !parents.has(at) && isChainEnd(name, rig.names[rig.parents[at]]);
    if (joints.has(at)) {
      const isControl = isControlName(name) && (isBare || !parents.has(at));
      return { kind: 'joint', name, use: isEnd ? 'none' : isControl ? 'unlikely' : undefined };
    }
    const isFurniture = wrappers.has(at) || isEnd || STOCK_NODE.test(name) || nodes[at].getCamera();
    return isFurniture ? { kind: 'node', name, use: 'none' } : { kind: 'socket', name };
  });
}

function nodeItems(before: Version, after: Version, { nodes }: Pairing): Item[] {
  const [old, now] = [nodesOf(before), nodesOf(after)];
  const spelling = (name: string): string =>
    areOtherFormats(before, after) ? plainName(name.replaceAll(':', '')) : name;
  const names = new Set(after.model.rig.names.map(spelling));
  const paired = new Set(nodes.values());
  const gone = old.flatMap((thing, node) => {
    if (!thing || names.has(spelling(thing.name))) return [];
    const successor = now[nodes.get(node) ?? -1];
    return successor ? renamed(thing, successor.name) : lost(thing);
  });
  return [...gone, ...now.flatMap((thing, node) => (thing && !paired.has(node) ? added(thing) : []))];
}

function morphItems(before: Version, after: Version, { morphs }: Pairing): Item[] {
  const spelling = (name: string): string => (areOtherFormats(before, after) ? bareMorphName(name) : name);
  const thingOf = ({ name, moves }: Target): Thing => ({ kind: 'morph', name, use: moves ? undefined : 'none' });
  const [old, now] = [targetsOf(before.model), targetsOf(after.model)];
  const paired = new Set(morphs.values());
  // A name that one mesh loses and another keeps is a change of the surface.
  const gone = old.flatMap((target): Item | [] => {
    const successor = morphs.get(target);
    const namesakes = now.filter(({ name }) => spelling(name) === spelling(target.name));
    const kept = namesakes.length > 0 ? namesakes : successor ? [successor] : [];
    if (kept.length === 0) return lost(thingOf(target));
    if (target.moves && !kept.some(({ moves }) => moves)) return { ...thingOf(target), change: 'emptied' };
    const hadName = Boolean(target.part.targetNames[target.index]);
    return namesakes.length === 0 && hadName ? renamed(thingOf(target), kept[0].name) : [];
  });
  const fresh = now.filter((target) => !paired.has(target) && !old.some(({ name }) => name === target.name));
  return [...gone, ...fresh.map((target) => added(thingOf(target)))];
}

/** The materials that meshes use, by name. */
function materialsOf({ asset }: Version): Map<string, Material> {
  const primitives = sceneNodes(asset.document).flatMap((node) => node.getMesh()?.listPrimitives() ?? []);
  return new Map(primitives.flatMap((own) => own.getMaterial() ?? []).map((own) => [String(own.getName()), own]));
}

function materialItems(before: Version, after: Version): Item[] {
  const [old, now] = [materialsOf(before), materialsOf(after)];
  const thingOf = (name: string): Thing => ({
    kind: 'material',
    name,
    use: STOCK_MATERIAL.test(name) ? 'none' : undefined,
  });
  const looksAlike = (a: Material, b?: Material): boolean => b !== undefined && a.equals(b, new Set(['name']));
  const fresh = new Set([...now.keys()].filter((name) => name && !old.has(name)));
  const gone = [...old].flatMap(([name, material]) => {
    if (!name || now.has(name)) return [];
    const copy = [...fresh].find((other) => withoutCopyNumber(other) === withoutCopyNumber(name));
    const successor = copy ?? [...fresh].find((other) => looksAlike(material, now.get(other)));
    const thing = thingOf(name);
    if (successor !== undefined && fresh.delete(successor))
      return renamed({ ...thing, use: thing.use ?? (copy ? 'unlikely' : undefined) }, successor);
    // An optimiser merges materials that are the same in all but name.
    const isMerged = [...old].some(([other, own]) => now.has(other) && looksAlike(material, own));
    const isCopy = [...now.keys()].some((other) => withoutCopyNumber(other) === withoutCopyNumber(name));
    return lost({ ...thing, use: isMerged ? 'none' : (thing.use ?? (isCopy ? 'unlikely' : undefined)) });
  });
  return [...gone, ...[...fresh].map((name) => added(thingOf(name)))];
}

/** How likely a game is to play a clip by this name. `kept` are the clips that stay. */
function useOfClip(version: Version, clip: Clip, kept: Clip[]): Item['use'] {
  const { character, facts, siblings } = version.sample(clip);
  // Whether the game plays it is for the search of its project to say, as it is today.
  const alone = new SampledClip(character, clip, { ...facts, unplayed: undefined }, undefined, siblings);
  const leftover = firstBrokenKey(clip) ? undefined : leftoverOf(alone);
  if (leftover) return leftover.confidence > 0.5 ? 'leftover' : 'unlikely';
  const isOriginal = (other: Clip): boolean =>
    other !== clip && other.name.length < clip.name.length && stemOf(other.name) === stemOf(clip.name);
  return stemOf(clip.name) && kept.some(isOriginal) ? 'unlikely' : undefined;
}

/** The events and pointer tracks of the clip at `index`. */
function contentsOf(version: Version, index: number): Thing[] {
  const clip = version.model.clips[index];
  const events = eventsIn(clip.attached?.extras).flatMap(({ name }) => (typeof name === 'string' ? name : []));
  return [
    ...[...new Set(events)].map((name): Thing => ({ kind: 'event', name, clip: clip.name })),
    ...[...pointersIn(version, clip).keys()].map((name): Thing => ({ kind: 'pointer', name, clip: clip.name })),
  ];
}

function clipItems(before: Version, after: Version, partners: Map<Clip, Clip>): Item[] {
  const [old, now] = [before, after].map(({ character }) => character.model.clips);
  const successors = new Map([...partners].map(([later, earlier]) => [earlier, later]));
  const kept = [...successors.keys()];
  const isRespelt = (a: Clip, b: Clip): boolean =>
    areOtherFormats(before, after) && withoutArmature(a) === withoutArmature(b);
  const gone = old.flatMap((clip): Item | [] => {
    const successor = successors.get(clip);
    if (now.some(({ name }) => name === clip.name) || (successor && isRespelt(clip, successor))) return [];
    const thing: Thing = { kind: 'clip', name: clip.name, use: useOfClip(before, clip, kept) };
    if (!successor) return lost(thing);
    // A game plays a file's only clip by its number, if an exporter named it.
    const isNameless = old.length === 1 && (isGenericName(clip.name) || before.asset.format === 'bvh');
    const use = isNameless ? 'none' : old.length === 1 && madeFor(clip.name) ? 'unlikely' : thing.use;
    return renamed({ ...thing, use }, successor.name);
  });
  const within = [...partners].flatMap(([later, earlier]) => {
    const [had, has] = [contentsOf(before, old.indexOf(earlier)), contentsOf(after, now.indexOf(later))];
    const lacking = (all: Thing[], others: Thing[]): Thing[] =>
      all.filter(({ kind, name }) => !others.some((other) => other.kind === kind && other.name === name));
    return [...lacking(had, has).map(lost), ...lacking(has, had).map(added)];
  });
  const fresh = now.filter((clip) => !partners.has(clip)).map(({ name }) => added({ kind: 'clip', name }));
  return [...gone, ...fresh, ...within];
}

/** `pairing` is of the files' own models, and `partners` gives each later clip's earlier self. */
export function compareInventories(
  before: Version,
  after: Version,
  pairing: Pairing,
  partners: Map<Clip, Clip>,
): Item[] {
  const items = [
    ...clipItems(before, after, partners),
    ...nodeItems(before, after, pairing),
    ...morphItems(before, after, pairing),
    ...materialItems(before, after),
  ];
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
