import type { Accessor, Document, Skin as GltfSkin, Node, Primitive, PrimitiveTarget } from '@gltf-transform/core';
import type { Visibility } from '@gltf-transform/extensions';
import { MotionQcError } from '../base/errors.js';
import type { StoredAnimation } from '../formats/animations.js';
import type { Reading } from '../formats/asset.js';
import type { Clip, Track } from '../formats/clip.js';
import { floats } from '../formats/gltf/accessors.js';
import { topNodes } from '../formats/gltf/scenes.js';
import { readNotes } from '../formats/notes.js';
import { MATRIX, type Model, type Part, POSE, type Rig, type Skin } from './model.js';

type NodeIndex = Map<Node, number>;

/** The nodes of the scenes that clips play in, parents first, then any skeleton that it uses but leaves out. */
export function sceneNodes(document: Document): Node[] {
  const nodes = new Set<Node>();
  const addTree = (node: Node): void => {
    const parent = node.getParentNode();
    if (nodes.has(node)) return;
    if (parent && !nodes.has(parent)) {
      addTree(parent);
      return;
    }
    nodes.add(node);
    node.listChildren().forEach(addTree);
  };
  topNodes(document).forEach(addTree);
  for (const node of nodes) node.getSkin()?.listJoints().forEach(addTree);
  return [...nodes];
}

/** Flattens a document for measuring. Node `i` of the rig is `sceneNodes(document)[i]`. */
export function extractModel({
  document,
  animations,
  timelines,
  isVrma,
}: Pick<Reading, 'document' | 'animations' | 'timelines' | 'isVrma'>): Model {
  const root = document.getRoot();
  const nodes = sceneNodes(document);
  const index: NodeIndex = new Map(nodes.map((node, at) => [node, at]));
  const usable = root.listSkins().filter((skin) => skin.listJoints().every((joint) => index.has(joint)));
  const skins = new Map(usable.map((skin) => [skin, extractSkin(skin, index)]));
  const fileIndex: NodeIndex = new Map(root.listNodes().map((node, at) => [node, at]));
  const clips = animations.map((animation, at) => ({
    ...extractClip(animation, at, index, fileIndex),
    timeline: timelines?.[at],
  }));
  const rig = { ...extractRig(nodes, index, fileIndex, [...skins.values()], clips), isVrma };

  const unmeasured = unmeasuredNodes(nodes, rig);
  const parts = nodes.flatMap((node, at) => {
    const skin = node.getSkin();
    const primitives = unmeasured.has(at) ? [] : (node.getMesh()?.listPrimitives() ?? []);
    return primitives.flatMap(
      (primitive) => extractPart(primitive, node, at, skin ? skins.get(skin) : undefined) ?? [],
    );
  });
  return { rig, skins: [...skins.values()], parts, clips };
}

/** The nodes whose meshes no player shows where they are: lower levels of detail, hidden ones, and instanced ones. */
function unmeasuredNodes(nodes: Node[], { parents }: Rig): Set<number> {
  const withDescendants = (holds: (node: Node) => unknown): Set<number> => {
    const found = new Set<number>();
    for (const [at, node] of nodes.entries()) if (holds(node) || found.has(parents[at])) found.add(at);
    return found;
  };
  const hidden = withDescendants(
    (node) => node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() === false,
  );
  // A character that is hidden whole is one that the game will show.
  const showsAny = nodes.some((node, at) => node.getMesh() && !hidden.has(at));
  const instanced = [...nodes.keys()].filter((at) => nodes[at].getExtension('EXT_mesh_gpu_instancing'));
  return new Set([...withDescendants((node) => readNotes(node).lod), ...(showsAny ? hidden : []), ...instanced]);
}

