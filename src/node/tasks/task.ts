import type { Config } from '../../core/config/config.js';
import type { Project } from '../../core/gate/project.js';
import { nodePlatform } from '../platform.js';

type Operation<Job, Result> = (project: Project, job: Job) => Result;

/** The project of the run that this thread serves, kept so that the models which settings name are read once. */
let current: { key: string; project: Promise<Project>; run?: string } | undefined;

/** Makes a task of an operation: its config travels as data, and is opened here. `run` tells a thread that outlives a run
 * that the models which it holds may have changed. */
export function inProject<Job, Result>(
  operation: Operation<Job, Promise<Result>>,
): (input: Job & { config: Config; run?: string }) => Promise<Result> {
  return async (input) => {
    const { openProject } = await import('../../core/gate/project.js');
    const { config, run = current?.run } = input;
    const key = JSON.stringify([config.plugins, config.root]);
    if (current?.key !== key || current.run !== run) current = { key, run, project: openProject(nodePlatform, config) };
    return operation({ ...(await current.project), config }, input);
  };
}
