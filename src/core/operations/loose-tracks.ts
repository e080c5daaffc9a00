import type { Binding } from '../edit/bind.js';
import { bindMorphs } from '../edit/bind-morphs.js';
import type { Asset } from '../formats/asset.js';
import type { Clip, OtherTrack, Track } from '../formats/clip.js';
import { parentScale } from '../motion/kinematics.js';
import { lineage, type Model } from '../motion/model.js';
import { faceNodesOf } from '../retarget/vrm-tables.js';

// What a clip drives besides its joints: props that hang on a skeleton, and a VRMA's expressions and gaze.

interface ModelFile {
  asset: Asset;
  model: Model;
}

export interface LooseTracks extends Pick<Clip, 'tracks' | 'otherTracks'> {
  /** What the clip drives and the body has no place for. */
  lost: string[];
}

/** Two units are the same within this share. */
const SAME_UNIT = 1e-3;

/** A VRMA's face nodes to another's, by what each stands for. Nodes have their indices in the glTF files. */
function facePairs(source: Asset, body: Asset): Map<number, number | undefined> {
  const [own, other] = [source, body].map(faceNodesOf);
  const byName = new Map(other?.expressions);
  const pairs = new Map(own?.expressions.map(([name, { node }]) => [node, byName.get(name)?.node]));
  return own?.lookAt ? pairs.set(own.lookAt.node, other?.lookAt?.node) : pairs;
}

/** The body's node of the same name that hangs in the same place, where the same local keys give the same motion. */
function propPartner(source: Model, body: Model, binding: Binding, node: number): number | undefined {
  if (binding.pairs.has(node)) return binding.pairs.get(node);
  if (binding.otherAxes) return undefined;
  const above = source.rig.parents[node] < 0 ? -1 : propPartner(source, body, binding, source.rig.parents[node]);
  const partner = body.rig.names.findIndex(
    (name, at) => name === source.rig.names[node] && body.rig.parents[at] === above,
  );
  if (partner < 0) return undefined;
  return Math.abs(parentScale(source.rig, node) / parentScale(body.rig, partner) - 1) < SAME_UNIT ? partner : undefined;
}

/** The tracks that `bindClip` leaves, renumbered for the body. */
export function bindLooseTracks(source: ModelFile, clip: Clip, body: ModelFile, binding: Binding): LooseTracks {
  const { rig } = source.model;
  const faces = facePairs(source.asset, body.asset);
  // What moves above a joint is baked into that joint's tracks.
  const ofSkeleton = new Set(rig.joints.flatMap((joint) => lineage(rig, joint)));
  const loose: LooseTracks = { tracks: [], otherTracks: [], lost: [] };
  const bindFace = (track: OtherTrack, name: string): void => {
    const sourceNode = faces.get(track.sourceNode ?? -1);
    if (sourceNode === undefined) loose.lost.push(name);
    else loose.otherTracks.push({ ...track, sourceNode });
  };
  const bindNode = (track: Track): void => {
    const [name, sourceNode] = [rig.names[track.node], rig.sourceIndices[track.node]];
    const node = propPartner(source.model, body.model, binding, track.node);
    if (faces.has(sourceNode)) bindFace({ ...track, sourceNode, type: `VEC${track.size}` }, name);
    else if (node === undefined) loose.lost.push(name);
    else loose.tracks.push({ ...track, node });
  };
  clip.tracks.filter(({ node, path }) => path !== 'weights' && !ofSkeleton.has(node)).forEach(bindNode);
  for (const track of clip.tracks.filter(({ path }) => path === 'weights'))
    if (bindMorphs(source.model, track, body.model).length === 0)
      loose.lost.push(`the morph targets of ${rig.names[track.node]}`);
  for (const track of clip.otherTracks) bindFace(track, nameOfOther(track));
  return loose;
}

/** A pointer's path, or the node's number. */
export function nameOfOther({ attached, sourceNode }: OtherTrack): string {
  const { pointer } = Object(attached?.target?.extensions?.KHR_animation_pointer);
  return typeof pointer === 'string' ? pointer : `node ${sourceNode}`;
}
