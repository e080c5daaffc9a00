import type { Config } from '../../core/config/config.js';
import type { Project } from '../../core/gate/project.js';
import { type Past, platformAt } from '../past-platform.js';
import { nodePlatform } from '../platform.js';

type Operation<Job, Result> = (project: Project, job: Job) => Result;

/** The project of the run that this thread serves, kept so that the models which settings name are read once. */
let current: { key: string; project: Promise<Project>; run?: string } | undefined;

/** The same of the base that the run is against. */
let earlier: { id: string; references: Project['references'] } | undefined;

/** A project with its files as they were. */
export function projectAt(project: Project, past: Past): Project {
  if (earlier?.id !== past.id) earlier = { id: past.id, references: new Map() };
  return { ...project, platform: platformAt(past), references: earlier.references };
}

/** Makes a task of an operation: its config travels as data, and is opened here. `run` tells a thread that outlives a run
 * that the models which it holds may have changed. With `past`, it works on the files as they were. */
export function inProject<Job, Result>(
  operation: Operation<Job, Promise<Result>>,
): (input: Job & { config: Config; run?: string; past?: Past }) => Promise<Result> {
  return async (input) => {
    const { openProject } = await import('../../core/gate/project.js');
    const { config, run = current?.run } = input;
    const key = JSON.stringify([config.plugins, config.root]);
    if (current?.key !== key || current.run !== run) current = { key, run, project: openProject(nodePlatform, config) };
    const project = { ...(await current.project), config };
    return operation(input.past ? projectAt(project, input.past) : project, input);
  };
}
