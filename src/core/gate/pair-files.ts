import { parse } from 'pathe';
import { sha256 } from '../base/hash.js';
import { playedAt } from '../compare/clip-distance.js';
import { readBytes } from '../formats/read.js';
import { positionAt } from '../motion/kinematics.js';
import { isGenericName, stemOf } from '../profile/clip-name.js';
import { plainName } from '../rig/names.js';
import { sizeOf } from '../rig/size.js';
import { type OpenFile, openClip, openFile } from './open.js';
import { type Project, withoutSettings } from './project.js';

// Finds which of the deleted files were only moved.

/** Two files are alike in a list if they share this much of it. */
const ALIKE = 0.5;
/** Two measures of one clip differ by less than this share. */
const SAME_MEASURE = 0.03;
const POSES = 9;

/** Enough of a file to know it under another name. */
interface Sketch {
  nodes: string[];
  meshes: string[];
  triangles: number;
  /** `travel` is how far its joints go in all, in body heights. */
  clips: { name?: string; duration: number; travel: number }[];
}

function sketchOf(file: OpenFile): Sketch {
  const { rig, parts, clips } = file.character.model;
  const travelOf = (clip: (typeof clips)[number]): number => {
    const times = Float32Array.from({ length: POSES }, (_, at) => (clip.duration * at) / (POSES - 1));
    const motion = playedAt(openClip(file, clip).clip, times);
    const poses = Array.from(times, (_, at) => rig.joints.map((joint) => positionAt(motion.worldAt(at), joint)));
    const steps = poses.slice(1).flatMap((pose, at) => pose.map((place, joint) => place.distanceTo(poses[at][joint])));
    return steps.reduce((sum, step) => sum + step, 0) / sizeOf(file.character).value;
  };
  return {
    nodes: rig.names.map(plainName),
    meshes: parts.map(({ name }) => name),
    triangles: parts.reduce((sum, { triangles }) => sum + triangles, 0),
    clips: clips.map((clip) => ({
      name: isGenericName(clip.name) || file.asset.format === 'bvh' ? undefined : stemOf(clip.name),
      duration: clip.duration,
      travel: travelOf(clip),
    })),
  };
}

const shareIn = (some: string[], others: string[]): number =>
  some.filter(Set.prototype.has, new Set(others)).length / (some.length || 1);
const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= SAME_MEASURE * Math.max(a, b);

/** How alike two files are; 0 if they are not one file. Many files share a rig, and many characters their clips. */
function likeness(old: Sketch, now: Sketch, hasSameName: boolean): number {
  const nodes = shareIn(old.nodes, now.nodes);
  const moving = old.clips.filter(({ travel }) => travel > 0);
  const shareOfClips = (isKept: (a: Sketch['clips'][number], b: Sketch['clips'][number]) => boolean): number =>
    moving.length === 0 ? 1 : moving.filter((a) => now.clips.some((b) => isKept(a, b))).length / moving.length;
  const motion = shareOfClips((a, b) => isNear(a.duration, b.duration) && isNear(a.travel, b.travel));
  const names = shareOfClips((a, b) => a.name !== undefined && a.name === b.name);
  const hasSameMesh =
    old.triangles === now.triangles || (moving.length > 0 && shareIn(old.meshes, now.meshes) >= ALIKE);
  const agreeing = [nodes >= ALIKE, hasSameMesh, Math.max(motion, names) >= ALIKE].filter(Boolean).length;
  const isSame =
    agreeing === 3 ||
    (hasSameName && nodes >= ALIKE) ||
    (agreeing === 2 && moving.length > 0 && motion === 1 && hasSameMesh);
  return isSame ? nodes + 2 * motion + names + Number(hasSameMesh) + Number(hasSameName) : 0;
}

/** Each added file's former path, if it had one: by equal bytes, then by like content and motion. */
export async function pairFiles(
  today: Project,
  past: Project,
  added: string[],
  deleted: string[],
): Promise<Map<string, string>> {
  const pairs = new Map<string, string>();
  const free = new Set(deleted);
  const haveSameName = (a: string, b: string): boolean => parse(a).name.toLowerCase() === parse(b).name.toLowerCase();
  const pairBy = async <Mark>(
    markOf: (project: Project, path: string) => Promise<Mark>,
    score: (old: Mark, now: Mark, hasSameName: boolean) => number,
  ): Promise<void> => {
    // A file that cannot be read is paired with none.
    const marksOf = async (project: Project, paths: string[]): Promise<[string, Mark][]> => {
      const marks: [string, Mark][] = [];
      for (const path of paths)
        await markOf(project, path).then(
          (mark) => marks.push([path, mark]),
          () => {},
        );
      return marks;
    };
    const unpaired = added.filter((path) => !pairs.has(path));
    const old = unpaired.length > 0 ? await marksOf(past, [...free]) : [];
    const now = old.length > 0 ? await marksOf(today, unpaired) : [];
    const scored = old.flatMap(([from, a]) =>
      now.flatMap(([to, b]) => {
        const value = score(a, b, haveSameName(from, to));
        return value > 0 ? { from, to, value } : [];
      }),
    );
    for (const { from, to } of scored.sort((a, b) => b.value - a.value))
      if (!pairs.has(to) && free.delete(from)) pairs.set(to, from);
  };
  await pairBy(
    async ({ platform }, path) => (platform.sha256 ?? sha256)(readBytes(platform, path)),
    (old, now, hasSameName) => (old === now ? 1 + Number(hasSameName) : 0),
  );
  await pairBy(async (project, path) => sketchOf(await openFile(withoutSettings(project, 'mesh'), path)), likeness);
  return pairs;
}
