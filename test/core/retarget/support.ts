import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { MathUtils, Quaternion } from 'three';
import { expect } from 'vitest';
import { corpusFiles } from '../../../bench/corpus.js';
import { playback } from '../../../bench/oracles/playback.js';
import { lineErrors } from '../../../bench/oracles/pose-match.js';
import { memoryPlatform } from '../../../src/core/base/memory-platform.js';
import { retargetFiles } from '../../../src/core/commands/retarget/retarget.js';
import { loadConfig } from '../../../src/core/config/config.js';
import { writeAsset } from '../../../src/core/formats/write.js';
import { openBytes, openFile } from '../../../src/core/gate/open.js';
import { openProject } from '../../../src/core/gate/project.js';
import { nodePlatform } from '../../../src/node/platform.js';
import { scratch } from '../../support/helpers.js';

/** Two poses whose bones point within this many degrees look the same side by side. */
export const UNSEEN_DEGREES = 5;
/** A sole within this many metres of the floor looks planted. */
export const UNSEEN_GAP = 0.01;

export const corpusFile = (glob) => corpusFiles(glob)[0];

const project = async () =>
  openProject(nodePlatform, { ...(await loadConfig(memoryPlatform([]))), cwd: nodePlatform.cwd() });

/** Retargets in this thread. Each model is a path, or the bytes of a file. */
export async function retargeted(sources, target, job = {}) {
  const folder = scratch();
  const pathOf = (model, name) => (typeof model === 'string' ? model : folder.write(`${name}.glb`, model));
  return retargetFiles(await project(), {
    sources: (Array.isArray(sources) ? sources : [sources]).map((source, at) => pathOf(source, `source${at}`)),
    to: pathOf(target, 'target'),
    sourceMaps: [],
    minQuality: 'good',
    targetClips: false,
    sheets: false,
    ...job,
  });
}

/** A model played by three.js. Of motionqc it uses only the roles, to find joints, and for FBX and BVH the reader. */
export async function figureOf(model) {
  const file =
    typeof model === 'string'
      ? await openFile(await project(), model)
      : await openBytes(await project(), model, 'a.glb');
  const isGlb = typeof model !== 'string' || ['.glb', '.vrm'].includes(extname(model));
  const stored = () => (typeof model === 'string' ? readFileSync(model) : model);
  const player = await playback(isGlb ? stored() : await writeAsset(file.asset, file.model));
  const {
    roles,
    model: { rig },
  } = file.character;
  return { player, clip: 0, joint: (role) => player.nodes[rig.sourceIndices[roles.joints.get(role)]] };
}

export const timesOf = ({ duration }, fps = 30) =>
  Array.from({ length: Math.round(duration * fps) + 1 }, (_, frame) => Math.min(frame / fps, duration));

/** Holds each of the result's clips against the source's clip of its name, or its only one. */
export function expectSamePoses(
  source,
  result,
  { yaw = 0, lines = ['trunk', 'shoulders', 'pelvis', 'arms', 'legs'] } = {},
) {
  for (const [clip, keys] of result.player.clips.entries()) {
    const own = source.player.clips.length === 1 ? 0 : source.player.clips.findIndex(({ name }) => name === keys.name);
    const errors = lineErrors({ ...source, clip: own }, { ...result, clip }, timesOf(keys), yaw);
    for (const line of lines) expect(Math.max(...errors[line]), `${keys.name}: ${line}`).toBeLessThan(UNSEEN_DEGREES);
  }
}

/** The most degrees between the world rotations of the same node in two GLBs, over the clips of the second. */
export async function furthestTurn(one, other) {
  const players = [await playback(one), await playback(other)];
  let most = 0;
  for (const [clip, keys] of players[1].clips.entries()) {
    for (const time of timesOf(keys)) {
      players[0].seek(
        players[0].clips.findIndex(({ name }) => name === keys.name),
        time,
      );
      players[1].seek(clip, time);
      for (const at of players[1].json.skins[0].joints) {
        const [a, b] = players.map(({ nodes }) => nodes[at].getWorldQuaternion(new Quaternion()).normalize());
        most = Math.max(most, MathUtils.radToDeg(a.angleTo(b)));
      }
    }
  }
  return most;
}
