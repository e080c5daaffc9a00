import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Vector3 } from 'three';
import { isBinary } from '../../src/core/formats/fbx/parse/binary.js';
import { bvhPlayback, fbxPlayback } from './loaders.js';
import { type Player, playback } from './playback.js';

// Readers of FBX and BVH that are not ours.

/** World positions by name, in metres. */
export type Pose = Map<string, Vector3>;

export interface Showing {
  path: string;
  /** In one of the file's units. */
  metres: number;
  take: string;
  fps: number;
  /** The second of the file at which the take starts, and seconds from there. */
  start: number;
  seconds: number[];
}

/** For each showing, its poses; none for a moment that the reader does not have. Undefined for a format that it lacks. */
export type Reader = (showings: Showing[]) => Promise<((Pose | undefined)[] | Error | undefined)[]>;

export function poseOf(player: Player, clip: number | undefined, second: number): Pose {
  player.seek(clip, second);
  return new Map(player.names.map((name) => [name, player.position(name)]));
}

function eachAlone(read: (showing: Showing) => Promise<(Pose | undefined)[] | undefined>): Reader {
  return async (showings) => {
    const results = [];
    for (const showing of showings) results.push(await read(showing).catch((error) => new Error(error)));
    return results;
  };
}

export const three: Reader = eachAlone(async ({ path, metres, take, start, seconds }) => {
  const player = (path.endsWith('.bvh') ? bvhPlayback : fbxPlayback)(readFileSync(path), metres);
  const clip = player.clips.findIndex(({ name }) => name === take);
  return seconds.map((second) => poseOf(player, Math.max(clip, 0), start + second));
});

/** It reads with Autodesk's SDK, as Unity, Unreal and Maya do, and bakes at one of three rates. */
export function fbx2gltf(command: string, folder: string): Reader {
  return eachAlone(async ({ path, take, fps, seconds }) => {
    if (path.endsWith('.bvh')) return undefined;
    const [rate, out] = [fps === 24 ? 24 : 60, join(folder, 'baked')];
    execFileSync(command, ['-b', '--anim-framerate', `bake${rate}`, '-i', path, '-o', out], { stdio: 'ignore' });
    const player = await playback(readFileSync(`${out}.glb`));
    // It leaves out a take in which nothing moves.
    const clip = player.clips.findIndex(({ name }) => name === take);
    const isBaked = (second: number): boolean => Math.abs(second * rate - Math.round(second * rate)) < 1e-3;
    return seconds.map((second) => (isBaked(second) ? poseOf(player, clip < 0 ? undefined : clip, second) : undefined));
  });
}

/** It reads no ASCII FBX, and the BVH importer of 3.4 does not run on Debian's Python. */
export function blender(command: string, folder: string): Reader {
  return async (showings) => {
    const binaries = showings.filter(({ path }) => isBinary(readFileSync(path)));
    const [jobs, places] = ['jobs.json', 'places.json'].map((name) => join(folder, name));
    writeFileSync(jobs, JSON.stringify(binaries));
    const script = fileURLToPath(new URL('blender-play.py', import.meta.url));
    const args = ['-b', '--factory-startup', '--python-exit-code', '1', '-P', script, '--', jobs, places];
    execFileSync(command, args, { stdio: 'ignore' });
    const results: (string | Record<string, number[]>[])[] = JSON.parse(readFileSync(places, 'utf8'));
    const asPose = (pose: Record<string, number[]>): Pose =>
      new Map(Object.entries(pose).map(([name, place]) => [name, new Vector3().fromArray(place)]));
    return showings.map((showing) => {
      const result = results[binaries.indexOf(showing)];
      return typeof result === 'string' ? new Error(result) : result?.map(asPose);
    });
  };
}
