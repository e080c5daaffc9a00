import { type Fate, nodeName } from '../account/due.js';
import { type ModelFile, morphMeshesOf } from '../account/model-file.js';
import { Quaternion, Vector3 } from '../base/algebra.js';
import type { Binding } from '../edit/bind.js';
import { followMorphs, morphTrackFor } from '../edit/bind-morphs.js';
import { mapKeys, type PosePath, restValue } from '../edit/keys.js';
import type { Asset } from '../formats/asset.js';
import type { Clip, OtherTrack, Track } from '../formats/clip.js';
import { pointerInto, pointerOf, withPointer } from '../formats/gltf/pointers.js';
import { storedJsonOf } from '../formats/gltf/stored-json.js';
import { parentScale, restWorld, rotationAt } from '../motion/kinematics.js';
import { lineage, type Rig } from '../motion/model.js';
import { faceNodesOf } from '../retarget/vrm-tables.js';

// What a clip drives besides the joints that are packed or retargeted: props and spare joints, morph targets, pointers,
// and a VRMA's expressions and gaze.

/** How the two skeletons stand to each other. */
export interface Skeletons {
  /** The source's joints that the command moves itself, to the body's. Loose nodes hang from these. */
  anchors: Map<number, number>;
  /** The nodes of the source and of the body that are not loose: the anchors, what is above them, and any others. */
  fixed: [source: Set<number>, body: Set<number>];
  /** What pairing by name shows of the joints' axes. */
  binding: Binding;
  /** Of the body's travel against the source's. */
  scale: number;
}

/** Two units are the same within this share, and two rotations within these radians. */
const SAME = 1e-3;

/** A VRMA's face nodes to another's, by what each stands for. Nodes have their indices in the glTF files. */
function facePairs(source: Asset, body: Asset): Map<number, number | undefined> {
  const [own, other] = [source, body].map(faceNodesOf);
  const byName = new Map(other?.expressions);
  const pairs = new Map(own?.expressions.map(([name, { node }]) => [node, byName.get(name)?.node]));
  return own?.lookAt ? pairs.set(own.lookAt.node, other?.lookAt?.node) : pairs;
}

/** Pairs each loose node with the body's of the same name that hangs from the same joint or prop, or from none. */
function pairLooseNodes(source: Rig, body: Rig, { anchors, fixed }: Skeletons): Map<number, number> {
  const pairs = new Map(anchors);
  const taken = new Set(anchors.values());
  const namesakes = new Map<string, number[]>();
  for (const [node, name] of body.names.entries())
    if (!fixed[1].has(node) && !namesakes.get(name)?.push(node)) namesakes.set(name, [node]);
  for (const [node, name] of source.names.entries()) {
    if (fixed[0].has(node) || source.expressions.includes(node)) continue;
    const holder = pairs.get(lineage(source, node).find((above) => pairs.has(above)) ?? -1);
    const partner = namesakes
      .get(name)
      ?.find((own) => !taken.has(own) && lineage(body, own).find((above) => taken.has(above)) === holder);
    if (partner === undefined) continue;
    pairs.set(node, partner);
    taken.add(partner);
  }
  return pairs;
}

/** Binds the loose tracks of one file's clips to a body. */
export class LooseBinder {
  readonly #source: ModelFile;
  readonly #body: ModelFile;
  readonly #skeletons: Skeletons;
  readonly #pairs: Map<number, number>;
  readonly #faces: Map<number, number | undefined>;

  constructor(source: ModelFile, body: ModelFile, skeletons: Skeletons) {
    this.#source = source;
    this.#body = body;
    this.#skeletons = skeletons;
    this.#pairs = pairLooseNodes(source.model.rig, body.model.rig, skeletons);
    this.#faces = facePairs(source.asset, body.asset);
  }

