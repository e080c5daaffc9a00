import { inProject } from './task.js';

export const buildTasks = {
  assemble: async () => inProject((await import('../../core/operations/build-assemble.js')).assemble),
  takeClips: async () => inProject((await import('../../core/operations/build-clips.js')).takeClips),
  makeMaster: async () => inProject((await import('../../core/operations/build.js')).makeMaster),
  buildTier: async () => inProject((await import('../../core/operations/build.js')).buildTier),
  gateOutputs: async () => inProject((await import('../../core/operations/build-gate.js')).gateOutputs),
  surveyFile: async () => inProject((await import('../../core/operations/draft-recipe.js')).surveyFile),
};
