// The steps of a build that follow assembly. Each takes and gives plain data, so that it can be cached and sent to a thread.

import { account, ledgerOf, requireWhole } from '../../account/account.js';
import { dueOf } from '../../account/due.js';
import { remarkOn } from '../../account/omission.js';
import { type ErrorRecord, MotionQcError, toErrorRecord } from '../../base/errors.js';
import { count, listed } from '../../base/text.js';
import { overBudget } from '../../build/budget.js';
import { holdUnkeyed, keyedIn, shareMorphTracks } from '../../build/complete-clips.js';
import { draftOf, writeDraft } from '../../build/draft.js';
import { applyMorphs } from '../../build/morphs.js';
import type { Remarks, Step } from '../../build/results.js';
import type { MorphSettings, Tier } from '../../build/settings.js';
import { asBuilt, type Staged } from '../../build/staged.js';
import { type MadeTier, makeTier } from '../../build/tier.js';
import type { Clip } from '../../formats/clip.js';
import { type OpenFile, openBytes } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import type { Model } from '../../motion/model.js';
import { writeExtras } from '../edit/extras.js';
import { makeClipFile } from './clip-file.js';
import { ledgersOf, type NamedClip, nameClips, type TakenEntry } from './names.js';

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
  const all = keyedIn(named.map(({ clip }) => clip));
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
  const files = entries.flatMap((entry) => entry.files);
  const inputs = files.map(({ remarks }) => remarks);
  const settle = (...glbs: Uint8Array[]): void => {
    for (const [at, omissions] of account(ledgersOf(files), ...glbs).entries()) remarkOn(files[at].remarks, omissions);
  };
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
  if (!clipsOut) {
    settle(glb);
    return { path, glb, external, steps, inputs };
  }

  const file = await open(project, { path, glb });
  const isExternal = ({ name }: Clip): boolean => external.includes(name);
  const { made, clips } = await makeClipFile(
    file,
    file.model.clips.filter((clip) => !isExternal(clip)),
    clipsOut,
  );
  settle(made.glb, glb);
  // Tiers are measured and judged on the clips as that file holds them.
  const played = [...clips, ...file.model.clips.filter(isExternal)];
  glb = await writeDraft({ ...draftOf(file.asset), clips: played });
  return { path, glb, external: played.map(({ name }) => name), steps, inputs, clipFile: made };
}

/** A tier over its budget has an error, and may still have been made. */
export async function buildTier(
  project: Project,
  { master, tier }: { master: Master; tier: Tier },
): Promise<{ made?: MadeTier; error?: ErrorRecord }> {
  const file = await open(project, master);
  const { asset, character } = file;
  const external = new Set(master.external);
  const ledger = ledgerOf(file, (clip) => (external.has(clip.name) ? 'another file holds them' : dueOf(file, clip)));
  try {
    const made = await makeTier(
      { draft: draftOf(asset), character, external: master.external, images: project.platform.images },
      tier,
    );
    requireWhole(ledger, made.glb);
    const error = overBudget(tier, made);
    return { made: { ...made, steps: [...master.steps, ...made.steps] }, error: error && toErrorRecord(error) };
  } catch (error) {
    if (error instanceof MotionQcError && error.code === 'BUDGET_NOT_MET') return { error: toErrorRecord(error) };
    throw error;
  }
}