function extractRig(nodes: Node[], index: NodeIndex, fileIndex: NodeIndex, skins: Skin[], clips: Clip[]): Rig {
  const sourceIndices = nodes.map((node) => fileIndex.get(node) ?? -1);
  const parents = Int32Array.from(nodes, (node) => index.get(node.getParentNode() as Node) ?? -1);
  const rest = new Float64Array(nodes.length * POSE);
  const declaredRoles = new Map<string, number>();
  const notes = nodes.map(readNotes);
  for (const [at, node] of nodes.entries()) {
    const pose = [...node.getTranslation(), ...node.getRotation(), ...node.getScale()];
    if (pose.length !== POSE || !pose.every(Number.isFinite)) {
      throw invalid(`Node "${node.getName()}" has a transform that is not made of finite numbers.`);
    }
    rest.set(pose, at * POSE);
    const { role } = notes[at];
    if (role) declaredRoles.set(role, at);
  }

  const joints = new Set([...skins.flatMap((skin) => [...skin.nodes]), ...declaredRoles.values()]);
  if (joints.size === 0) {
    for (const { tracks } of clips) for (const track of tracks) joints.add(track.node);
    for (const [at, parent] of parents.entries()) if (joints.has(parent)) joints.add(at);
  }
  return {
    names: nodes.map((node, at) => String(node.getName() || `node ${sourceIndices[at]}`)),
    parents,
    rest,
    joints: [...joints].filter((node) => !notes[node].helper && !notes[node].expression).sort((a, b) => a - b),
    declaredRoles,
    expressions: [...notes.keys()].filter((node) => notes[node].expression),
    sourceIndices,
  };
}

function invalid(message: string): MotionQcError {
  return new MotionQcError('GLTF_INVALID', message, 'Export the file again; it cannot be played as it is.');
}

function extractSkin(skin: GltfSkin, index: NodeIndex): Skin {
  const nodes = Int32Array.from(skin.listJoints(), (joint) => index.get(joint) ?? 0);
  const accessor = skin.getInverseBindMatrices();
  if (!accessor) return { nodes };
  const columns = floats(accessor);
  if (columns.length < nodes.length * 16) throw invalid('A skin has fewer inverse bind matrices than joints.');
  const inverseBind = new Float64Array(nodes.length * MATRIX);
  for (let at = 0; at < inverseBind.length; at++) {
    const cell = at % MATRIX;
    inverseBind[at] = columns[Math.floor(at / MATRIX) * 16 + (cell % 4) * 4 + (cell >> 2)];
  }
  return { nodes, inverseBind };
}

export function extractPart(primitive: Primitive, node: Node, at: number, skin?: Skin): Part | undefined {
  const position = primitive.getAttribute('POSITION');
  if (!position?.getCount()) return undefined;
  const name = String(node.getName() || node.getMesh()?.getName() || `mesh ${at}`);
  const count = position.getCount();
  const perVertex = (accessor: Accessor, size: number): Float32Array => {
    const values = floats(accessor);
    if (values.length !== count * size) throw invalid(`Mesh "${name}" has attributes of different lengths.`);
    return values;
  };

  const sets: [Float32Array, Float32Array][] = [];
  while (skin) {
    const slots = primitive.getAttribute(`JOINTS_${sets.length}`);
    const weights = primitive.getAttribute(`WEIGHTS_${sets.length}`);
    if (!slots || !weights) break;
    sets.push([perVertex(slots, 4), perVertex(weights, 4)]);
  }
  const indices = triangleIndices(primitive, count);
  // A mesh plays without its normals, so ones that do not fit are left to the validator.
  const normalsOf = (owner: Primitive | PrimitiveTarget): Float32Array | undefined => {
    const normals = owner.getAttribute('NORMAL');
    return normals?.getArray()?.length === count * 3 ? floats(normals) : undefined;
  };
  const material = primitive.getMaterial();
  return {
    name,
    node: at,
    primitive: node.getMesh()?.listPrimitives().indexOf(primitive),
    positions: perVertex(position, 3),
    normals: normalsOf(primitive),
    morphNormals: primitive.listTargets().map(normalsOf),
    skinning: skin && sets.length > 0 ? interleave(sets, skin, name) : undefined,
    morphs: primitive.listTargets().map((target) => {
      const offsets = target.getAttribute('POSITION');
      return offsets ? perVertex(offsets, 3) : undefined;
    }),
    restWeights: node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []),
    targetNames: [node.getMesh()?.getExtras()?.targetNames ?? []].flat().map(String),
    indices,
    triangles: indices.length / 3,
    hasMaterial: material !== null,
    look: {
      isUnlit: Boolean(material?.getExtension('KHR_materials_unlit')),
      isSeeThrough: (material?.getAlphaMode() ?? 'OPAQUE') !== 'OPAQUE',
      isDoubleSided: material?.getDoubleSided() ?? false,
    },
  };
}

