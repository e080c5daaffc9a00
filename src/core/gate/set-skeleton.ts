import { toErrorRecord } from '../base/errors.js';
import { listed } from '../base/text.js';
import { type Binding, planBinding, requireSameHierarchy } from '../edit/bind.js';
import { compareSkeletons } from '../rig/compare.js';
import { breaksPlayback, misplaysOf, RigPairing } from '../rig/misplay.js';
import { skeletonsOf } from '../rig/skeleton.js';
import type { OpenFile } from './open.js';

/** Wider than `skeleton-match`, which holds a file to one rig: a set's clips need only look right on its body. */
const LIMITS = { maxDegrees: 15, maxDistance: 0.05 };

/** How a file's clips go onto a body; or, as text, why they do not. With `retargets`, the engine corrects what it can. */
export function fitOnto(file: OpenFile, body: OpenFile, retargets?: boolean): Binding | string {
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
  return misplaysOf(pairing, file.asset.format.startsWith('gl'), LIMITS)[0]?.detail ?? binding;
}
