import { lazy } from '../../base/lazy.js';
import { rangesWhere, shareWhere } from '../../base/series.js';
import { type MorphedMesh, siteOf, weightSeries } from '../../measure/morphs.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { lineage } from '../../motion/model.js';
import { jointNamesOf } from '../../rig/joint-name.js';
import { sideOf, words } from '../../rig/names.js';

// What the targets of a face are, by their names and where they act, and how they move together.

const EYELID = /blink|^(eye)?lids?$|まばたき/;
/** Eyes and lips really do move within a frame, and only one way. */
const QUICK =
  /blink|wink|^(eye)?lids?$|^eyes?$|viseme|^(vrc|mth|aa|ih|ou|ee|oh|[aiueo])$|まばたき|ウィンク|^[あいうえお]$/;
const ONE_WAY = /blink|wink|viseme|^(open|closed?|aa|ih|ou|ee|oh)$|まばたき/;
const FACIAL = /^(eye|brow|jaw|mouth|lip|cheek|nose|tongue|smile|frown)/;
const SIDE = /^(l|r|left|right)$/;

/** The words of a target's name, without those that only number it. */
export const wordsOf = ({ part }: MorphedMesh, target: number): string[] =>
  words(part.targetNames[target] ?? '').filter((word) => !/^(\d+|key|morph|target|shape)$/.test(word));

const says = (pattern: RegExp) => (mesh: MorphedMesh, target: number) =>
  wordsOf(mesh, target).some((word) => pattern.test(word));
export const [isEyelid, isNamedQuick, isOneWay] = [EYELID, QUICK, ONE_WAY].map(says);

export function isFacial(clip: SampledClip, mesh: MorphedMesh, target: number): boolean {
  const { model, roles } = clip.character;
  const isHead = (node: number): boolean =>
    node === roles.joints.get('head') || jointNamesOf(model.rig)[node].part === 'head';
  return (
    says(FACIAL)(mesh, target) ||
    isNamedQuick(mesh, target) ||
    lineage(model.rig, siteOf(clip, mesh, target, 0).node).some(isHead)
  );
}

/** Each target that has a side, with its twin on the other. A wink is made for one eye. */
const twinsIn = lazy((mesh: MorphedMesh): [target: number, twin: number][] => {
  const sided = mesh.part.targetNames.flatMap((name, target) => {
    const stem = words(name).filter((word) => !SIDE.test(word));
    return sideOf(name) && mesh.reaches[target] > 0 && !stem.includes('wink')
      ? { target, side: sideOf(name), stem: stem.join() }
      : [];
  });
  return sided.flatMap(({ target, side, stem }) =>
    sided
      .filter((other) => other.stem === stem && other.side !== side)
      .map((other): [number, number] => [target, other.target]),
  );
});

/** A target is on over this weight, and holds still if it changes by less than the second. */
const [ON, STILL] = [0.5, 0.05];
/** Times that one eye may wink, or one side of a face twitch, with the other at rest. */
const MOST_ALONE = { eyelid: 1, other: 2 };

export interface Stuck {
  mesh: MorphedMesh;
  target: number;
  /** The one that moves. */
  twin: number;
  frame: number;
  /** How often the twin comes and goes without it. */
  times: number;
}

/** The targets that hold still while their twins come and go. */
export function stuckIn(clip: SampledClip, mesh: MorphedMesh): Stuck[] {
  if (!clip.motion.channel(mesh.node, 'weights')?.moves) return [];
  return twinsIn(mesh).flatMap(([target, twin]) => {
    const [own, other] = [target, twin].map((at) => weightSeries(clip, mesh, at));
    const alone = rangesWhere(clip.frames, (frame) => other[frame] > ON).filter(([from, to]) => {
      const during = own.subarray(Math.max(from - 2 * clip.stride, 0), to + 2 * clip.stride + 1);
      return to - from < clip.frames - 1 && during.every((weight) => Math.abs(weight - during[0]) < STILL);
    });
    const isEye = isEyelid(mesh, target);
    const shut = isEye ? alone.find(([from]) => own[from] > ON) : undefined;
    // A side that moves elsewhere in the clip is acted, and not lost.
    const isLost = isEye || own.every((weight) => Math.abs(weight - own[0]) < STILL);
    if (!shut && !(isLost && alone.length > MOST_ALONE[isEye ? 'eyelid' : 'other'])) return [];
    const open = other.findIndex((weight, frame) => weight < STILL && own[frame] > ON);
    return {
      mesh,
      target,
      twin,
      frame: shut && open >= 0 ? open : (alone[0][0] + alone[0][1]) >> 1,
      times: alone.length,
    };
  });
}

/** The share of a clip from which an eye is mostly shut. */
const SHUT_SHARE = 0.65;
/** Seconds that a blink lasts, at most. */
const LONGEST_BLINK = 0.5;

/** Whether an eyelid is shut but for moments as short as blinks, as when how open the eye is was written in its place. */
export function isReversedBlink(clip: SampledClip, mesh: MorphedMesh, target: number, series: Float32Array): boolean {
  if (!isEyelid(mesh, target) || shareWhere(clip.frames, (frame) => series[frame] > ON) < SHUT_SHARE) return false;
  const open = rangesWhere(clip.frames, (frame) => series[frame] < ON);
  return (
    open.length > 0 &&
    open.every(([from, to]) => from > 0 && to < clip.frames - 1 && to - from < LONGEST_BLINK * clip.fps)
  );
}
