import { Accessor, type GLTF } from '@gltf-transform/core';
import { Matrix4, Quaternion, Vector3 } from '../base/algebra.js';
import { bytesOf } from '../base/bytes.js';
import { sha256 } from '../base/hash.js';
import type { Asset } from './asset.js';
import type { Clip, OtherTrack } from './clip.js';
import { asIntegers } from './gltf/accessors.js';
import { splitContainer } from './gltf/container.js';
import { accessorsOfMeshes } from './gltf/detach.js';
import { GlbEditor } from './gltf/glb-editor.js';
import { writeGlb } from './gltf/io.js';
import { editMeshes, type MeshEdit } from './gltf/mesh-edits.js';
import { meshoptCompressor } from './gltf/meshopt.js';
import type { Notes } from './notes.js';
import { atOwnSize } from './scale.js';

// The one place where clips become glTF.

/** Clips whose tracks number nodes as `rig` does. */
export interface ClipsOnRig {
  rig: { sourceIndices: number[] };
  clips: Clip[];
}

export interface WriteOptions {
  /** Write what the asset's document now holds, and not the file as it was stored. Unknown extensions are then lost. */
  fromDocument?: boolean;
  /** Compress the keys, losslessly, with EXT_meshopt_compression. */
  meshopt?: boolean;
  /** Store equal values once, and equal samplers once a clip, and leave defaults out. Many short clips are mostly JSON. */
  compact?: boolean;
  /** Repairs of the meshes. */
  meshes?: MeshEdit[];
}

/** Numbers. A track of no more than these is its own key; a longer one is hashed. */
const SHORT_TRACK = 16;

const contentOf = (values: Float32Array): string =>
  values.length > SHORT_TRACK ? sha256(bytesOf(values)) : values.join();

const VALUE_TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

/** The asset as a GLB that holds these clips and no others. Keys that no edit has touched stay as they were stored. */
export async function writeAsset(
  asset: Asset,
  { rig, clips: given }: ClipsOnRig,
  { fromDocument, meshopt, compact, meshes = [] }: WriteOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const original = fromDocument ? undefined : asset.bytes;
  const editor = new GlbEditor(original ?? (await writeGlb(asset.document)), asset.resources);
  const clips = atOwnSize(editor.json, given, rig.sourceIndices, fromDocument ? undefined : asset.scale);
  const stored = new Map(original ? asset.keyAccessors : []);
  const kept = new Set(clips.flatMap(arraysOf).map((array) => stored.get(array)));
  const used = new Set([...stored.values(), ...accessorsOfMeshes(editor.json)]);
  editMeshes(editor, meshes);
  const shared = accessorsOfMeshes(editor.json);
  editor.release(
    [...used].filter((index): index is number => index !== undefined && !kept.has(index) && !shared.has(index)),
  );

  // A document forgets the extensions of animations, and with them which were required.
  const required = (fromDocument && asset.bytes && splitContainer(asset.bytes).json.extensionsRequired) || [];

  const inputs = new Map<string | Float32Array, number>(stored);
  const inputOf = (times: Float32Array): number => {
    const content = inputs.has(times) ? times : contentOf(times);
    const index = inputs.get(content) ?? editor.addAccessor(times, 'SCALAR', rangeOf(times));
    inputs.set(content, index).set(times, index);
    return index;
  };
  const outputs = new Map<string, number>();
  const outputOf = ({ values, type, integerType }: OtherTrack): number => {
    const add = (): number => {
      // A matrix of small integers would need padded columns, and only a float property takes one.
      const integers = integerType && !type.startsWith('MAT') && asIntegers(values, integerType);
      return integers
        ? editor.addInOwnView(integers, type as GLTF.AccessorType, integerType as GLTF.AccessorComponentType)
        : editor.addAccessor(values, type as GLTF.AccessorType);
    };
    const content = compact && `${type} ${integerType} ${contentOf(values)}`;
    const index = stored.get(values) ?? outputs.get(content || '') ?? add();
    if (content) outputs.set(content, index);
    return index;
  };

  editor.json.animations = clips.map((clip) => {
    const tracks: OtherTrack[] = [
      ...clip.tracks.map((track) => ({
        ...track,
        sourceNode: rig.sourceIndices[track.node],
        type: VALUE_TYPES[track.path],
      })),
      ...clip.otherTracks,
    ];
    for (const { sourceNode } of tracks) splitMatrix(editor.json.nodes?.[sourceNode ?? -1]);
    const attached = [clip.attached, ...tracks.flatMap((track) => Object.values(track.attached ?? {}))];
    const extensions = attached.flatMap((own) => Object.keys(own?.extensions ?? {}));
    editor.declareExtensions(extensions);
    editor.declareExtensions(
      required.filter((name) => extensions.includes(name)),
      'extensionsRequired',
    );
    const samplers = tracks.map((track) => ({
      ...track.attached?.sampler,
      input: inputOf(track.times),
      output: outputOf(track),
      interpolation: compact && track.interpolation === 'LINEAR' ? undefined : track.interpolation,
    }));
    const keys = samplers.map((sampler, at) => (compact ? JSON.stringify(sampler) : at));
    const distinct = new Map(keys.map((key, at) => [key, samplers[at]]));
    const places = new Map([...distinct.keys()].map((key, at) => [key, at]));
    return {
      ...clip.attached,
      name: clip.name,
      extras: extrasOf(
        clip,
        arraysOf(clip).every((array) => stored.has(array)),
      ),
      channels: tracks.map(({ sourceNode, path, attached: own }, at) => ({
        ...own?.channel,
        sampler: places.get(keys[at]),
        target: { ...own?.target, node: sourceNode, path },
      })),
      samplers: [...distinct.values()],
    } as GLTF.IAnimation;
  });
  if (compact) shortenAccessors(editor.json);
  return editor.finish(meshopt ? await meshoptCompressor() : undefined);
}

