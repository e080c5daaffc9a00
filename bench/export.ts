import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, parse } from 'node:path';
import { parseArgs } from 'node:util';
import { toErrorRecord } from '../src/core/base/errors.js';
import { editClips } from '../src/core/commands/edit/edit-clips.js';
import type { ClipEdits } from '../src/core/commands/edit/options.js';
import { fixFile } from '../src/core/commands/fix/fix.js';
import { exportModel } from '../src/core/export/export.js';
import type { ExportFormat } from '../src/core/export/result.js';
import type { Clip } from '../src/core/formats/clip.js';
import { listTakes } from '../src/core/formats/takes.js';
import { writeAsset } from '../src/core/formats/write.js';
import { type OpenFile, openBytes, openFile } from '../src/core/gate/open.js';
import type { Model } from '../src/core/motion/model.js';
import { inferTimeline } from '../src/core/motion/timeline.js';
import { nodePlatform } from '../src/node/platform.js';
import { corpusFiles, printTable, recommendedProject } from './corpus.js';
import { beyondTakes, changedRecords } from './oracles/fbx-records.js';
import { playback } from './oracles/playback.js';
import { blender, fbx2gltf, type Pose, poseOf, type Reader, type Showing, three } from './oracles/readers.js';

// npm run bench:export -- [files] [--blender PATH] [--fbx2gltf PATH] [--edit NAME] [--out FOLDER]
// Edits the longest clip of each file, writes FBX (and BVH, from what is no FBX), and plays that in other readers against
// the GLB in three.js. In an FBX the other takes are not edited, and all that is no take must be as it was.
// "--edit fix" repairs the whole file instead, and plays a clip that was repaired.

// three.js warns of each thing in a mesh that it leaves out.
console.warn = () => {};

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  options: { blender: text, fbx2gltf: text, edit: text, out: text },
  allowPositionals: true,
});
const CORPUS = [
  '**/*.fbx',
  '{kenney-platformer,threejs,gdquest-mannequiny,kaykit-adventurers}/*.glb',
  'khronos-samples/{CesiumMan,Fox,RiggedFigure}/**/*.glb',
  'mesh2motion/{fox,spider}-animations.glb',
  '{cmu-walk,mocopi}/*.bvh',
];
const EDITS: Record<string, (frames: number) => ClipEdits> = {
  mirror: () => ({ mirror: true }),
  cut: (frames) => ({ frames: [Math.floor(frames / 4), frames - 1] }),
  speed: () => ({ speed: 1.25 }),
  smooth: () => ({ smooth: true }),
  extract: () => ({ rootMotion: 'extract' }),
};
/** Millimetres. */
const LIMIT = 1;
const MOST_POSES = 24;

/** A take in a file, and where three.js puts its joints when it plays the GLB. */
interface Trial extends Showing {
  meant: Pose[];
}

interface Written {
  row: string[];
  output?: Trial;
  /** The same take of an FBX, as it came. */
  input?: () => Promise<Trial>;
}

const warnings: string[] = [];
const project = await recommendedProject();
const folder = values.out ?? mkdtempSync(join(tmpdir(), 'motionqc-export-'));

/** A GLB, the model that it holds, and the clip to be played. */
interface Result {
  glb: Uint8Array;
  model: Model;
  clip?: Clip;
}

/** The result's clip, as the file at `path` holds it. With `between`, every other moment is half a frame on. */
async function trialOf(result: Required<Result>, path: string, metres: number, between = false): Promise<Trial> {
  const { glb, model, clip } = result;
  const { names, joints } = model.rig;
  const { times, fps } = inferTimeline(model, clip);
  const step = Math.ceil(times.length / MOST_POSES);
  const seconds = [...times.keys()]
    .filter((frame) => frame % step === 0 && frame < Math.max(times.length - 1, 1))
    .map((frame, at) => (frame + (between ? (at % 2) / 2 : 0)) / fps);
  const unique = joints.map((joint) => names[joint]).filter((name) => names.indexOf(name) === names.lastIndexOf(name));
  const player = await playback(glb);
  const meant = seconds.map(
    (second) =>
      new Map([...poseOf(player, model.clips.indexOf(clip), second)].filter(([name]) => unique.includes(name))),
  );
  const take = (await openFile(project, path)).model.clips.find(({ name }) => name === clip.name);
  return { path, metres, take: clip.name, fps, start: take?.timeline?.start ?? 0, seconds, meant };
}

async function fixed({ asset: { path } }: OpenFile): Promise<Result> {
  const { glb, clips } = await fixFile(project, { path, isForFbx: true });
  const { model } = await openBytes(project, new Uint8Array(glb), path);
  const repaired = clips.findIndex(({ outcomes }) => outcomes.some(({ moved }) => moved > 0));
  return { glb, model, clip: model.clips[Math.max(repaired, 0)] };
}

async function withEdit(file: OpenFile, editName: string): Promise<Result> {
  const [clip, ...rest] = file.model.clips.toSorted((a, b) => b.duration - a.duration);
  const edits = clip && EDITS[editName](inferTimeline(file.model, clip).times.length);
  const edited = edits ? await editClips(project, file, { ...edits, keep: clip.name.replace(/\W/g, '?') }) : file;
  // A joint that was added renumbers the nodes.
  const renumber = (node: number): number => edited.model.rig.sourceIndices.indexOf(file.model.rig.sourceIndices[node]);
  const others = rest.map((own) => ({
    ...own,
    tracks: own.tracks.map((track) => ({ ...track, node: renumber(track.node) })),
  }));
  const first = edited.model.clips.filter(({ name }) => name === clip.name).slice(0, 1);
  const model = { ...edited.model, clips: [...first, ...(file.asset.format === 'fbx' ? others : [])] };
  return { glb: await writeAsset(edited.asset, model), model, clip: first[0] };
}

