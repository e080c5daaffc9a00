import { account, ledgerOf } from '../../account/account.js';
import type { Layer } from '../../config/config.js';
import { layersFor, mergeLayers } from '../../config/settings.js';
import { anchorEvents } from '../../edit/events.js';
import type { EngineProject } from '../../engines/engine-project.js';
import type { Clip } from '../../formats/clip.js';
import { writeAsset } from '../../formats/write.js';
import { fileSubject, judgeFile, runFileRules } from '../../gate/judge-file.js';
import { judgeSetsWith } from '../../gate/judge-states.js';
import { movedBy, type OpenFile, openBytes, openClip, openFile } from '../../gate/open.js';
import type { Project } from '../../gate/project.js';
import type { Finding, SetReport } from '../../gate/report.js';
import type { SampledClip } from '../../measure/sampled-clip.js';
import { Character } from '../../rig/character.js';
import { clipContext, clipEditor } from '../../rules/api/expose.js';
import type { FileSubject } from '../../rules/api/file-subject.js';
import { type ChosenRepair, chooseRepairs, type RepairChoice } from './choose-repairs.js';
import { fixClip } from './fix-clip.js';
import { fixMeshes } from './fix-meshes.js';
import type { FixResult, RepairOutcome } from './result.js';

export interface FixJob extends RepairChoice {
  path: string;
  /** The result is to be an FBX. If the input is one too, its meshes stay as they are. */
  isForFbx?: boolean;
  /** An engine's project, by whose import settings and sets the file is judged too. */
  engine?: Pick<EngineProject, 'layers' | 'sets'>;
}

export interface Fixed extends Pick<FixResult, 'clips' | 'meshes' | 'report' | 'leftOut'> {
  glb: Uint8Array;
  /** The state sets that take in the file, judged with the result in its place. */
  sets: SetReport[];
  /** Files that the input reads, which must not be overwritten either. */
  resources: string[];
}

const under = (project: Project, layers: Layer[]): Project => ({
  ...project,
  config: { ...project.config, layers: [...layers, ...project.config.layers] },
});

/** The engine will cut and scale the result as it did the input, so only its settings for whole takes guide a repair. */
function settingsToRepairBy({ config }: Project, { path, engine }: FixJob): Layer[] {
  const layers = layersFor({ ...config, layers: engine?.layers ?? [] }, path);
  return layers.some(({ ranges }) => ranges) ? [] : layers.filter(({ scale }) => !scale);
}

/** Repairs what the gate finds in a file under the project's settings, and judges the result. */
export async function fixFile(own: Project, job: FixJob): Promise<Fixed> {
  const { engine } = job;
  const project = engine ? under(own, settingsToRepairBy(own, job)) : own;
  const judging = engine ? under(own, engine.layers) : own;
  const { rules } = project;
  const repairs = chooseRepairs(rules, job);
  const file = await openFile(project, job.path);
  const { asset, model } = file;
  const repairing = rules.filter(({ id }) => repairs.some((repair) => repair.rules[0] === id));
  const judge = async (own: FileSubject): Promise<Finding[]> =>
    (await runFileRules(own, repairing, mergeLayers(file.layers))).findings;
  const subject = await fileSubject(project, file);
  const findings = await judge(subject);
  const { edits, outcomes: meshes } = await fixMeshes(
    subject,
    job.isForFbx && asset.format === 'fbx' ? [] : repairs,
    findings,
    async (tried) =>
      judge(
        await fileSubject(
          project,
          await openBytes(project, await writeAsset(asset, model, { meshes: tried }), job.path),
        ),
      ),
  );
  const repairsSets = repairing.some(({ scope }) => scope === 'states');
  const sets = repairsSets
    ? await judgeSetsWith(judging, [engine ? await openFile(judging, job.path) : file], engine?.sets)
    : [];
  const inSets = sets.flatMap((set) => set.findings.filter(({ fixable }) => fixable));
  const fixed = model.clips.map((source, at) => {
    // A repair may move the clip's start, and its events must go along.
    const opened = openClip(file, file.character.model.clips[at]);
    const anchored = anchorEvents(source, opened.clip, opened.settings.events);
    const result: ReturnType<typeof fixClip> = { clip: anchored, outcomes: [] };
    for (const character of movedBy(file, file.character.model.clips[at])) {
      const { clip, outcomes } = fixClip({ ...file, character }, result.clip, rules, repairs, findings);
      result.clip = clip;
      result.outcomes.push(...outcomes);
    }
    for (const repair of repairs) {
      // A clip that two blends disagree about is set right for the first.
      const finding = inSets.find(
        (own) => own.rule === repair.rules[0] && own.file === asset.path && own.clip === source.name,
      );
      if (!finding) continue;
      const { clip, outcomes } = fixForSet(file, result.clip, repair, finding);
      result.clip = clip;
      result.outcomes.push(...outcomes);
    }
    return result.clip === anchored ? { ...result, clip: source } : result;
  });
  const clips = fixed.map(({ clip }) => clip);
  const isUntouched =
    !file.isCut &&
    edits.length === 0 &&
    asset.format === 'glb' &&
    asset.resources.used.size === 0 &&
    clips.every((clip, at) => clip === model.clips[at]);
  const glb = (isUntouched && asset.bytes) || (await writeAsset(asset, { ...model, clips }, { meshes: edits }));
  // Judged from the bytes that will be written.
  const written = await openBytes(judging, glb, job.path);
  return {
    glb,
    leftOut: account([ledgerOf(file)], glb).flat(),
    report: await judgeFile(judging, written),
    sets: await judgeSetsWith(judging, [written], engine?.sets),
    clips: fixed.map(({ clip, outcomes }) => ({ name: clip.name, outcomes })),
    meshes,
    resources: [...asset.resources.used.keys()],
  };
}

/** Applies the repair of a state set's finding. None of those changes a pose, so the clip is not judged again. */
function fixForSet(
  { model, asset, layers, character }: OpenFile,
  source: Clip,
  repair: ChosenRepair,
  finding: Finding,
): { clip: Clip; outcomes: RepairOutcome[] } {
  const own = { layers, character: new Character(model, asset.path, { rigMap: character.facts.rigMap }) };
  const sample = (keys: Clip): SampledClip => openClip(own, keys).clip;
  const tools = { finding, shown: sample(source), edit: clipEditor(model, source), sample };
  const clip = repair.apply?.(Object.assign(clipContext(sample(source), {}), tools))?.keys;
  return clip
    ? { clip, outcomes: [{ repair: repair.name, before: finding, moved: 0, sideEffects: [] }] }
    : { clip: source, outcomes: [] };
}
