import { toErrorRecord } from '../base/errors.js';
import { listed } from '../base/text.js';
import { type Binding, planBinding, requireSameHierarchy } from '../edit/bind.js';
import type { Clip } from '../formats/clip.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { placementOf } from '../retarget/placement.js';
import { transferPose } from '../retarget/transfer.js';
import { compareSkeletons } from '../rig/compare.js';
import { humanoidOf } from '../rig/humanoid.js';
import { breaksPlayback, misplaysOf, RigPairing } from '../rig/misplay.js';
import { isHumanoid } from '../rig/roles.js';
import { skeletonsOf } from '../rig/skeleton.js';
import type { StateSet } from '../states/state-set.js';
import type { OpenFile } from './open.js';

/** Wider than `skeleton-match`, which holds a file to one rig: a set's clips need only look right on its body. */
const LIMITS = { maxDegrees: 15, maxDistance: 0.05 };
/** An engine plays whatever binds by name. Two riggings of one mesh stay within these, and another exporter's axes do not. */
const IN_ENGINE = { maxDegrees: 45, maxDistance: 0.15, maxAxes: 70 };

/** Whether a file's keys are on the body's very nodes, as those that an engine's own file holds for that model are. */
export function isOnNodesOf({ asset, model: { rig } }: OpenFile, { model: { rig: other } }: OpenFile): boolean {
  const isStore = asset.format === 'unity' || asset.format === 'godot';
  return (
    isStore &&
    rig.names.length === other.names.length &&
    rig.names.every((name, node) => name === other.names[node] && rig.parents[node] === other.parents[node])
  );
}

/** Whether all that a file moves are plain nodes of the body, such as a gun's barrel, which an engine binds by name. */
export function movesObjectsOf({ model: { rig } }: OpenFile, { model: { rig: other } }: OpenFile): boolean {
  const partners = rig.joints.map((node) => other.names.indexOf(rig.names[node]));
  return partners.length > 0 && partners.every((node) => node >= 0 && !other.joints.includes(node));
}

/** How a file's clips go onto a body; or, as text, why they do not. With `retargets`, the engine corrects what it can. */
export function fitOnto(
  file: OpenFile,
  body: OpenFile,
  { retargets, engine }: Pick<StateSet, 'retargets' | 'engine'>,
): Binding | string {
  const [[skeleton], [reference]] = [skeletonsOf(file.model), skeletonsOf(body.model)];
  if (!skeleton || !reference) return `${(skeleton ? body : file).asset.path} has no joints`;
  const binding = planBinding(file.model, body.model);
  try {
    requireSameHierarchy(binding, body.model, 'the character', 'the clip');
  } catch (error) {
    return toErrorRecord(error)
      .message.replace(/^./, (first) => first.toLowerCase())
      .replace(/\.$/, '');
  }
  if (retargets) return binding;
  const pairing = new RigPairing(file.model, skeleton.nodes, body.model);
  // A joint that the clip lacks is left unkeyed, which is judged as a leak.
  const breaking = compareSkeletons(skeleton, reference).filter(
    (own) => own.kind !== 'missing' && breaksPlayback(pairing, own),
  );
  if (breaking.length > 0)
    return listed(
      breaking.map(({ kind, detail }) => `${kind} ${detail}`),
      3,
    );
  return misplaysOf(pairing, file.asset.format.startsWith('gl'), engine ? IN_ENGINE : LIMITS)[0]?.detail ?? binding;
}

export const RETARGETED = { evidence: 'the engine retargets the clip by a method of its own', keepsBreaks: true };

/** A clip on another humanoid, by its joints' turns from the T-pose alone: engines keep no contacts unless asked to. */
export function retargetedOnto({ character }: OpenFile, keys: Clip, body: OpenFile): Clip | undefined {
  if (!isHumanoid(character.roles) || !isHumanoid(body.character.roles)) return undefined;
  const [source, target] = [character, body.character].map(humanoidOf);
  return transferPose(new SampledClip(character, keys), source, target, placementOf(source, target));
}