  bind({ tracks, otherTracks }: Clip): Pick<Clip, 'tracks' | 'otherTracks'> {
    const { sourceIndices } = this.#source.model.rig;
    const isLoose = ({ node, path }: Track): boolean =>
      path !== 'weights' && this.#pairs.has(node) && !this.#skeletons.fixed[0].has(node);
    const ofFace = tracks
      .filter(({ node }) => this.#faces.has(sourceIndices[node]))
      .map((track) => ({ ...track, sourceNode: sourceIndices[track.node], type: `VEC${track.size}` }));
    return {
      tracks: [...tracks.filter(isLoose).map((track) => this.#bindNode(track)), ...this.#bindMorphs(tracks)],
      otherTracks: [...ofFace, ...otherTracks].flatMap((track) => this.#bindOther(track)),
    };
  }

  /** For a track that the command does not move itself. */
  fateOf(track: Track | OtherTrack): Fate | undefined {
    const inFile = 'node' in track ? this.#source.model.rig.sourceIndices[track.node] : track.sourceNode;
    const face = this.#faces.get(inFile ?? -1);
    if (face !== undefined) return { node: nodeName(storedJsonOf(this.#body.asset)?.nodes?.[face]?.name, face) };
    if (!('node' in track)) return undefined;
    const partner = this.#pairs.get(track.node);
    if (partner === undefined) return { reason: 'no joint or prop of the body is paired with them' };
    return { node: this.#body.model.rig.names[partner] };
  }

  /** Whether the node's parent has the same axes and unit on both sides, so that the same keys give the same motion. */
  #hangsAlike(from: number, to: number): boolean {
    const [source, body] = [this.#source.model.rig, this.#body.model.rig];
    const { binding, fixed, scale } = this.#skeletons;
    const [own, other] = [source.parents[from], body.parents[to]];
    if (Math.abs(parentScale(source, from) / parentScale(body, to) - 1) > SAME) return false;
    if (this.#standsFree(from)) {
      const turnOf = (rig: Rig, node: number): Quaternion =>
        node < 0 ? new Quaternion() : rotationAt(restWorld(rig), node);
      return Math.abs(scale - 1) < SAME && turnOf(source, own).angleTo(turnOf(body, other)) < SAME;
    }
    if (this.#pairs.get(own) !== other) return false;
    return binding.pairs.get(own) === other ? !binding.otherAxes : !fixed[0].has(own) && !source.joints.includes(own);
  }

  #standsFree(node: number): boolean {
    const { rig } = this.#source.model;
    return !lineage(rig, rig.parents[node]).some((above) => this.#pairs.has(above));
  }

  /** Where the parents differ, the node makes the same moves away from its own rest pose, in its own axes. */
  #bindNode(track: Track): Track {
    const [source, body] = [this.#source.model.rig, this.#body.model.rig];
    const [from, to] = [track.node, this.#pairs.get(track.node) as number];
    const bound = { ...track, node: to };
    const isAlike = this.#hangsAlike(from, to);
    // A joint keeps the length of the body's own bone.
    if (isAlike && !(track.path === 'translation' && body.joints.includes(to))) return bound;

    const rests = (path: PosePath): Float64Array[] => [restValue(source, from, path), restValue(body, to, path)];
    const [ownTurn, otherTurn] = rests('rotation').map((rest) => new Quaternion().fromArray(rest).normalize());
    const axes = this.#skeletons.binding.otherAxes?.turns?.get(from) ?? new Quaternion();
    const turn = isAlike ? new Quaternion() : otherTurn.multiply(ownTurn.multiply(axes).invert());
    if (track.path === 'rotation')
      return mapKeys(bound, (value) =>
        new Quaternion().fromArray(value).premultiply(turn).multiply(axes).toArray(value),
      );

    const [own, other] = rests(track.path as PosePath);
    const units = parentScale(source, from) / parentScale(body, to);
    if (track.path === 'scale')
      return mapKeys(bound, (value) =>
        value.set(value.map((part, k) => part * (own[k] && other[k] ? other[k] / own[k] : units))),
      );
    const factor = isAlike ? 1 : units * this.#skeletons.scale;
    return mapKeys(bound, (value, isTangent) =>
      new Vector3()
        .fromArray(value)
        .addScaledVector(new Vector3().fromArray(own), -Number(!isTangent))
        .multiplyScalar(factor)
        .applyQuaternion(turn)
        .addScaledVector(new Vector3().fromArray(other), Number(!isTangent))
        .toArray(value),
    );
  }

  /** Weights go to the mesh of the same name. Those of a mesh that the body lacks go to any that names its targets alike. */
  #bindMorphs(tracks: Track[]): Track[] {
    const [own, meshes] = [morphMeshesOf(this.#source), [...morphMeshesOf(this.#body).values()]];
    const bound = new Map<number, Track>();
    const homeless = tracks
      .filter(({ path }) => path === 'weights')
      .flatMap((track) => {
        const [mesh, name] = [own.get(track.node), this.#source.model.rig.names[track.node]];
        const namesake = meshes.find(({ node }) => this.#body.model.rig.names[node] === name && !bound.has(node));
        const [made] = namesake ? morphTrackFor(namesake, track, mesh) : [];
        if (made) bound.set(made.node, made);
        return mesh && !made ? { track, mesh } : [];
      });
    const others = meshes.filter(({ node }) => !bound.has(node)).flatMap((mesh) => followMorphs(mesh, homeless));
    return [...bound.values(), ...others];
  }

  #bindOther(track: OtherTrack): OtherTrack[] {
    const { attached } = track;
    const sourceNode = this.#faces.get(track.sourceNode ?? -1);
    if (sourceNode !== undefined) return [{ ...track, sourceNode }];
    const own = pointerOf(attached?.target);
    const pointer = own && pointerInto(storedJsonOf(this.#source.asset), storedJsonOf(this.#body.asset), own);
    return pointer ? [{ ...track, attached: { ...attached, target: withPointer(attached?.target, pointer) } }] : [];
  }
}

/** The nodes, and all that is above them. */
export function withAncestors(rig: Rig, nodes: Iterable<number>): Set<number> {
  return new Set([...nodes].flatMap((node) => lineage(rig, node)));
}

/** The clip with its loose tracks, each in place of any that drives the same thing. */
export function withLooseTracks(clip: Clip, { tracks, otherTracks }: Pick<Clip, 'tracks' | 'otherTracks'>): Clip {
  const isReplaced = (own: Track): boolean => tracks.some(({ node, path }) => node === own.node && path === own.path);
  return { ...clip, tracks: [...clip.tracks.filter((track) => !isReplaced(track)), ...tracks], otherTracks };
}
