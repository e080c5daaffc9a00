import { lazy } from '../base/lazy.js';
import { bodyOf, scaleOf } from '../measure/body.js';
import { footTracksOf } from '../measure/contacts.js';
import { quantile } from '../measure/series.js';
import { floorOf, standingOf } from '../measure/stance.js';
import type { Performance } from '../measure/subject.js';
import { surfaceOf } from '../motion/surface.js';
import { figureOf } from './figure.js';

/** Per foot and frame, the world height of its lowest deformed vertex; without a mesh, of its estimated sole. */
export const solesOf = lazy((clip: Performance): Float32Array[] => {
  const surface = surfaceOf(clip.character.model);
  const tracks = footTracksOf(clip);
  const parts = tracks.map(({ foot }) =>
    bodyOf(clip.character).clusters.filter(({ node }) => foot.nodes.includes(node)),
  );
  const soles = tracks.map(({ heights }) => heights.slice());
  for (let frame = 0; frame < clip.frames && parts.every(({ length }) => length > 0); frame++) {
    surface.poseFrame(clip.motion, frame);
    for (const [at, clusters] of parts.entries()) soles[at][frame] = surface.least(clusters).value;
  }
  return soles;
});

/** A capture's sole is only known to about this, in metres at the reference height. */
const CAPTURE_NOISE = 0.012;

/**
 * How far above the floor the source means each sole to be. An authored clip is taken at its word, dips and all.
 * A capture has only estimated soles and often no true floor, so each foot's lowest level counts as the floor.
 */
export const clearancesOf = lazy((clip: Performance): Float32Array[] => {
  const soles = solesOf(clip);
  const isAuthored = bodyOf(clip.character).clusters.length > 0 || figureOf(clip.character).standsFlat;
  const scale = scaleOf(clip.character);
  return soles.map((heights) => {
    if (isAuthored) return heights.map((height) => height - floorOf(clip).value);
    const level = quantile(
      heights.filter((_, frame) => standingOf(clip)[frame] === 1),
      0.2,
    );
    const floor = Math.abs(level - floorOf(clip).value) < 0.15 * scale ? level : floorOf(clip).value;
    return heights.map((height) => Math.max(height - floor - CAPTURE_NOISE * scale, 0));
  });
});