async function write(path: string, out: string, format: ExportFormat, editName: string): Promise<Written> {
  const file = await openFile(project, path);
  const isFbx = file.asset.format === 'fbx';
  const { glb, model, clip } = await (editName === 'fix' ? fixed(file) : withEdit(file, editName));
  const { bytes, exported } = await exportModel(nodePlatform, { glb, format, origin: { path, reading: {} } });
  writeFileSync(out, bytes);
  warnings.push(...exported.warnings.map((warning) => `${basename(path)}, ${format}: ${warning}`));

  const changed = exported.isRewritten ? beyondTakes(changedRecords(readFileSync(path), bytes)).join() : 'all';
  const row = [
    basename(path),
    editName,
    format,
    exported.errorMillimetres.toFixed(3),
    isFbx ? changed || 'nothing' : '',
  ];
  if (!clip || model.rig.joints.length === 0) return { row };
  const unitOf = async (own: string): Promise<number> => (await listTakes(nodePlatform, own)).unit;
  const metres = format === 'bvh' ? (file.asset.unit?.metres ?? 0.01) : await unitOf(out);
  const before = { ...file.model, clips: file.model.clips.filter(({ name }) => name === clip.name).slice(0, 1) };
  return {
    row,
    // New curves must be right between frames too. Of those that were kept, a GLB has only the frames.
    output: await trialOf({ glb, model, clip }, out, metres, format === 'fbx' && !isFbx),
    input: isFbx
      ? async () =>
          trialOf(
            { glb: await writeAsset(file.asset, before), model: before, clip: before.clips[0] },
            path,
            await unitOf(path),
          )
      : undefined,
  };
}

/** Millimetres for each trial, over the joints that the reader names alike; NaN if it fails, or has too few of them. */
async function gapsIn(reader: Reader, trials: Trial[]): Promise<(number | undefined)[]> {
  return (trials.length > 0 ? await reader(trials) : []).map((poses, at) => {
    if (!Array.isArray(poses)) return poses && NaN;
    const pairs = trials[at].meant.flatMap((pose, moment) =>
      poses[moment] ? [...pose].map(([name, place]) => poses[moment]?.get(name)?.distanceTo(place)) : [],
    );
    const gaps = pairs.filter((gap) => gap !== undefined);
    return gaps.length > 0.8 * pairs.length ? 1000 * gaps.reduce((most, gap) => Math.max(most, gap), 0) : NaN;
  });
}

const [written, refused]: [Written[], string[]] = [[], []];
for (const [at, path] of (positionals.length > 0 ? positionals : corpusFiles(...CORPUS)).entries())
  for (const format of /\.fbx$/i.test(path) ? (['fbx'] as const) : (['fbx', 'bvh'] as const)) {
    const editName = values.edit ?? Object.keys(EDITS)[at % Object.keys(EDITS).length];
    const out = join(folder, `${at}-${parse(path).name}.${format}`);
    // Not every body can be mirrored, or has travel to extract.
    await write(path, out, format, editName)
      .catch((error) =>
        toErrorRecord(error).code === 'EDIT_IMPOSSIBLE' ? write(path, out, format, 'cut') : Promise.reject(error),
      )
      .then((own) => written.push(own))
      .catch((error) => refused.push(`${path}, ${editName}, ${format}: ${toErrorRecord(error).message}`));
  }

const readers = Object.entries({
  'three.js': three,
  Blender: values.blender && blender(values.blender, folder),
  FBX2glTF: values.fbx2gltf && fbx2gltf(values.fbx2gltf, folder),
}).flatMap(([name, reader]) => (reader ? { name, reader } : []));
const played = written.flatMap(({ output, ...own }) => (output ? { ...own, output } : []));
const isOff = (gap?: number): boolean => gap !== undefined && !(gap <= LIMIT);
const spell = (gap?: number): string => (Number.isNaN(gap) ? 'not read' : (gap?.toFixed(3) ?? ''));
const totals: string[] = [];
for (const { name, reader } of readers) {
  const gaps = await gapsIn(
    reader,
    played.map(({ output }) => output),
  );
  // A reader that plays the input wrongly says nothing about the output.
  const missed = played.filter(({ input }, at) => input && isOff(gaps[at]));
  const before = await gapsIn(reader, await Promise.all(missed.flatMap(({ input }) => input?.() ?? [])));
  for (const [at, own] of played.entries())
    own.row.push(spell(gaps[at]) + (missed.includes(own) ? ` (input: ${spell(before[missed.indexOf(own)])})` : ''));
  const [read, off] = [gaps.filter((gap) => gap !== undefined).length, gaps.filter(isOff).length];
  totals.push(
    `${name}: ${read - off} of ${read} within ${LIMIT} mm; of the others, it misplays ${before.filter(isOff).length} as they came`,
  );
}
const head = ['File', 'Edit', 'Format', 'Read back, mm', 'Changed beside takes', ...readers.map(({ name }) => name)];
printTable(
  head,
  written.map(({ row }) => row),
);
console.log([...warnings, ...totals, `${written.length} written, ${refused.length} refused`, ...refused].join('\n'));
if (!values.out) rmSync(folder, { recursive: true });
