// How far a step moves the surface that a player sees, as the clips deform it.

import type { Model } from '../motion/model.js';
import { Motion } from '../motion/motion.js';
import { PosedSurface } from '../motion/posed-surface.js';
import { storedPoseOf } from '../rig/bind-pose.js';
import { type Anchors, evenly } from './anchors.js';

/** The most vertices that are deformed, over all frames. Beyond that, frames are sampled evenly. */
const MOST_DEFORMED = 3_000_000;
/** Frames of each clip that are measured, however many clips there are. */
const LEAST_FRAMES = 4;

/** The furthest and the mean distance, in world units. */
export interface Shift {
  most: number;
  mean: number;
}

/** How far each point is from its anchor, at rest and over all clips. */
export function surfaceShift(before: Model, after: Model, anchors: Anchors[]): Shift {
  const surfaces = [before, after].map((model) => new PosedSurface(model));
  const parts = anchors.map((own, at) => ({
    ...own,
    needed: Uint32Array.from(new Set(own.corners)),
    from: new Float64Array(before.parts[at].positions.length),
    to: new Float64Array(after.parts[at].positions.length),
  }));
  let [most, sum, points] = [0, 0, 0];
  const measure = (): void => {
    for (const [index, { vertices, corners, shares, needed, from, to }] of parts.entries()) {
      surfaces[0].positions(before.parts[index], vertices, from);
      surfaces[1].positions(after.parts[index], needed, to);
      for (let at = 0; at < corners.length; at += 3) {
        let squared = 0;
        for (let axis = 0; axis < 3; axis++) {
          let gap = -from[vertices[at / 3] * 3 + axis];
          for (let k = at; k < at + 3; k++) gap += shares[k] * to[corners[k] * 3 + axis];
          squared += gap * gap;
        }
        const distance = Math.sqrt(squared);
        if (distance > most) most = distance;
        sum += distance || 0;
      }
      points += vertices.length;
    }
  };

  for (const surface of surfaces) surface.pose(storedPoseOf(before).world);
  measure();
  const framesPerClip = Math.max(MOST_DEFORMED / points / before.clips.length, LEAST_FRAMES);
  for (const [at, clip] of before.clips.entries()) {
    const old = new Motion(before, clip);
    const timeline = {
      ...old.timeline,
      times: Float32Array.from(evenly(old.frames, framesPerClip), (frame) => old.timeline.times[frame]),
    };
    const motions = [new Motion(before, clip, timeline), new Motion(after, after.clips[at], timeline)];
    for (const frame of timeline.times.keys()) {
      for (const [side, motion] of motions.entries())
        surfaces[side].pose(motion.worldAt(frame), (node) => motion.weightsAt(node, frame));
      measure();
    }
  }
  return { most, mean: sum / (points || 1) };
}
