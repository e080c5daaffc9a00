import { Matrix4 } from '../../base/algebra.js';
import type { SkinnedMesh, Surface } from '../decoder.js';
import type { ResourceFile } from './resource-file.js';
import type { SceneMesh, Stage } from './sockets.js';
import { listIn, numberIn, numbersIn, type Section, type Table, tableIn, textIn, type Value } from './values.js';

// The skinned meshes that a scene holds itself, as after "Make Local". A surface is stored as the GPU takes it.

/** Bits of a surface's format. Godot 4.2 began to keep the positions apart, and may store them as shares of the box. */
const GODOT_4 = { triangles: 3, quantised: 29, apart: 35 };
const GODOT_3 = { triangles: 4, bones: 6, halfPositions: 9, shortWeights: 16, shortBones: 19 };
const SHORT = 65535;
/** The share of its box by which rounding may put a vertex outside it. */
const SLACK = 0.01;

type Cell = 'Uint8' | 'Uint16' | 'Uint32' | 'Float32';
const BYTES: Record<Cell, number> = { Uint8: 1, Uint16: 2, Uint32: 4, Float32: 4 };

/** Where `width` numbers lie for each vertex, in bytes. */
interface Column {
  bytes: Uint8Array;
  cell: Cell;
  width: number;
  stride: number;
  offset?: number;
}

const bytesIn = (value?: Value): Uint8Array => Uint8Array.from(numbersIn(value));
const hasBit = (surface: Table, bit: number): boolean =>
  Math.floor((numberIn(surface.get('format')) ?? 0) / 2 ** bit) % 2 === 1;

/** Undefined unless all of it lies within its bytes. */
function read({ bytes, cell, width, stride, offset = 0 }: Column, count: number): number[] | undefined {
  const size = BYTES[cell];
  const isWhole = [count, width, stride, offset].every(Number.isInteger) && Math.min(count, width) > 0 && offset >= 0;
  if (!isWhole || offset + width * size > stride || count * stride > bytes.length) return undefined;
  const view = new DataView(bytes.buffer);
  return Array.from({ length: count * width }, (_, at) =>
    view[`get${cell}`](Math.floor(at / width) * stride + offset + (at % width) * size, true),
  );
}

type Layout = [positions: Column, slots: Column, weights: Column];

function layout4(surface: Table, count: number): Layout | undefined {
  if (surface.get('primitive') !== GODOT_4.triangles) return undefined;
  const [vertices, bytes] = ['vertex_data', 'skin_data'].map((key) => bytesIn(surface.get(key)));
  const isQuantised = hasBit(surface, GODOT_4.quantised);
  const step = hasBit(surface, GODOT_4.apart) ? (isQuantised ? 8 : 12) : vertices.length / count;
  const stride = bytes.length / count;
  const skin = { bytes, cell: 'Uint16', width: stride / 4, stride } as const;
  return [
    { bytes: vertices, cell: isQuantised ? 'Uint16' : 'Float32', width: 3, stride: step },
    skin,
    { ...skin, offset: stride / 2 },
  ];
}

/** A vertex starts with its position, and ends with its bones and their weights. */
function layout3(surface: Table, count: number): Layout | undefined {
  const has = (bit: number): boolean => hasBit(surface, bit);
  if (surface.get('primitive') !== GODOT_3.triangles || !has(GODOT_3.bones) || has(GODOT_3.halfPositions))
    return undefined;
  const bytes = bytesIn(surface.get('array_data'));
  const stride = bytes.length / count;
  const slot = has(GODOT_3.shortBones) ? 'Uint16' : 'Uint8';
  const weight = has(GODOT_3.shortWeights) ? 'Uint16' : 'Float32';
  const offset = stride - 4 * BYTES[weight];
  return [
    { bytes, stride, cell: 'Float32', width: 3 },
    { bytes, stride, cell: slot, width: 4, offset: offset - 4 * BYTES[slot] },
    { bytes, stride, cell: weight, width: 4, offset },
  ];
}

