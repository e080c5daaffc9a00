import { DEGREES, Euler, type EulerOrder, Quaternion } from '../../base/algebra.js';
import { groupBy } from '../../base/group.js';
import { enforceClipLimits } from '../../base/limits.js';
import { highest } from '../../base/series.js';
import { count, listed } from '../../base/text.js';
import { heldTrack, restValue, withTracks } from '../../edit/keys.js';
import { keepInHemisphere } from '../../formats/baked-clip.js';
import type { Clip, Track } from '../../formats/clip.js';
import { lineage, type Model, type Rig } from '../../motion/model.js';
import { Character, type EngineRoles } from '../../rig/character.js';
import { humanoidOf } from '../../rig/humanoid.js';
import { isHumanoid } from '../../rig/roles.js';
import type { Decoder, Nodes } from '../decoder.js';
import { type Curve, readClips, sampleKeys, stopOf, type UnityClip } from './curves.js';
import { isMuscle, muscleTracks } from './muscles.js';
import { mannequin, objectsAt, type PlacedNode } from './stand-in.js';

// Unity's own clips as keys on a model. Unity is left-handed, and imports a model by negating its X.

/** What the project's reader tells the decoder of a file. */
export interface StoreDetails {
  /** By id, the name of each clip to take. */
  clips: Record<string, string>;
  /** The scale of the model's top nodes here, over that in Unity, which has it in the offsets below them instead. */
  topScale?: number;
  /** Those of the model's avatar. */
  roles?: EngineRoles;
  /** Where there is no model: the objects that the clips move. With none, a mannequin plays them. */
  nodes?: PlacedNode[];
}

export const ANIMATOR_CLASS = 95;
const SHAPE = 'blendShape.';
/** Unity names an order by the axis that turns first, three.js by the one that turns last. */
const ORDERS: EulerOrder[] = ['ZYX', 'YZX', 'XZY', 'ZXY', 'YXZ', 'XYZ'];
/** Frames a second. Unity evaluates curves at any time, so a clip's own rate is only its editor's grid. */
const [LEAST_RATE, MOST_RATE] = [24, 120];

export const PROPERTIES = { position: 'translation', rotation: 'rotation', euler: 'rotation', scale: 'scale' } as const;

export const movesTransform = ({ kind }: Curve): boolean => kind in PROPERTIES;
export const movesShape = ({ kind, attribute }: Curve): boolean => kind === 'float' && attribute.startsWith(SHAPE);
export const movesMuscle = ({ classId, attribute }: Curve): boolean =>
  classId === ANIMATOR_CLASS && isMuscle(attribute);

/** A transform curve's values at each time, right-handed, with a rotation as a unit quaternion. */
export function transformAt(curve: Curve, times: number[]): number[][] {
  const parts = curve.keys().map((keys) => sampleKeys(keys, times));
  return times.map((_, frame) => {
    const [x, y, z, w] = parts.map((values) => values[frame]);
    if (curve.kind === 'scale') return [x, y, z];
    if (curve.kind === 'position') return [-x, y, z];
    const turn =
      curve.kind === 'euler'
        ? new Quaternion().setFromEuler(new Euler(x / DEGREES, y / DEGREES, z / DEGREES, ORDERS[curve.order] ?? 'YXZ'))
        : new Quaternion(x, y, z, w).normalize();
    return [turn.x, -turn.y, -turn.z, turn.w];
  });
}

/** Unity tells apart nodes of one name by a number after it. */
const NUMBERED = /^(.*) (\d+)$/;

/** The node at a path. It is matched from its end, since the Animator may be on any object above the model. */
function nodeFinder(rig: Rig): (path: string) => number | undefined {
  const named = groupBy(rig.names.keys(), (node) => rig.names[node]);
  const inModel = (step: string): string => (named.has(step) ? step : (NUMBERED.exec(step)?.[1] ?? step));
  return (path) => {
    const steps = path.split('/').reverse();
    const names = steps.map(inModel);
    const agreement = (node: number): number =>
      lineage(rig, node).filter((above, at) => rig.names[above] === names[at]).length;
    const [, best = []] =
      highest(groupBy(path ? (named.get(names[0]) ?? []) : [], agreement), ([agreed]) => agreed) ?? [];
    const numbered = steps.find((step, at) => step !== names[at]);
    return best[Number(NUMBERED.exec(numbered ?? '')?.[2] ?? 0)] ?? best.at(-1);
  };
}

function transformTrack({ parents }: Rig, node: number, curve: Curve, frames: Frames, topScale = 1): Track {
  const path = PROPERTIES[curve.kind as keyof typeof PROPERTIES];
  const isTop = parents[node] < 0;
  const factor = path === 'translation' && !isTop ? 1 / topScale : path === 'scale' && isTop ? topScale : 1;
  const values = Float32Array.from(transformAt(curve, frames.sampled).flat(), (value) => value * factor);
  if (path === 'rotation') keepInHemisphere(values);
  const { times } = frames;
  return { node, path, times, values, size: values.length / times.length, interpolation: 'LINEAR' };
}

