import { vetOptions } from '../../core/base/options.js';
import { DEFAULT_PACK_OUT, PACK_OPTIONS, type PackOptions } from '../../core/commands/pack/options.js';
import type { PackResult } from '../../core/commands/pack/result.js';
import { configFor } from '../config-for.js';
import { filesRead } from '../dependencies.js';
import { discover, oneFile } from '../discover.js';
import { finishExtras } from '../extras.js';
import { vetModelOutput } from '../output.js';
import { runAlone } from '../pool.js';
import { saveModel } from '../save-model.js';

/** Puts clips that share a skeleton into one file, in the order given. */
export async function pack(inputs: string | readonly string[], given: PackOptions = {}): Promise<PackResult> {
  const options = vetOptions('pack', PACK_OPTIONS, given);
  const { out = DEFAULT_PACK_OUT, keep, additive = true } = options;
  const named = [inputs].flat();
  const config = await configFor(options, [options.onto ?? []].flat(), named);
  const sources = discover(named, config, { asListed: true });
  const onto = options.onto === undefined ? undefined : oneFile(options.onto, config);
  await vetModelOutput(out, await filesRead(config, [...sources, onto ?? sources[0]]));
  const { glb: bare, ...packed } = await runAlone('pack', { sources, onto, config, keep, additive }, options);
  const glb = await finishExtras(bare, out, config, options);
  const { size, exported } = await saveModel(out, { glb, path: onto ?? sources[0] }, config, options);
  return { verdict: packed.errors.length === 0 ? 'pass' : 'fail', output: out, bytes: size, exported, ...packed };
}
