import { basename } from 'node:path';
import { Quaternion, type Vector3 } from 'three';
import { seededRandom } from '../../fixtures/random.js';
import { mean } from '../../src/core/base/series.js';
import { editedTrack, replaceTracks } from '../../src/core/edit/keys.js';
import { writeAsset } from '../../src/core/formats/write.js';
import { type OpenFile, openBytes, openClip, openFile } from '../../src/core/gate/open.js';
import type { Project } from '../../src/core/gate/project.js';
import { trackMoves } from '../../src/core/measure/keys.js';
import { footstepsOf } from '../../src/core/profile/footsteps.js';
import { scaleOf } from '../../src/core/rig/size.js';
import { printTable } from '../corpus.js';
import { edited, jointsOf, posed, type Written } from '../oracles/edits.js';

/** The first clip with each moving joint turned at random on each frame, by up to `degrees` about each axis. */
export async function shaken(project: Project, file: OpenFile, degrees: number): Promise<OpenFile> {
  const random = seededRandom(1);
  const { motion } = openClip(file, file.model.clips[0]).clip;
  const part = (): number => ((2 * random() - 1) * degrees * Math.PI) / 360;
  const tracks = motion.clip.tracks
    .filter((track) => track.path === 'rotation' && trackMoves(track))
    .map(({ node }) =>
      editedTrack(motion, node, 'rotation', (value) =>
        new Quaternion()
          .fromArray(value)
          .multiply(new Quaternion(part(), part(), part(), 1).normalize())
          .toArray(value),
      ),
    );
  const glb = await writeAsset(file.asset, { ...file.model, clips: [replaceTracks(motion.clip, tracks)] });
  return openBytes(project, glb, file.asset.path);
}

const rms = (values: number[]): number => Math.sqrt(mean(values.map((value) => value ** 2)));

/** Per frame, per node. */
type Paths = Vector3[][];

const acceleration = (paths: Paths, frame: number, node: number, reach = 1): Vector3 =>
  paths[frame - reach][node]
    .clone()
    .add(paths[frame + reach][node])
    .addScaledVector(paths[frame][node], -2);

/** How much of the noise's frame-to-frame acceleration `result` still has. */
function jitterLeft(clean: Paths, noisy: Paths, result: Paths): number {
  const errorOf = (paths: Paths): number =>
    rms(
      clean
        .slice(2)
        .flatMap((pose, at) =>
          pose.map((_, node) => acceleration(paths, at + 1, node).distanceTo(acceleration(clean, at + 1, node))),
        ),
    );
  return errorOf(result) / errorOf(noisy);
}

/** The delay, in frames, that best explains how `result` differs from `clean`: least squares along each joint's velocity. */
function lagOf(clean: Paths, result: Paths): number {
  let [along, squares] = [0, 0];
  for (let frame = 1; frame < clean.length - 1; frame++)
    for (const [node, place] of clean[frame].entries()) {
      const velocity = clean[frame + 1][node]
        .clone()
        .sub(clean[frame - 1][node])
        .divideScalar(2);
      along += place.clone().sub(result[frame][node]).dot(velocity);
      squares += velocity.lengthSq();
    }
  return along / squares;
}

async function smoothingRow(project: Project, path: string, keep: string, frames?: string): Promise<string[]> {
  const source = await edited(project, await openFile(project, path), { keep, frames });
  const { clip } = openClip(source.file, source.file.model.clips[0]);
  const joints = jointsOf(source.file);
  const pathsOf = ({ player }: Written): Paths =>
    [...clip.motion.timeline.times].map((time) => posed(player, 0, time, joints));
  const noisy = await shaken(project, source.file, 1);
  const [clean, asItIs, shaky, steadied] = [
    source,
    await edited(project, source.file, { smooth: true }),
    await edited(project, noisy),
    await edited(project, noisy, { smooth: true }),
  ].map(pathsOf);

  const feet = footstepsOf(clip).map((foot) => ({ ...foot, at: source.file.model.rig.joints.indexOf(foot.joint) }));
  const planted = feet.flatMap(({ at, ranges }) =>
    ranges.flatMap(([from, to]) =>
      clean.slice(from, to + 1).map((pose, k) => pose[at].distanceTo(asItIs[from + k][at])),
    ),
  );
  const { stride } = clip;
  const sharpnessOf = (paths: Paths): number =>
    mean(
      feet.flatMap(({ at, strikes }) =>
        strikes
          .filter((frame) => frame >= stride && frame < clip.frames - stride)
          .map((frame) => acceleration(paths, frame, at, stride).length()),
      ),
    );
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  return [
    `${basename(path)}, ${clip.motion.clip.name}, ${Math.round(clip.fps)} fps`,
    percent(jitterLeft(clean, shaky, steadied)),
    `${Math.abs((1000 * lagOf(clean, steadied)) / clip.fps).toFixed(1)} ms`,
    `${((1000 * Math.max(...planted)) / scaleOf(clip.character)).toFixed(1)} mm`,
    percent(sharpnessOf(asItIs) / sharpnessOf(clean)),
  ];
}

/** Jitter and lag are measured with noise added; feet and strikes on the clip as it is, where there is a truth to keep. */
export async function benchSmoothing(
  project: Project,
  clips: [path: string, keep: string, frames?: string][],
): Promise<void> {
  const rows: string[][] = [];
  for (const clip of clips) rows.push(await smoothingRow(project, ...clip));
  printTable(['Clip', 'Jitter left', 'Lag', 'Planted feet move', 'Strikes keep'], rows);
}