/** Leaves out the defaults, and spells bounds with the nine digits that tell one float from the next. */
function shortenAccessors({ accessors = [] }: GLTF.IGLTF): void {
  for (const accessor of accessors) {
    accessor.byteOffset ||= undefined;
    accessor.normalized ||= undefined;
    if (accessor.componentType !== Accessor.ComponentType.FLOAT) continue;
    for (const bound of ['min', 'max'] as const)
      accessor[bound] = accessor[bound]?.map((value) => Number(value.toPrecision(9)));
  }
}

/** glTF lets no animation drive a node that is given as a matrix. */
function splitMatrix(node?: GLTF.INode): void {
  if (!node?.matrix) return;
  const [translation, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  new Matrix4().fromArray(node.matrix).decompose(translation, rotation, scale);
  Object.assign(node, {
    matrix: undefined,
    translation: [...translation],
    rotation: [...rotation.normalize()],
    scale: [...scale],
  });
}

function arraysOf({ tracks, otherTracks }: Clip): Float32Array[] {
  return [...tracks, ...otherTracks].flatMap(({ times, values }) => [times, values]);
}

function rangeOf(times: Float32Array): { min: number[]; max: number[] } {
  const finite = times.filter(Number.isFinite).sort();
  return { min: [finite[0] ?? 0], max: [finite.at(-1) ?? 0] };
}

/** The clip's own extras, with motionqc's notes brought up to date: stored bounds hold only for the stored keys. */
function extrasOf({ attached, declaredFps: fps, bounds }: Clip, isUntouched: boolean): unknown {
  const extras = attached?.extras ?? {};
  if (typeof extras !== 'object' || Array.isArray(extras)) return extras;
  const before: Notes = Object(Object(extras).motionqc);
  const notes = { ...before, fps, bounds: bounds ?? (isUntouched ? before.bounds : undefined) };
  return fps || bounds || 'motionqc' in extras ? { ...extras, motionqc: notes } : attached?.extras;
}
