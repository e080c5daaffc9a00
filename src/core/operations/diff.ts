import { tidy } from '../base/series.js';
import type { Clip } from '../formats/clip.js';
import { readAsset } from '../formats/read.js';
import { isGenericName } from '../infer/clip-name.js';
import type { Comparison } from '../judge/comparison.js';
import { type OpenFile, openAsset, openClip, openFile } from '../judge/open.js';
import type { Project } from '../judge/project.js';
import { readOptionsFor } from '../judge/settings.js';
import { compareClips, type Separation } from '../measure/compare-clips.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import type { Model } from '../motion/model.js';
import { planDiffSheet } from '../pictures/diff-sheet.js';
import type { Sheet } from '../pictures/sheets.js';
import { viewerModel } from '../pictures/viewer-model.js';
import { compareSkeletons } from '../rig/compare.js';
import { pairByName } from '../rig/pair-joints.js';
import { skeletonsOf } from '../rig/skeleton.js';

export interface DiffJob {
  before: string;
  after: string;

  /** Millimetres. */
  tolerance: number;
  sheets: boolean;
  /** Set when `before` is a copy of `after`'s past self under this folder, and takes `after`'s settings. */
  beforeRoot?: string;
}

export interface Compared {
  comparison: Comparison;
  /** The later model, then the earlier; and for each clip that moved, its sheet. */
  models: Uint8Array[];
  sheets: { clip: number; sheet: Sheet }[];
}

type Change = Comparison['clips'][number];

const MORPH_TOLERANCE = 0.01;

/** Each later clip's earlier self: by name, then by name without its armature; two lone unnamed clips are one clip. */
function pairClips(before: OpenFile, after: OpenFile): Map<Clip, Clip> {
  const [old, now] = [before, after].map(({ character }) => character.model.clips);
  const unnamed = [before, after].some(
    ({ asset, model }) => asset.format === 'bvh' || isGenericName(model.clips[0]?.name ?? ''),
  );
  if (old.length === 1 && now.length === 1 && unnamed) return new Map([[now[0], old[0]]]);
  const pairs = new Map<Clip, Clip>();
  const free = new Set(old);
  for (const nameOf of [({ name }: Clip) => name, ({ name }: Clip) => name.split('|').at(-1)]) {
    for (const clip of now) {
      const partner = pairs.has(clip) ? undefined : [...free].find((candidate) => nameOf(candidate) === nameOf(clip));
      if (partner && free.delete(partner)) pairs.set(clip, partner);
    }
  }
  return pairs;
}

/** Joints by name, and the nodes that carry rigid or morphing parts. */
function pairNodes(before: Model, after: Model): Map<number, number> {
  const pairs = pairByName(before, after);
  const taken = new Set(pairs.values());
  const carriers = ({ parts }: Model): number[] => [
    ...new Set(parts.filter(({ skinning, morphs }) => !skinning || morphs.length > 0).map(({ node }) => node)),
  ];
  for (const from of carriers(before)) {
    const to = pairs.has(from)
      ? undefined
      : carriers(after).find((node) => !taken.has(node) && after.rig.names[node] === before.rig.names[from]);
    if (to !== undefined) taken.add(pairs.set(from, to).get(from) as number);
  }
  return pairs;
}

function compareRigs(before: Model, after: Model): Comparison['skeleton'] {
  const [[old], [now]] = [before, after].map((model) => (model.skins.length > 0 ? skeletonsOf(model) : []));
  return old && now ? compareSkeletons(now, old, 1e-3) : [];
}

export async function diffFiles(project: Project, job: DiffJob): Promise<Compared> {
  const { config, platform } = project;
  const { tolerance, beforeRoot } = job;
  const reading = readOptionsFor(config, beforeRoot ? job.after : job.before);
  const earlier = await readAsset(platform, job.before, { ...reading, root: beforeRoot ?? reading.root });
  const before = await openAsset(project, beforeRoot ? { ...earlier, path: job.after } : earlier);
  const after = await openFile(project, job.after);
  const skeleton = compareRigs(before.model, after.model);
  const nodes = pairNodes(before.character.model, after.character.model);
  const partners = pairClips(before, after);
  const timing = ({ motion, fps }: SampledClip): Change['before'] => ({
    duration: tidy(motion.clip.duration),
    fps: tidy(fps),
  });

  const sheets: Compared['sheets'] = [];
  const clips = after.character.model.clips.map((source, index): Change => {
    const now = openClip(after, source).clip;
    const partner = partners.get(source);
    if (!partner) return { name: source.name, status: 'added', after: timing(now) };
    const old = openClip(before, partner).clip;
    const distance = compareClips(old, now, nodes);
    // Points on the skin are comparable only while the joints' axes are the same.
    const turnsOnly =
      distance.joints.distance * 1000 <= tolerance &&
      distance.skin.distance * 1000 > 3 * tolerance &&
      skeleton.length === 0;
    const { distance: furthest, node, frame } = turnsOnly ? distance.skin : distance.joints;
    const morphWeight = distance.morphWeight > MORPH_TOLERANCE ? tidy(distance.morphWeight) : undefined;
    const retimed = Math.abs(source.duration - partner.duration) > 0.5 / Math.max(old.fps, now.fps);
    const located = (at: Separation): Change['worst'] => ({
      millimetres: tidy(at.distance * 1000),
      joint: now.jointName(at.node) ?? '',
      frame: at.frame,
      time: tidy(now.motion.timeline.times[at.frame]),
    });
    const change: Change = {
      name: source.name,
      status: retimed ? 'retimed' : furthest * 1000 > tolerance || morphWeight || nodes.size === 0 ? 'moved' : 'same',
      before: timing(old),
      after: timing(now),
      worst: located(distance.joints),
      skin: turnsOnly ? located(distance.skin) : undefined,
      meanMillimetres: tidy(distance.mean * 1000),
      morphWeight,
    };
    const oldIndex = before.character.model.clips.indexOf(partner);
    if (job.sheets && change.status !== 'same')
      sheets.push({
        clip: index,
        sheet: planDiffSheet([now, old], [index, oldIndex], change, {
          ...distance,
          joints: { distance: furthest, node, frame },
        }),
      });
    return change;
  });
  const paired = new Set(partners.values());
  for (const clip of before.character.model.clips)
    if (!paired.has(clip))
      clips.push({ name: clip.name, status: 'removed', before: timing(openClip(before, clip).clip) });

  // A new rest pose alone moves nothing in a clip that keys every joint.
  const differs =
    clips.some(({ status }) => status !== 'same') ||
    skeleton.some(({ kind }) => kind !== 're-posed' || clips.length === 0);
  const models = sheets.length > 0 ? await Promise.all([after, before].map((file) => viewerModel(project, file))) : [];
  return { comparison: { differs, tolerance, skeleton, clips }, models, sheets };
}
