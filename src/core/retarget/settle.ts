import { DEGREES, Vector3 } from '../base/algebra.js';
import { between } from '../base/series.js';
import { replaceTracks } from '../edit/keys.js';
import type { Clip } from '../formats/clip.js';
import { orientationOf } from '../measure/heading.js';
import { PoseEditor } from '../motion/pose-editor.js';
import { humanoidOf } from '../rig/humanoid.js';
import { LEG, SIDES } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import { carry, looseFeet, looseLimbs } from './carried.js';
import type { Pairing } from './pairing.js';
import { Recording } from './recording.js';
import { lyingOf } from './rises.js';
import { solesOf } from './soles.js';

/** How far an ankle can go straight down before its leg is straight. */
function slackOf(editor: PoseEditor, leg: number[]): number {
  const [hip, knee, ankle] = leg.map((node) => editor.position(node));
  const length = 0.99 * (hip.distanceTo(knee) + knee.distanceTo(ankle));
  const aside = Math.hypot(hip.x - ankle.x, hip.z - ankle.z);
  return Math.max(Math.sqrt(Math.max(length ** 2 - aside ** 2, 0)) - (hip.y - ankle.y), 0);
}

/**
 * Puts the soles on the floor whatever it costs in direction, for rigs too unlike for small turns to do it. Knees bend
 * or straighten, and the body comes down by what a planted leg cannot reach.
 */
export function settle(pair: Pairing): Clip {
  const { source, result } = pair;
  const { character, motion } = result;
  const { rig } = character.model;
  const target = humanoidOf(character);
  const legs = SIDES.map((side) => LEG.slice(0, 3).map((part) => target.node(`${side}${part}`) as number));
  const [hips, loose] = [target.node('hips') as number, [...looseLimbs(target), ...looseFeet(target)]];
  const unit = scaleOf(source.character);
  const recording = new Recording(motion, rig, legs.flat(), [...loose.map(({ node }) => node), hips]);
  const editor = new PoseEditor(rig);
  const carryLoose = (): void => carry(editor, loose);
  for (let frame = 0; frame < result.frames; frame++) {
    editor.load(motion.poseAt(frame));
    const soles = solesOf(result).map(({ heights }, foot) => {
      const [clearance, height] = [pair.clearance(foot, frame), heights[frame]];
      const planted = between(clearance, 0.03 * unit, 0.006 * unit) * (1 - lyingOf(source)[frame]);
      return { planted, height, miss: planted * (pair.placeHeight(clearance) - height) };
    });
    const drop = Math.max(0, ...soles.map(({ miss }, foot) => -miss - slackOf(editor, legs[foot])));
    editor.setPosition(hips, editor.position(hips).sub(new Vector3(0, drop, 0)));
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
