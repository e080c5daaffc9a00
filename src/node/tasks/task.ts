import type { Config } from '../../core/config/config.js';
import type { Project } from '../../core/gate/project.js';
import { nodePlatform } from '../platform.js';

type Operation<Job, Result> = (project: Project, job: Job) => Result;

/** The project of the run that this thread serves, kept so that the models which its settings name are read once. */
let current: { key: string; project: Promise<Project> } | undefined;

/** Makes a task of an operation: its config travels as data, and is opened here. */
export function inProject<Job, Result>(
  operation: Operation<Job, Promise<Result>>,
): (input: Job & { config: Config }) => Promise<Result> {
  return async (input) => {
    const { openProject } = await import('../../core/gate/project.js');
    const key = JSON.stringify(input.config);
    if (current?.key !== key) current = { key, project: openProject(nodePlatform, input.config) };
    return operation(await current.project, input);
  };
}
