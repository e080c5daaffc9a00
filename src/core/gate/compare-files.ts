import { tidy } from '../base/series.js';
import type { Clip } from '../formats/clip.js';
import { type ClipDistance, compareClips, type Separation } from '../measure/compare-clips.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Model } from '../motion/model.js';
import { compareSkeletons } from '../rig/compare.js';
import { pairByName } from '../rig/pair-joints.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { changeWords } from './change-words.js';
import type { ClipChange, Comparison } from './comparison.js';
import { type OpenFile, openClip } from './open.js';
import { type NamePair, pairClips } from './pair-clips.js';

/** A morph weight that differs by no more than this is the same. */
const MORPH_TOLERANCE = 0.01;

/** A clip, and its place in its file. */
export interface Version {
  clip: SampledClip;
  index: number;
}

/** A change, with what pictures of it need. A clip that was added or removed has one version and no distance. */
export interface ComparedClip {
  change: ClipChange;
  old?: Version;
  now?: Version;
  /** Its `joints` are the place to mark: where no joint moved, the one that turned. */
  distance?: ClipDistance;
}

/** Joints by name, and the nodes that carry rigid or morphing parts. */
function pairNodes(before: Model, after: Model): Map<number, number> {
  const pairs = pairByName(before, after);
  const taken = new Set(pairs.values());
  const carriers = ({ parts }: Model): number[] => [
    ...new Set(parts.filter(({ skinning, morphs }) => !skinning || morphs.length > 0).map(({ node }) => node)),
  ];
  for (const from of carriers(before)) {
    const to = pairs.has(from)
      ? undefined
      : carriers(after).find((node) => !taken.has(node) && after.rig.names[node] === before.rig.names[from]);
    if (to === undefined) continue;
    pairs.set(from, to);
    taken.add(to);
  }
  return pairs;
}

function compareRigs(before: Model, after: Model): Comparison['skeleton'] {
  const [[old], [now]] = [before, after].map((model) => (model.skins.length > 0 ? skeletonsOf(model) : []));
  return old && now ? compareSkeletons(now, old, 1e-3) : [];
}

function timing({ motion, fps }: SampledClip): ClipChange['before'] {
  return { duration: tidy(motion.clip.duration), fps: tidy(fps) };
}

interface Measuring {
  nodes: Map<number, number>;
  /** Millimetres. */
  tolerance: number;
  /** Points on the skin are comparable only while the joints' axes are the same. */
  sameAxes: boolean;
}

function measureChange(
  old: SampledClip,
  now: SampledClip,
  { nodes, tolerance, sameAxes }: Measuring,
): Pick<ComparedClip, 'change' | 'distance'> {
  const [earlier, later] = [old.motion.clip, now.motion.clip];
  const distance = compareClips(old, now, nodes);
  const turnsOnly =
    sameAxes && distance.joints.distance * 1000 <= tolerance && distance.skin.distance * 1000 > 3 * tolerance;
  const furthest = turnsOnly ? distance.skin : distance.joints;
  const morphWeight = distance.morphWeight > MORPH_TOLERANCE ? tidy(distance.morphWeight) : undefined;
  const isRetimed = Math.abs(later.duration - earlier.duration) > 0.5 / Math.max(old.fps, now.fps);
  const isMoved = furthest.distance * 1000 > tolerance || morphWeight || nodes.size === 0;
  const words = isRetimed || isMoved ? changeWords(old, now) : [];
  const located = (at: Separation): ClipChange['worst'] => ({
    millimetres: tidy(at.distance * 1000),
    joint: now.jointName(at.node) ?? '',
    frame: at.frame,
    time: tidy(now.motion.timeline.times[at.frame]),
  });
  const change: ClipChange = {
    name: later.name,
    formerName: earlier.name === later.name ? undefined : earlier.name,
    status: isRetimed ? 'retimed' : isMoved ? 'moved' : 'same',
    words: words.length > 0 ? words : undefined,
    before: timing(old),
    after: timing(now),
    worst: located(distance.joints),
    skin: turnsOnly ? located(distance.skin) : undefined,
    meanMillimetres: tidy(distance.mean * 1000),
    morphWeight,
  };
  return { change, distance: { ...distance, joints: furthest } };
}

/** The later file's clips in their order, then those that it has lost. `tolerance` is in millimetres. */
export function compareFiles(
  before: OpenFile,
  after: OpenFile,
  tolerance: number,
  named?: readonly NamePair[],
): { comparison: Comparison; compared: ComparedClip[] } {
  const partners = pairClips(before, after, named);
  const skeleton = compareRigs(before.model, after.model);
  const nodes = pairNodes(before.character.model, after.character.model);
  const versionIn = (file: OpenFile, keys: Clip): Version => ({
    clip: openClip(file, keys).clip,
    index: file.character.model.clips.indexOf(keys),
  });

  const compared = after.character.model.clips.map((keys): ComparedClip => {
    const now = versionIn(after, keys);
    const partner = partners.get(keys);
    if (!partner) return { now, change: { name: keys.name, status: 'added', after: timing(now.clip) } };
    const old = versionIn(before, partner);
    return { old, now, ...measureChange(old.clip, now.clip, { nodes, tolerance, sameAxes: skeleton.length === 0 }) };
  });
  const paired = new Set(partners.values());
  for (const keys of before.character.model.clips.filter((own) => !paired.has(own))) {
    const old = versionIn(before, keys);
    compared.push({ old, change: { name: keys.name, status: 'removed', before: timing(old.clip) } });
  }

  const clips = compared.map(({ change }) => change);
  // A new rest pose alone moves nothing in a clip that keys every joint.
  const differs =
    clips.some(({ status }) => status !== 'same') ||
    skeleton.some(({ kind }) => kind !== 're-posed' || clips.length === 0);
  return { comparison: { differs, tolerance, skeleton, clips }, compared };
}
