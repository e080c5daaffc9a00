import { byteSize, count, listed } from '../base/text.js';
import { loadConfig } from '../gate/config.js';
import { discover } from '../gate/discover.js';
import type { ConfigOptions, PoolOptions } from '../gate/options.js';
import { runAlone } from '../gate/pool.js';
import { paint, plain } from '../report/terminal.js';
import { oneFile, vetModelOutput, writeModel } from './common.js';
import type { PackJob } from './pack-files.js';

export interface PackOptions extends ConfigOptions, PoolOptions, Pick<PackJob, 'onto' | 'keep' | 'additive'> {
  out: string;
}

export async function pack(inputs: string[], options: PackOptions): Promise<{ text: string; passed: boolean }> {
  const { out, keep, additive } = options;
  const config = await loadConfig(options);
  // In the order given, which is the order of the clips.
  const sources = [...new Set((await Promise.all(inputs.map((input) => discover([input])))).flat())];
  const onto = options.onto === undefined ? undefined : await oneFile(options.onto);
  await vetModelOutput(out, [...sources, onto ?? sources[0]]);
  const result = await runAlone('pack', { sources, onto, config, keep, additive }, options);
  await writeModel(out, result.glb, onto ?? sources[0]);
  const lines = result.sources.flatMap(({ path, clips, notes, warnings }) => [
    `${paint.underline(plain(path))}  ${plain(listed(clips, 8))}`,
    ...notes.map((note) => `  note     ${plain(note)}`),
    ...warnings.map((warning) => `  ${paint.yellow('warning')}  ${plain(warning)}`),
  ]);
  const total = result.sources.flatMap(({ clips }) => clips).length;
  return {
    passed: result.errors.length === 0,
    text: [
      ...lines,
      ...result.errors.map((error) => `${paint.red('error')}  ${plain(error)}`),
      `Wrote ${count(total, 'clip')} to ${plain(out)} (${byteSize(result.glb.length)}).`,
    ].join('\n'),
  };
}
