import { dirname, join, parse } from 'node:path';
import { vetOptions } from '../../core/base/options.js';
import { FIX_OPTIONS, type FixOptions } from '../../core/commands/fix/options.js';
import type { FixResult } from '../../core/commands/fix/result.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { oneFile } from '../discover.js';
import { modelEnding, vetModelOutput } from '../output.js';
import { repairModel } from '../repair-model.js';
import { saveModel } from '../save-model.js';

/** Repairs what the gate finds and can safely mend, writes a new file, and judges it. */
export async function fix(input: string, given: FixOptions = {}): Promise<FixResult> {
  const options = vetOptions('fix', FIX_OPTIONS, given);
  const config = await configFor(options, [input]);
  const path = oneFile(input, config);
  const { out = join(dirname(path), `${parse(path).name}.fixed${modelEnding(path)}`), dryRun } = options;
  await vetModelOutput(out, await filesRead(config, [path]));
  const { glb, sets, resources, ...fixed } = await repairModel(path, out, config, options);
  const saved = dryRun ? undefined : await saveModel(out, { glb, path, resources }, config, options);
  const verdict = sets.some((set) => set.verdict === 'fail') ? 'fail' : fixed.report.verdict;
  return {
    verdict,
    input: path,
    output: saved && out,
    exported: saved?.exported,
    ...fixed,
    ...(sets.length > 0 && { sets }),
  };
}
