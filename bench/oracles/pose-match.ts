import { MathUtils, type Object3D, Vector3 } from 'three';
import type { Playback } from './playback.js';

/** A played humanoid, and its joint for each VRM role name. */
export interface Figure {
  player: Playback;
  clip: number;
  joint(role: string): Object3D | undefined;
}

const limb = (from: string, to: string): string[][][] => ['left', 'right'].map((side) => [[side + from], [side + to]]);

/** Each line runs from the middle of some joints to the middle of others. */
const LINES = {
  trunk: [
    [
      ['leftUpperLeg', 'rightUpperLeg'],
      ['leftUpperArm', 'rightUpperArm'],
    ],
  ],
  shoulders: [[['rightUpperArm'], ['leftUpperArm']]],
  pelvis: [[['rightUpperLeg'], ['leftUpperLeg']]],
  arms: [...limb('UpperArm', 'LowerArm'), ...limb('LowerArm', 'Hand')],
  legs: [...limb('UpperLeg', 'LowerLeg'), ...limb('LowerLeg', 'Foot')],
};

export type BodyLine = keyof typeof LINES;

const UP = new Vector3(0, 1, 0);

function lineOf({ joint }: Figure, ends: string[][]): Vector3 {
  const [from, to] = ends.map((roles) => {
    const sum = new Vector3();
    for (const role of roles) {
      const node = joint(role);
      if (!node) throw new Error(`The figure has no ${role}.`);
      sum.add(node.getWorldPosition(new Vector3()));
    }
    return sum.divideScalar(roles.length);
  });
  return to.sub(from);
}

/**
 * Degrees between the same lines of two bodies at each of `times`, from the joint positions that three.js plays.
 * `yaw` is the degrees about the vertical by which the result is meant to be turned. A missing joint throws.
 */
export function lineErrors(source: Figure, result: Figure, times: number[], yaw = 0): Record<BodyLine, number[]> {
  const errors: Record<BodyLine, number[]> = { trunk: [], shoulders: [], pelvis: [], arms: [], legs: [] };
  for (const time of times) {
    for (const { player, clip } of [source, result]) player.seek(clip, time);
    for (const [name, lines] of Object.entries(LINES)) {
      for (const ends of lines) {
        const wanted = lineOf(source, ends).applyAxisAngle(UP, MathUtils.degToRad(yaw));
        errors[name as BodyLine].push(MathUtils.radToDeg(wanted.angleTo(lineOf(result, ends))));
      }
    }
  }
  return errors;
}
