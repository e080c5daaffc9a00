import { median, tidy } from '../base/series.js';
import { numberingOf } from '../edit/numbering.js';
import type { Clip } from '../formats/clip.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { positionAt } from '../motion/kinematics.js';
import type { Model } from '../motion/model.js';
import { compareSkeletons } from '../rig/compare.js';
import { fitOf } from '../rig/fit.js';
import { sizeOf } from '../rig/size.js';
import { skeletonsOf } from '../rig/skeleton.js';
import { changeWords } from './change-words.js';
import { type ClipDistance, clipDistance, type Separation } from './clip-distance.js';
import type { ClipChange, Comparison } from './comparison.js';
import { compareInventories } from './inventory.js';
import { type NamePair, pairClips } from './pair-clips.js';
import { type Followed, Pairing } from './pairing.js';
import { furthestPointer, pointersIn } from './pointers.js';
import { compareSurfaces } from './surface.js';
import { playedBy, type Version } from './version.js';

/** Millimetres within which two positions are the same, unless the caller says otherwise. */
export const TOLERANCE = 1;
/** A morph weight that differs by no more than this is the same. */
const MORPH_TOLERANCE = 0.01;
/** Degrees. A lesser turn is not told. */
const LEAST_TURN = 0.5;
/** A body is of another size if it differs by this share. */
const RESIZED = 0.05;
const isResized = (ratio: number): boolean => Math.abs(Math.log(ratio)) > RESIZED;

/** A clip, and its place in its file. */
export interface PlacedClip {
  clip: SampledClip;
  index: number;
}

/** A change, with what rules and pictures need of it. A clip that was added or removed has one version and no distance. */
export interface ComparedClip {
  change: ClipChange;
  old?: PlacedClip;
  now?: PlacedClip;
  /** Its `joints` are the place to mark: where no joint moved, the one that turned. */
  distance?: ClipDistance;
}

/** Two versions of a file, and all that differs between them. */
export interface Compared {
  before: Version;
  after: Version;
  /** Of the models that the clips move. */
  pairing: Pairing;
  /** As reports hold it. */
  comparison: Comparison;
  /** One for each of its clips: the later version's in their order, then those that it has lost. */
  clips: ComparedClip[];
  /** The joint whose axes differ most, if the same keys would give another pose. */
  otherAxes?: { joint: string; degrees: number };
}

function compareRigs(before: Model, after: Model): Comparison['skeleton'] {
  const [[old], [now]] = [before, after].map((model) => (model.skins.length > 0 ? skeletonsOf(model) : []));
  return old && now ? compareSkeletons(now, old, 1e-3) : [];
}

function timing({ motion, fps }: SampledClip): ClipChange['before'] {
  return { duration: tidy(motion.clip.duration), fps: tidy(fps) };
}

function measureChange(
  [old, now]: PlacedClip[],
  { before, after, pairing, otherAxes }: Omit<Compared, 'comparison' | 'clips'>,
  tolerance: number,
): Pick<ComparedClip, 'change' | 'distance'> {
  const [earlier, later] = [old.clip.motion.clip, now.clip.motion.clip];
  const distance = clipDistance(old.clip, now.clip, pairing);
  // Without a skin, nothing tells a joint that has turned from one that has other axes.
  const knowsTurns = !otherAxes || pairing.followed.some(({ axes, isHolder }) => axes && !isHolder);
  const turnsOnly =
    knowsTurns && distance.joints.distance * 1000 <= tolerance && distance.skin.distance * 1000 > 3 * tolerance;
  const furthest = turnsOnly ? distance.skin : distance.joints;
  const morph = (distance.morph?.difference ?? 0) > MORPH_TOLERANCE ? distance.morph : undefined;
  const [had, has] = [
    pointersIn(before, before.model.clips[old.index]),
    pointersIn(after, after.model.clips[now.index]),
  ];
  const pointer = furthestPointer(had, has, now.clip);
  const isRetimed = Math.abs(later.duration - earlier.duration) > 0.5 / Math.max(old.clip.fps, now.clip.fps);
  const isUnrelated = pairing.followed.length + pairing.morphs.size === 0 && later.tracks.length > 0;
  const isMoved = furthest.distance * 1000 > tolerance;
  const status = isRetimed ? 'retimed' : isMoved || morph || pointer || isUnrelated ? 'moved' : 'same';
  const words = isRetimed || isMoved ? changeWords(old.clip, now.clip) : [];
  const located = ({ distance: metres, node, frame }: Separation): ClipChange['worst'] => ({
    millimetres: tidy(metres * 1000),
    joint: now.clip.jointName(node) ?? '',
    frame,
    time: tidy(now.clip.motion.timeline.times[frame]),
  });
  const { turn } = distance;
  const change: ClipChange = {
    name: later.name,
    formerName: earlier.name === later.name ? undefined : earlier.name,
    status,
    words: words.length > 0 ? words : undefined,
    before: timing(old.clip),
    after: timing(now.clip),
    numbering: numberingOf(now.clip),
    worst: located(distance.joints),
    skin: turnsOnly ? located(distance.skin) : undefined,
    turn:
      isMoved && knowsTurns && turn.distance >= LEAST_TURN
        ? { degrees: tidy(turn.distance), joint: now.clip.jointName(turn.node), frame: turn.frame }
        : undefined,
    meanMillimetres: tidy(distance.mean * 1000),
    morphWeight: tidy(morph?.difference),
    morph: morph && { name: morph.target.name, mesh: morph.target.part.name, frame: morph.frame },
    pointer,
  };
  return { change, distance: { ...distance, joints: furthest } };
}