/** Unity's weights are percentages. A shape's name may have its deformer's before it. */
function shapeTracks({ parts }: Model, node: number, curves: Curve[], { times, sampled }: Frames): Track[] {
  const part = parts.find((own) => own.node === node && own.targetNames.length > 0);
  if (!part) return [];
  const track = heldTrack(node, 'weights', part.restWeights, times);
  for (const curve of curves) {
    const name = curve.attribute.slice(SHAPE.length);
    const exact = part.targetNames.indexOf(name);
    const target = exact >= 0 ? exact : part.targetNames.findIndex((own) => name.endsWith(`.${own}`));
    for (const [frame, percent] of target < 0 ? [] : sampleKeys(curve.keys()[0], sampled).entries())
      track.values[frame * track.size + target] = percent / 100;
  }
  return [track];
}

interface Frames {
  fps: number;
  /** Seconds from the clip's start, and the same moments on its curves. */
  times: Float32Array;
  sampled: number[];
}

function framesOf(clip: UnityClip, name: string, nodes: number): Frames {
  const fps = Math.min(clip.rate * Math.ceil(LEAST_RATE / clip.rate), MOST_RATE);
  const seconds = Math.max(stopOf(clip) - clip.start, 0);
  const steps = Math.max(Math.ceil(seconds * fps - 0.02), 0);
  enforceClipLimits(name, seconds, steps + 1, nodes);
  const times = Array.from({ length: steps + 1 }, (_, frame) => (frame < steps ? frame / fps : steps && seconds));
  return { fps, times: Float32Array.from(times), sampled: times.map((time) => clip.start + time) };
}

const modelOf = (nodes: Nodes): Model => ({
  rig: { ...nodes, declaredRoles: new Map(), expressions: [], sourceIndices: [...nodes.names.keys()] },
  skins: [],
  parts: [],
  clips: [],
});

export const decodeUnity: Decoder = (files, file, given, body) => {
  const details = given as StoreDetails;
  const placed = details.nodes && objectsAt(details.nodes);
  const model = body ?? modelOf(placed ?? mannequin());
  const { rig } = model;
  const nodeAt = placed
    ? (path: string) => (placed.paths.includes(path) ? placed.paths.indexOf(path) : undefined)
    : nodeFinder(rig);
  const stored = readClips(files, file);
  const lost = new Set<string>();
  const clips = Object.entries(details.clips).map(([id, name]): Clip => {
    const clip = stored?.get(id);
    if (!clip) throw files.invalid({ file }, `it no longer holds the clip "${name}"`, 'Run the check again.');
    const frames = framesOf(clip, name, Math.max(rig.names.length, clip.curves.length));
    const tracks = new Map<string, Track>();
    const add = (track: Track): unknown => tracks.set(`${track.node} ${track.path}`, track);
    const bound = clip.curves.filter((curve) => movesTransform(curve) || movesShape(curve));
    for (const [path, curves] of groupBy(bound, (curve) => curve.path)) {
      const node = nodeAt(path);
      if (node === undefined) {
        if (body && path) lost.add(path);
        continue;
      }
      for (const curve of curves.filter(movesTransform))
        add(transformTrack(rig, node, curve, frames, details.topScale));
      if (curves.some(movesShape)) shapeTracks(model, node, curves.filter(movesShape), frames).forEach(add);
    }
    if (clip.curves.some(movesMuscle)) {
      const character = new Character(model, file, { engineRoles: details.roles });
      if (!isHumanoid(character.roles))
        throw files.invalid(
          { file },
          'it is a humanoid’s clip, and its model’s joints are not known as a humanoid’s',
          'Open Configure on the model’s Rig tab and apply it, so that its .meta lists the avatar’s bones.',
        );
      const levels = clip.curves
        .filter(({ classId, kind }) => classId === ANIMATOR_CLASS && kind === 'float')
        .map((curve): [string, number[]] => [curve.attribute, sampleKeys(curve.keys()[0], frames.sampled)]);
      muscleTracks(humanoidOf(character), new Map(levels), frames.times).forEach(add);
    }
    const [anchor = 0] = rig.joints;
    if (tracks.size === 0) add(heldTrack(anchor, 'scale', restValue(rig, anchor, 'scale'), frames.times));
    return withTracks({ name, tracks: [], otherTracks: [], duration: 0, declaredFps: frames.fps }, [
      ...tracks.values(),
    ]);
  });
  const message = `${count(lost.size, 'object')} that it moves ${lost.size > 1 ? 'are' : 'is'} not in its model, and so not judged: ${listed([...lost], 3)}.`;
  return { clips, nodes: rig, warnings: lost.size > 0 ? [{ code: 'CURVES_UNBOUND', message }] : [] };
};
