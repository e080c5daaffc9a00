import type { Fate, Fates } from '../account/due.js';
import type { ModelFile } from '../account/model-file.js';
import { type Binding, planBinding } from '../edit/bind.js';
import type { Clip, OtherTrack, Track } from '../formats/clip.js';
import type { OpenFile } from '../gate/open.js';
import { correspond } from '../retarget/correspondence.js';
import { placementOf } from '../retarget/placement.js';
import type { Character } from '../rig/character.js';
import { humanoidOf } from '../rig/humanoid.js';
import { LooseBinder, withAncestors } from './loose-tracks.js';

// Which of a file's nodes a command moves onto a body itself, and which it only carries along.

export interface Carrier {
  /** What a clip drives besides the joints that the command moves, as the body plays it. */
  loose(clip: Clip): Pick<Clip, 'tracks' | 'otherTracks'>;
  fates: Fates;
}

const NO_SCALE: Fate = { reason: 'their scale is the body’s own' };

/** The motion of a node that is above a moved joint goes into that joint's tracks, but for its scale. */
const foldedOrLost = ({ path }: Track): Fate => (path === 'scale' ? NO_SCALE : 'folded');

/** For joints that are bound by name. */
export function bindingCarrier(source: ModelFile, body: ModelFile, binding: Binding): Carrier {
  const { pairs, travelScale } = binding;
  const above = withAncestors(source.model.rig, pairs.keys());
  const binder = new LooseBinder(source, body, {
    anchors: pairs,
    fixed: [above, withAncestors(body.model.rig, pairs.values())],
    binding,
    scale: travelScale,
  });
  return {
    loose: (clip) => binder.bind(clip),
    fates: (track) =>
      'node' in track && above.has(track.node) && !pairs.has(track.node) ? foldedOrLost(track) : binder.fateOf(track),
  };
}

/** The joints whose motion retargeting works out anew: these, all above them, and the twist joints. */
function bodyNodes({ model: { rig }, roles }: Character, joints: Iterable<number>): Set<number> {
  return withAncestors(rig, [...joints, ...roles.twists.keys()]);
}

/** For joints that are paired by role. */
export function retargetingCarrier(source: OpenFile, target: OpenFile): Carrier {
  const [from, to] = [source.character, target.character];
  const drivers = correspond(humanoidOf(from), humanoidOf(to));
  // Roles are those of the lent mesh, if there is one, and the tracks are the file's own.
  const lent = source.body === source.asset ? undefined : planBinding(source.model, from.model).pairs;
  const ownNodes = lent && new Map([...lent].map(([own, shown]) => [shown, own]));
  const own = (node: number): number[] => [ownNodes ? ownNodes.get(node) : node].filter((at) => at !== undefined);
  const driving = [...drivers.values()].flatMap((driver) => [driver.from, driver.to]);
  const moved = withAncestors(source.model.rig, [...bodyNodes(from, driving)].flatMap(own));
  const fixed = bodyNodes(to, [...drivers.keys(), ...to.roles.joints.values()]);

  // Joints that stand in the same place: by name, such as a root or a twist joint, and above all by role.
  const binding = planBinding(source.model, target.model);
  const byRole = [...from.roles.joints].flatMap(([role, node]) => {
    const partner = to.roles.joints.get(role);
    return partner === undefined ? [] : own(node).map((at): [number, number] => [at, partner]);
  });
  const anchors = new Map([...[...binding.pairs].filter(([a, b]) => moved.has(a) && fixed.has(b)), ...byRole]);
  const { scale } = placementOf(humanoidOf(from), humanoidOf(to));
  const binder = new LooseBinder(source, target, { anchors, fixed: [moved, fixed], binding, scale });
  return {
    loose: (clip) => binder.bind(clip),
    fates: (track: Track | OtherTrack) =>
      'node' in track && moved.has(track.node) ? foldedOrLost(track) : binder.fateOf(track),
  };
}
