import { MotionQcError } from '../../base/errors.js';
import { readNumber } from '../../base/options.js';
import type { FrameRange } from '../../base/series.js';
import type { ClipEdits } from './options.js';

// This file is loaded by the main thread, so it imports none of the engine.

const AXES = ['x', 'y', 'z', 'yaw'] as const;

/** The options, each in one spelling. */
export interface EditPlan extends Omit<ClipEdits, 'keep' | 'frames' | 'offset' | 'axes' | 'additive' | 'rename'> {
  keep?: string[];
  /** The last may be Infinity, for the clip's end. */
  frames?: FrameRange;
  offset: [joint: string, degrees: number[]][];
  axes: (typeof AXES)[number][];
  /** With no clip, a frame of the edited clip itself. */
  additive?: 'rest' | { clip?: string; frame: number };
  rename: [old: string, name: string][];
}

const usage = (message: string, hint: string): MotionQcError => new MotionQcError('USAGE', message, hint);

function readFrames(frames: string | number[]): FrameRange {
  const parts = typeof frames === 'string' ? /^\s*(-?\d*)\s*:\s*(-?\d*)\s*$/.exec(frames) : undefined;
  const [first, last] = parts ? [Number(parts[1]), parts[2] ? Number(parts[2]) : Infinity] : frames;
  const text = [frames].flat().join(':');
  if (!Number.isInteger(first) || !(Number.isInteger(last) || last === Infinity))
    throw usage(`--frames ${text} is no range of frames.`, 'Give the first and last frame to keep, such as 30:90.');
  const range: FrameRange = [Number(first), Number(last)];
  if (range[0] < 0 || range[0] > range[1])
    throw usage(`--frames ${text} starts before frame 0, or after its own end.`, 'Give the earlier frame first.');
  return range;
}

function readAxes({ axes, rootMotion }: ClipEdits): EditPlan['axes'] {
  if (axes === undefined) return ['x', 'z'];
  if (!rootMotion) throw usage('--axes was given without --root-motion.', 'Add --root-motion remove, extract or add.');
  const names = [axes].flat().flatMap((list) => list.split(',').map((name) => name.trim().toLowerCase()));
  const chosen = AXES.filter((axis) => names.includes(axis));
  const unknown = names.find((name) => !AXES.some((axis) => axis === name));
  if (unknown !== undefined || chosen.length === 0)
    throw usage(`--axes has no axis "${unknown ?? ''}".`, 'Give any of x, y, z and yaw, such as x,z,yaw.');
  if (rootMotion === 'add' && !chosen.includes('x') && !chosen.includes('z'))
    throw usage(
      `--root-motion add gives travel over the floor, and --axes ${chosen.join()} allows none.`,
      'Add x or z to --axes, or leave it out.',
    );
  return chosen;
}

function readAdditive(pose: ClipEdits['additive']): EditPlan['additive'] {
  if (pose === undefined || pose === false) return undefined;
  if (pose === 'rest') return pose;
  if (pose === true || /^\d+$/.test(String(pose))) return { frame: pose === true ? 0 : Number(pose) };
  const [, clip = String(pose), frame = 0] = /^(.+):(\d+)$/.exec(String(pose)) ?? [];
  return { clip, frame: Number(frame) };
}

/** From an object, or from one or more "KEY=VALUE". A key may itself hold "=". */
function pairsOf<Value>(given: string | string[] | Record<string, Value>): [string, string | Value][] {
  if (typeof given !== 'string' && !Array.isArray(given)) return Object.entries(given);
  return [given].flat().map((text) => {
    const at = text.lastIndexOf('=');
    return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)];
  });
}

function readOffsets(offset: ClipEdits['offset'] = []): EditPlan['offset'] {
  return pairsOf(offset).map(([joint, value]) => {
    const degrees = typeof value === 'string' ? value.split(',').map(readNumber) : value;
    if (!joint || degrees.length !== 3 || !degrees.every((angle) => Math.abs(angle) <= 180))
      throw usage(
        `--offset "${joint}${value && `=${value}`}" is not a joint and three angles.`,
        'Give degrees of bend, twist and side, each within 180, as in "head=-10,0,0" or "upperArm=0,0,8".',
      );
    return [joint, degrees];
  });
}

function readRenames(rename: ClipEdits['rename'] = []): EditPlan['rename'] {
  const pairs = pairsOf(rename);
  for (const [old, name] of pairs) {
    if (!old || !name.trim())
      throw usage(
        `--rename "${old}${name && `=${name}`}" lacks a name.`,
        'Give both, as in "Take 001=Walk" or "*=Walk".',
      );
    const rival = pairs.find((other) => other[0] === old && other[1] !== name);
    if (rival) throw usage(`--rename calls "${old}" both "${name}" and "${rival[1]}".`, 'Give it one name.');
  }
  return pairs;
}

/** Refuses options that are malformed or contradict each other, before any file is read. */
export function planEdits(edits: ClipEdits): EditPlan {
  const frames = edits.frames === undefined ? undefined : readFrames(edits.frames);
  if (edits.findLoop && frames && frames[0] === frames[1])
    throw usage(`--frames ${frames.join(':')} keeps one pose, and --find-loop needs motion.`, 'Give a longer range.');
  if (edits.rootMotion === 'add' && readAdditive(edits.additive))
    throw usage(
      '--root-motion add moves the body over the floor, where an additive clip has no place.',
      'Leave one out.',
    );
  return {
    ...edits,
    keep: edits.keep === undefined ? undefined : [edits.keep].flat(),
    frames,
    offset: readOffsets(edits.offset),
    axes: readAxes(edits),
    additive: readAdditive(edits.additive),
    rename: readRenames(edits.rename),
  };
}