function trianglesOf(surface: Table, vertices: number): Uint32Array<ArrayBuffer> | undefined {
  const bytes = bytesIn(surface.get('index_data') ?? surface.get('array_index_data'));
  const count = numberIn(surface.get('index_count')) ?? 0;
  const cell = bytes.length === 2 * count ? 'Uint16' : 'Uint32';
  const corners = count ? read({ bytes, cell, width: 1, stride: BYTES[cell] }, count) : [...Array(vertices).keys()];
  if (!corners || corners.length % 3 !== 0 || corners.some((corner) => corner >= vertices)) return undefined;
  // Godot's front faces run clockwise.
  return Uint32Array.from(corners).reverse();
}

/** Undefined for a layout that is not known, which shows in vertices outside the stored box. */
function surfaceOf(surface: Table, binds: number, isGodot3: boolean): Surface | undefined {
  const count = numberIn(surface.get('vertex_count')) ?? 0;
  const layout = (isGodot3 ? layout3 : layout4)(surface, count);
  const [stored, slots, weights] = layout?.map((column) => read(column, count)) ?? [];
  if (!layout || !stored || !slots || !weights || layout[1].width % 4 !== 0) return undefined;
  const box = numbersIn(surface.get('aabb'));
  const shares = layout.map(({ cell }) => cell === 'Uint16');
  const positions = shares[0] ? stored.map((own, at) => box[at % 3] + (own / SHORT) * box[3 + (at % 3)]) : stored;
  const slack = SLACK * Math.max(...box.slice(3, 6));
  const isInside = (own: number, at: number): boolean =>
    own >= box[at % 3] - slack && own <= box[at % 3] + box[3 + (at % 3)] + slack;
  const triangles = trianglesOf(surface, count);
  const isBound = slots.every((slot) => slot < binds) && weights.every((weight) => weight >= 0 && weight <= SHORT);
  if (!triangles || !isBound || !positions.every(isInside)) return undefined;
  return {
    positions: Float32Array.from(positions),
    triangles,
    slots: Uint16Array.from(slots),
    weights: Float32Array.from(weights, (weight) => weight / (shares[2] ? SHORT : 1)),
  };
}

/** Each bind names its bone, or else counts it. */
function bindsOf({ properties }: Section, { nodes = [], bones = [] }: Stage): Omit<SkinnedMesh, 'name' | 'surfaces'> {
  const named = new Map(nodes.flatMap(({ name, isJoint }, node) => (isJoint ? [[name, node]] : [])));
  const [joints, matrices]: number[][] = [[], []];
  for (let at = 0; properties.has(`bind/${at}/pose`); at++) {
    const name = textIn(properties.get(`bind/${at}/name`)) || bones[numberIn(properties.get(`bind/${at}/bone`)) ?? -1];
    const [a, b, c, d, e, f, g, h, i, x, y, z] = numbersIn(properties.get(`bind/${at}/pose`));
    joints.push(named.get(name) ?? -1);
    matrices.push(...new Matrix4(a, b, c, x, d, e, f, y, g, h, i, z, 0, 0, 0, 1).elements);
  }
  return { joints, inverseBinds: Float32Array.from(matrices) };
}

function meshOf({ internal, isGodot3 }: ResourceFile, stage: Stage, own: SceneMesh): SkinnedMesh | undefined {
  const [mesh, skin] = [internal.get(own.mesh), internal.get(own.skin)];
  if (!mesh || !skin) return undefined;
  const { joints, inverseBinds } = bindsOf(skin, stage);
  if (joints.includes(-1) || new Set(joints).size < joints.length || !inverseBinds.every(Number.isFinite))
    return undefined;
  const stored = isGodot3
    ? [...mesh.properties].flatMap(([key, value]) => (/^surfaces\/\d+$/.test(key) ? [value] : []))
    : listIn(mesh.properties.get('_surfaces'));
  const surfaces = stored.flatMap((surface) => surfaceOf(tableIn(surface), joints.length, isGodot3) ?? []);
  const isWhole = surfaces.length > 0 && surfaces.length === stored.length;
  return isWhole ? { name: own.name, joints, inverseBinds, surfaces } : undefined;
}

/** All of them or none, since a part of a body would be taken for the whole. */
export function meshesOf(scene: ResourceFile, stage: Stage): SkinnedMesh[] {
  const meshes = (stage.meshes ?? []).flatMap((own) => meshOf(scene, stage, own) ?? []);
  return meshes.length === stage.meshes?.length ? meshes : [];
}
