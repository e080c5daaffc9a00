import { writeAsset } from '../formats/write.js';
import { fileSubject, judgeFile, runFileRules } from '../judge/judge-file.js';
import { movedBy, openBytes, openFile } from '../judge/open.js';
import type { Project } from '../judge/project.js';
import { mergeLayers } from '../judge/settings.js';
import { chooseRepairs, type RepairChoice } from './choose-repairs.js';
import { fixClip } from './fix-clip.js';
import type { FixResult } from './results.js';

export interface FixJob extends RepairChoice {
  path: string;
}

export interface Fixed extends Pick<FixResult, 'clips' | 'report'> {
  glb: Uint8Array;
  /** Files that the input reads, which must not be overwritten either. */
  resources: string[];
}

/** Repairs what the gate finds in a file under the project's settings, and judges the result. */
export async function fixFile(project: Project, job: FixJob): Promise<Fixed> {
  const { rules } = project;
  const repairs = chooseRepairs(rules, job);
  const file = await openFile(project, job.path);
  const { asset, model } = file;
  const repairing = rules.filter(({ id }) => repairs.some((repair) => repair.rules[0] === id));
  const { findings } = await runFileRules(await fileSubject(project, file), repairing, mergeLayers(file.layers));
  const fixed = model.clips.map((source, at) => {
    const result: ReturnType<typeof fixClip> = { clip: source, outcomes: [] };
    for (const character of movedBy(file, file.character.model.clips[at])) {
      const { clip, outcomes } = fixClip({ ...file, character }, result.clip, rules, repairs, findings);
      result.clip = clip;
      result.outcomes.push(...outcomes);
    }
    return result;
  });
  const clips = fixed.map(({ clip }) => clip);
  const isUntouched =
    asset.format === 'glb' && asset.resources.used.size === 0 && clips.every((clip, at) => clip === model.clips[at]);
  const glb = (isUntouched && asset.bytes) || (await writeAsset(asset, { ...model, clips }));
  return {
    glb,
    // Judged from the bytes that will be written.
    report: await judgeFile(project, await openBytes(project, glb, job.path)),
    clips: fixed.map(({ clip, outcomes }) => ({ name: clip.name, outcomes })),
    resources: [...asset.resources.used.keys()],
  };
}
