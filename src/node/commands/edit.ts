import { MotionQcError } from '../../core/base/errors.js';
import { vetOptions } from '../../core/base/options.js';
import { clipEditsSchema, EDIT_OPTIONS, type EditOptions } from '../../core/commands/edit/options.js';
import { planEdits } from '../../core/commands/edit/plan.js';
import type { EditResult } from '../../core/commands/edit/result.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { oneFile } from '../discover.js';
import { vetModelOutput } from '../output.js';
import { runAlone } from '../pool.js';
import { saveModel } from '../save-model.js';

/** Trims, loops, smooths, mirrors and retimes a file's clips, authors their root motion, and judges the new file. */
export async function edit(input: string, given: EditOptions): Promise<EditResult> {
  const options = vetOptions('edit', EDIT_OPTIONS, { ...given });
  const { out, extras } = options;
  if (!out)
    throw new MotionQcError(
      'USAGE',
      'edit was given no output.',
      'Name a .glb, .fbx or .bvh file in the "out" option.',
    );
  const edits = clipEditsSchema.strip().parse(options);
  planEdits(edits);
  const config = await configFor(options, [input]);
  const path = oneFile(input, config);
  await vetModelOutput(out, await filesRead(config, [path]));
  const { glb, resources, ...edited } = await runAlone('edit', { path, out, config, edits, extras }, options);
  const { exported } = await saveModel(out, { glb, path, resources }, config, options);
  return { verdict: edited.report.verdict, input: path, output: out, ...edited, exported };
}
