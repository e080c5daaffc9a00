import { DEGREES, Vector3 } from '../base/algebra.js';
import { between } from '../base/series.js';
import { replaceTracks } from '../edit/keys.js';
import { Recording } from '../edit/recording.js';
import type { Clip } from '../formats/clip.js';
import { orientationOf } from '../measure/heading.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { carry, looseFeet, looseLimbs } from '../rig/carried.js';
import { humanoidOf } from '../rig/humanoid.js';
import { LEG, SIDES } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import type { Pairing } from './pairing.js';
import { lyingOf } from './rises.js';
import { solesOf } from './soles.js';

/** Metres at the reference height by which, between like rigs, a planted sole is left off its course. */
const LEEWAY = 0.006;

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

interface SoleNeed {
  /** From 0 for a free foot to 1 for a planted one. */
  planted: number;
  /** How far the sole is above the lowest that it may go. */
  height: number;
  /** How far its leg must lift it. */
  miss: number;
}

/**
 * How far the body rises on one frame, and what is then left to each leg. The way back does not undo a leg's part, so
 * between like rigs the body goes first, and a sole is only brought near enough.
 */
function needsOf(pair: Pairing, frame: number): { rise: number; soles: SoleNeed[] } {
  const unit = scaleOf(pair.source.character);
  const leeway = LEEWAY * scaleOf(pair.result.character);
  const soles = solesOf(pair.result).map(({ heights }, foot) => {
    const clearance = pair.clearance(foot, frame);
    const planted = between(clearance, 0.03 * unit, 0.006 * unit) * (1 - lyingOf(pair.source)[frame]);
    const [wanted, height] = [pair.placeHeight(clearance), heights[frame]];
    return { planted, wanted, height, miss: planted * (wanted - height) };
  });
  if (!pair.isAlike) return { rise: 0, soles };
  const ranges = soles.map(({ planted, wanted, height }) => {
    const slack = leeway / Math.max(planted ** 3, 1e-6);
    // A sole need not follow the source's deep into the floor.
    const highest = wanted * (1 - between(-wanted, leeway, 2 * leeway));
    return { least: Math.max(wanted - slack, Math.min(wanted, 0) - leeway) - height, most: highest + slack - height };
  });
  const [least, most] = [Math.max(...ranges.map((own) => own.least)), Math.min(...ranges.map((own) => own.most))];
  // Any further would lift a body that lies on the floor for the sake of its feet.
  const rise = clamp(least > most ? (least + most) / 2 : clamp(0, least, most), -leeway, leeway);
  return {
    rise,
    soles: soles.map(({ planted, wanted, height }, foot) => ({
      planted,
      height: height + rise - Math.min(wanted, 0) + leeway,
      miss: clamp(rise, ranges[foot].least, ranges[foot].most) - rise,
    })),
  };
}

/** How far an ankle can go straight down before its leg is straight. */
function slackOf(editor: PoseEditor, leg: number[]): number {
  const [hip, knee, ankle] = leg.map((node) => editor.position(node));
  const length = 0.99 * (hip.distanceTo(knee) + knee.distanceTo(ankle));
  const aside = Math.hypot(hip.x - ankle.x, hip.z - ankle.z);
  return Math.max(Math.sqrt(Math.max(length ** 2 - aside ** 2, 0)) - (hip.y - ankle.y), 0);
}

/**
 * Puts the soles on the floor whatever it costs in direction, where small turns of the legs have not done it. Knees bend
 * or straighten, and the body comes down by what a planted leg cannot reach.
 */
export function settle(pair: Pairing): Clip {
  const { result } = pair;
  const { character, motion } = result;
  const { rig } = character.model;
  const target = humanoidOf(character);
  const legs = SIDES.map((side) => LEG.slice(0, 3).map((part) => target.node(`${side}${part}`) as number));
  const [hips, loose] = [target.node('hips') as number, [...looseLimbs(target), ...looseFeet(target)]];
  const recording = new Recording(motion, rig, legs.flat(), [...loose.map(({ node }) => node), hips]);
  const editor = new PoseEditor(rig);
  const carryLoose = (): void => carry(editor, loose);
  for (let frame = 0; frame < result.frames; frame++) {
    editor.load(motion.poseAt(frame));
    const { rise, soles } = needsOf(pair, frame);
    const drop = Math.max(0, ...soles.map(({ miss }, foot) => -miss - slackOf(editor, legs[foot])));
    editor.setPosition(hips, editor.position(hips).add(new Vector3(0, rise - drop, 0)));
    carryLoose();
    const bearing = orientationOf(result).facing[frame] / DEGREES;
    for (const [foot, { planted, height, miss }] of soles.entries()) {
      const lift = new Vector3(0, Math.max(miss + planted * drop, drop - height), 0);
      if (lift.y !== 0)
        editor.reach(legs[foot], lift, new Vector3(Math.sin(bearing), 0, Math.cos(bearing)), carryLoose);
    }
    recording.record(frame, editor.local);
  }
  return replaceTracks(motion.clip, recording.tracks());
}
