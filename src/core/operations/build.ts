// The steps of a build that follow assembly. Each takes and gives plain data, so that it can be cached and sent to a thread.

import { type ErrorRecord, MotionQcError, toErrorRecord } from '../base/errors.js';
import { count, listed } from '../base/text.js';
import { draftOf, writeDraft } from '../build/draft.js';
import { reduceKeys } from '../build/keys.js';
import { applyMorphs } from '../build/morphs.js';
import { quantizeKeys } from '../build/quantize.js';
import { recipeFault } from '../build/recipe-fault.js';
import type { Remarks, Step } from '../build/results.js';
import type { MorphSettings, Tier } from '../build/settings.js';
import { asBuilt, type Staged } from '../build/staged.js';
import { type Shift, sameVertices, surfaceShift } from '../build/surface-shift.js';
import { type MadeTier, makeTier, millimetres, overBudget, stepOf } from '../build/tier.js';
import type { Clip } from '../formats/clip.js';
import { type OpenFile, openBytes } from '../judge/open.js';
import type { Project } from '../judge/project.js';
import { costsOf } from '../measure/costs.js';
import type { Model } from '../motion/model.js';
import { sizeOf } from '../rig/size.js';
import { nameClips, type TakenEntry } from './build-names.js';
import { withoutMeshTracks, writeClipsOnly } from './clips-only.js';
import { writeExtras } from './edit-extras.js';

export interface MasterJob {
  character: Staged;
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

/** Returns the file of clips, and those clips as it holds them. */
async function makeClipFile(
  file: OpenFile,
  given: Clip[],
  tier: Tier,
  remarks: Remarks,
): Promise<{ made: MadeTier; clips: Clip[] }> {
  const { model, character, asset } = file;
  if (given.length === 0) throw recipeFault('clipsOut', 'there is no clip to write.', 'Add "clips", or remove it.');
  const bare = given.map((clip) => withoutMeshTracks(model.rig, clip));
  const lost = new Set(bare.flatMap((own) => own.lost));
  if (lost.size > 0) remarks.warnings.push(`a file of clips has no place for the tracks of ${listed([...lost])}`);

  let clips = bare.map(({ clip }) => clip);
  let glb = await writeClipsOnly(file, clips, { compact: true });
  const [start, steps]: [Model, Step[]] = [{ ...model, clips }, []];
  const shiftFrom = (before: Clip[]): Shift =>
    surfaceShift({ ...model, clips: before }, { ...model, clips }, sameVertices(model));
  const apply = async (step: Step['step'], edited: Clip[]): Promise<void> => {
    const [before, bytes] = [clips, glb.length];
    clips = edited;
    glb = await writeClipsOnly(file, clips, { compact: true, meshopt: step === 'meshopt' });
    steps.push(stepOf(step, bytes - glb.length, shiftFrom(before)));
  };
  const tolerance = (tier.tolerance ?? 0) / 1000;
  if (tolerance > 0) await apply('keys', reduceKeys(character, clips, tolerance, tier.meshopt));
  if (tier.meshopt)
    await apply(
      'meshopt',
      clips.map((clip) => quantizeKeys(model, clip, sizeOf(character).value, tolerance)),
    );
  const costs = { ...costsOf({ ...model, parts: [] }, asset.document, glb.length), textureSize: 0 };
  return {
    clips,
    made: { glb, steps, costs, movedMillimetres: steps.length > 0 ? millimetres(shiftFrom(start.clips).most) : 0 },
  };
}

/** Gives the assembled character its clips, and then its morph targets' fate. */
export async function makeMaster(
  project: Project,
  { character, entries, morphs, extras, clipsOut }: MasterJob,
): Promise<Master> {
  const { path } = character;
  const named = nameClips(entries);
  const draft = { ...draftOf((await open(project, character)).asset), clips: named.map(({ clip }) => clip) };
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
