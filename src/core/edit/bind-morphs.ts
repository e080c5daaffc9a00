import { highest } from '../base/series.js';
import type { Track } from '../formats/clip.js';
import type { Model, Part } from '../motion/model.js';

/** What it takes to pair a mesh's morph targets with another's. */
export type MorphMesh = Pick<Part, 'node' | 'targetNames' | 'restWeights'> & { morphs: { length: number } };

/** A number is what a target without a name goes by. */
export const isTargetName = (name = ''): boolean => !/^\d*$/.test(name);

const isNamed = ({ morphs, targetNames }: MorphMesh): boolean => new Set(targetNames).size === morphs.length;

/**
 * A track of morph weights for the body's mesh of the same name, or nothing if it has none that fits. Targets pair by
 * name where both meshes name theirs, and else by number. One that the clip does not know keeps its rest weight.
 */
export function bindMorphs(source: Model, track: Track, body: Model): Track[] {
  const own = source.parts.find(({ node }) => node === track.node);
  const part = body.parts.find(({ name, morphs }) => name === source.rig.names[track.node] && morphs.length > 0);
  return part ? morphTrackFor(part, track, own) : [];
}

/** The weights that `track` gives the mesh `own`, as a track for `part`. */
export function morphTrackFor(part: MorphMesh, track: Track, own?: MorphMesh): Track[] {
  const size = part.morphs.length;
  const columns =
    own && isNamed(own) && isNamed(part) ? part.targetNames.map((name) => own.targetNames.indexOf(name)) : [];
  if (columns.every((column) => column < 0)) return size === track.size ? [{ ...track, node: part.node }] : [];

  const values = new Float32Array((track.values.length / track.size) * size).map((_, at) => {
    const [row, target] = [Math.floor(at / size), at % size];
    const isTangent = track.interpolation === 'CUBICSPLINE' && row % 3 !== 1;
    if (columns[target] >= 0) return track.values[row * track.size + columns[target]];
    return isTangent ? 0 : (part.restWeights[target] ?? 0);
  });
  return [{ ...track, node: part.node, size, values }];
}

/** The weights of whichever of `leaders` shares the most names of targets with the mesh; nothing if none shares any. */
export function followMorphs(follower: MorphMesh, leaders: { track: Track; mesh: MorphMesh }[]): Track[] {
  const names = follower.targetNames.filter((name) => isTargetName(name));
  const shared = ({ mesh }: { mesh: MorphMesh }): number =>
    names.filter((name) => mesh.targetNames.includes(name)).length;
  const leader = highest(leaders, shared);
  return leader && shared(leader) > 0 ? morphTrackFor(follower, leader.track, leader.mesh) : [];
}