/** How many times as long as at rest a clip holds the bones on a frame, by the middle one. `side` 0 is the earlier version. */
function keyedScale({ followed, boneLengths }: Pairing, { motion }: SampledClip, side: 0 | 1, frame: number): number {
  const world = motion.worldAt(frame);
  const at = ({ from, to }: Followed) => positionAt(world, side === 0 ? from : to);
  return median(
    followed.flatMap((own) => {
      const atRest = boneLengths.get(own.from)?.[side];
      return atRest ? at(own).distanceTo(at(followed[own.parent])) / atRest : [];
    }),
  );
}

/** The scales at which the clips play the body, before and after, if keys have changed it alike at both ends of each. */
function rescaledByKeys(pairing: Pairing, played: { old: SampledClip; now: SampledClip }[]): number[] | undefined {
  let first: number[] | undefined;
  for (const { old, now } of played) {
    for (const end of [0, 1]) {
      const own = [
        keyedScale(pairing, old, 0, end * (old.frames - 1)),
        keyedScale(pairing, now, 1, end * (now.frames - 1)),
      ];
      first ??= own;
      const ratio = own[1] / own[0];
      if (!isResized(ratio) || !Number.isFinite(Math.log(ratio)) || isResized((ratio * first[0]) / first[1]))
        return undefined;
    }
  }
  return first;
}

/** The heights of a body that was scaled. A hat or a pose changes its height too, but not the lengths of its bones. */
function resizing(
  { before, after, pairing }: Pick<Compared, 'before' | 'after' | 'pairing'>,
  played: { old: SampledClip; now: SampledClip }[],
): Comparison['size'] {
  const [old, now] = [before, after].map(({ character }) => sizeOf(character).value);
  const ratio = pairing.scale() ?? now / old;
  const scales = isResized(ratio) ? [1, ratio] : rescaledByKeys(pairing, played);
  return scales && { before: tidy(old * scales[0]), after: tidy(old * scales[1]) };
}

/** Compares two versions of a file. `tolerance` is in millimetres, and `named` pairs clips whatever their names. */
export function compareVersions(
  before: Version,
  after: Version,
  tolerance = TOLERANCE,
  named: readonly NamePair[] = [],
): Compared {
  const height = sizeOf(after.character).value;
  const pairing = new Pairing(playedBy(before), playedBy(after), height);
  const isOwn = pairing.before === before.model && pairing.after === after.model;
  const ownPairing = isOwn ? pairing : new Pairing(before.model, after.model, height);
  const partners = pairClips(before, after, pairing, named);
  const joints = new Map([...pairing.nodes].filter(([node]) => pairing.before.rig.joints.includes(node)));
  const fit = pairing.restsAlike || joints.size === 0 ? undefined : fitOf(pairing.before, pairing.after, joints);
  const both = { before, after, pairing, otherAxes: fit?.otherAxes };
  const placed = (version: Version, keys: Clip): PlacedClip => ({
    clip: version.sample(keys),
    index: version.character.model.clips.indexOf(keys),
  });

  const clips = after.character.model.clips.map((keys): ComparedClip => {
    const now = placed(after, keys);
    const partner = partners.get(keys);
    if (!partner)
      return {
        now,
        change: { name: keys.name, status: 'added', after: timing(now.clip), numbering: numberingOf(now.clip) },
      };
    const old = placed(before, partner);
    return { old, now, ...measureChange([old, now], both, tolerance) };
  });
  const played = clips.flatMap(({ old, now, distance }) =>
    old && now && distance ? { old: old.clip, now: now.clip, distance } : [],
  );
  const paired = new Set(partners.values());
  for (const keys of before.character.model.clips.filter((own) => !paired.has(own))) {
    const old = placed(before, keys);
    clips.push({ old, change: { name: keys.name, status: 'removed', before: timing(old.clip) } });
  }

  const skeleton = compareRigs(before.model, after.model);
  const size = resizing(both, played);
  const surface = isOwn && !size ? compareSurfaces(pairing, played, tolerance / 1000) : undefined;
  const isAsked = (name?: string): boolean => named.some(([, to]) => name === to || name?.endsWith(`|${to}`));
  const inventory = compareInventories(before, after, ownPairing, partners).filter(
    ({ kind, newName }) => kind !== 'clip' || !isAsked(newName),
  );
  // A new rest pose alone moves nothing in a clip that keys every joint.
  const differs =
    clips.some(({ change }) => change.status !== 'same') ||
    skeleton.some(({ kind }) => kind === 're-parented' || (kind === 're-posed' && clips.length === 0)) ||
    inventory.some(({ use, kind }) => use !== 'none' || kind === 'joint') ||
    Boolean(surface ?? size);
  const comparison: Comparison = {
    differs,
    tolerance,
    skeleton,
    size,
    inventory: inventory.length > 0 ? inventory : undefined,
    surface,
    clips: clips.map(({ change }) => change),
  };
  return { ...both, comparison, clips };
}