/** Three vertices a triangle. Modes 0 to 3 are points and lines; 4 is a triangle list; 5 and 6 are strips and fans. */
function triangleIndices(primitive: Primitive, vertices: number): Part['indices'] {
  const mode = primitive.getMode();
  if (mode < 4) return new Uint32Array();
  const corners =
    (primitive.getIndices()?.getArray() as Part['indices'] | null) ?? new Uint32Array(vertices).map((_, at) => at);
  if (mode === 4) return corners.subarray(0, corners.length - (corners.length % 3));
  return new Uint32Array(Math.max(corners.length - 2, 0) * 3).map((_, at) => {
    const [triangle, corner] = [Math.floor(at / 3), at % 3];
    if (corner === 0) return corners[mode === 6 ? 0 : triangle];
    // Every other triangle of a strip is wound the other way.
    return corners[triangle + (mode === 5 && triangle % 2 === 1 ? 3 - corner : corner)];
  });
}

function interleave(sets: [Float32Array, Float32Array][], skin: Skin, name: string): Part['skinning'] {
  const width = sets.length * 4;
  const slots = new Uint16Array(sets[0][0].length * sets.length);
  const weights = new Float32Array(slots.length);
  for (const [set, [setSlots, setWeights]] of sets.entries()) {
    for (let from = 0; from < setSlots.length; from++) {
      if (!(setWeights[from] > 0)) continue;
      if (!(setSlots[from] < skin.nodes.length))
        throw invalid(`Mesh "${name}" is weighted to a joint that its skin lacks.`);
      const to = (from >> 2) * width + set * 4 + (from & 3);
      slots[to] = setSlots[from];
      weights[to] = setWeights[from];
    }
  }
  return { skin, width, slots, weights };
}

const SIZES: Record<string, number | undefined> = { translation: 3, rotation: 4, scale: 3 };

function extractClip(animation: StoredAnimation, at: number, index: NodeIndex, fileIndex: NodeIndex): Clip {
  const name = String(animation.name || `animation_${at}`);
  const clip: Clip = {
    name,
    tracks: [],
    otherTracks: [],
    duration: 0,
    declaredFps: animation.fps,
    attached: animation.attached,
  };
  const timed = new Set<Float32Array>();
  for (const channel of animation.channels) {
    const { times, values, attached } = channel;
    if (!times?.length || !values) throw invalid(`Clip "${name}" has a channel with no keys.`);
    for (let key = timed.has(times) ? times.length : 0; key < times.length; key++)
      if (times[key] > clip.duration && Number.isFinite(times[key])) clip.duration = times[key];
    timed.add(times);

    const node = index.get(channel.node as Node);
    const path = channel.path as Track['path'] | undefined;
    const interpolation = (channel.interpolation || 'LINEAR') as Track['interpolation'];
    const size = values.length / times.length / (interpolation === 'CUBICSPLINE' ? 3 : 1);
    if (node === undefined || !path || (path !== 'weights' && !Object.hasOwn(SIZES, path))) {
      const target = {
        sourceNode: fileIndex.get(channel.node as Node),
        path: path ?? '',
        integerType: channel.integerType,
      };
      const type = channel.type ?? (path && SIZES[path] ? `VEC${size}` : 'SCALAR');
      clip.otherTracks.push({ ...target, type, interpolation, times, values, size: Math.ceil(size), attached });
      continue;
    }
    if (!Number.isInteger(size) || size === 0 || size !== (SIZES[path] ?? size)) {
      throw invalid(`Clip "${name}" has a ${path} track whose values do not match its key times.`);
    }
    clip.tracks.push({ node, path, interpolation, times, values, size, attached });
  }
  return clip;
}
