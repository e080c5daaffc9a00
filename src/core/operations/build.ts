// The steps of a build that follow assembly. Each takes and gives plain data, so that it can be cached and sent to a thread.

import { type ErrorRecord, MotionQcError, toErrorRecord } from '../base/errors.js';
import { count, listed } from '../base/text.js';
import { overBudget } from '../build/budget.js';
import { holdUnkeyed, shareMorphTracks } from '../build/complete-clips.js';
import { draftOf, writeDraft } from '../build/draft.js';
import { applyMorphs } from '../build/morphs.js';
import type { Remarks, Step } from '../build/results.js';
import type { MorphSettings, Tier } from '../build/settings.js';
import { asBuilt, type Staged } from '../build/staged.js';
import { type MadeTier, makeTier } from '../build/tier.js';
import type { Clip } from '../formats/clip.js';
import { type OpenFile, openBytes } from '../judge/open.js';
import type { Project } from '../judge/project.js';
import type { Model } from '../motion/model.js';
import { makeClipFile } from './build-clip-file.js';
import { type NamedClip, nameClips, type TakenEntry } from './build-names.js';
import { writeExtras } from './edit-extras.js';

export interface MasterJob {
  character: Staged;
  /** How many of its glTF nodes are the body's own. Those of the parts follow. */
  bodyNodes: number;
  entries: TakenEntry[];
  morphs?: MorphSettings;
  extras?: boolean;
  clipsOut?: Tier;
}

/** The character that every tier starts from. */
export interface Master extends Staged {
  /** Names of the clips in it that no tier is to hold. */
  external: string[];
  steps: Step[];
  inputs: Remarks[];
  clipFile?: MadeTier;
}

function open(project: Project, { glb, path }: Staged): Promise<OpenFile> {
  return openBytes(asBuilt(project), glb, path);
}

function completeClips(model: Model, named: NamedClip[], bodyNodes: number): Clip[] {
  const { rig, parts } = model;
  const added = parts.filter(({ node }) => rig.sourceIndices[node] >= bodyNodes);
  const all = named.map(({ clip }) => clip);
  return named.map(({ clip, isExternal, isWholeBody }) =>
    isExternal ? clip : shareMorphTracks(model, isWholeBody ? holdUnkeyed(rig, clip, all) : clip, added),
  );
}

/** Gives the assembled character its clips, and then its morph targets' fate. */
export async function makeMaster(
  project: Project,
  { character, bodyNodes, entries, morphs, extras, clipsOut }: MasterJob,
): Promise<Master> {
  const { path } = character;
  const named = nameClips(entries);
  const { asset, model } = await open(project, character);
  const draft = { ...draftOf(asset), clips: completeClips(model, named, bodyNodes) };
  const inputs = entries.flatMap(({ files }) => files.map(({ remarks }) => remarks));
  const steps: Step[] = [];
  let glb = await writeDraft(draft);
  if (morphs) {
    const [fates, bytes] = [Object.entries(applyMorphs(draft, morphs)), glb.length];
    glb = await writeDraft(draft);
    steps.push({ step: 'morphs', bytesSaved: bytes - glb.length });
    const notes = fates.flatMap(([fate, names]) =>
      names.length > 0 ? `${fate} ${count(names.length, 'morph target')}: ${listed(names)}` : [],
    );
    inputs.unshift({ key: 'morphs', notes, warnings: [] });
  }
  glb = (await writeExtras(asBuilt(project), { glb, path, all: extras })) as Master['glb'];
  const external = named.filter(({ isExternal }) => isExternal).map(({ clip }) => clip.name);
  if (!clipsOut) return { path, glb, external, steps, inputs };

  const file = await open(project, { path, glb });
  const remarks: Remarks = { key: 'clipsOut', notes: [], warnings: [] };
  const isExternal = ({ name }: Clip): boolean => external.includes(name);
  const { made, clips } = await makeClipFile(
    file,
    file.model.clips.filter((clip) => !isExternal(clip)),
    clipsOut,
    remarks,
  );
  // Tiers are measured and judged on the clips as that file holds them.
  const played = [...clips, ...file.model.clips.filter(isExternal)];
  glb = await writeDraft({ ...draftOf(file.asset), clips: played });
  return { path, glb, external: played.map(({ name }) => name), steps, inputs: [...inputs, remarks], clipFile: made };
}

/** A tier over its budget has an error, and may still have been made. */
export async function buildTier(
  project: Project,
  { master, tier }: { master: Master; tier: Tier },
): Promise<{ made?: MadeTier; error?: ErrorRecord }> {
  const { asset, character } = await open(project, master);
  try {
    const made = await makeTier(
      { draft: draftOf(asset), character, external: master.external, images: project.platform.images },
      tier,
    );
    const error = overBudget(tier, made);
    return { made: { ...made, steps: [...master.steps, ...made.steps] }, error: error && toErrorRecord(error) };
  } catch (error) {
    if (error instanceof MotionQcError && error.code === 'BUDGET_NOT_MET') return { error: toErrorRecord(error) };
    throw error;
  }
}
