import { dirname, resolve } from 'pathe';
import { VERSION } from '../../core/base/version.generated.js';
import { recipeFault } from '../../core/build/recipe-fault.js';
import type { BuildReceipt } from '../../core/build/results.js';
import type { MadeTier } from '../../core/build/tier.js';
import { requireSameKind } from '../output.js';
import { nodePlatform } from '../platform.js';
import { type Receipted, writeReceipted } from '../write-receipted.js';
import type { BuildRun, Made } from './make.js';
import { type Output, refuseInputs } from './outputs.js';

async function receiptOf(
  { plan, fingerprints }: BuildRun,
  { inputs, resources }: Made,
  output: Output,
  { costs, steps, movedMillimetres }: MadeTier,
  bytes: Uint8Array,
): Promise<BuildReceipt> {
  const sources = plan.inputs.map(async ({ path, shown }) => ({
    path: shown,
    sha256: (await fingerprints.files.hash(path)) ?? '',
    resources: resources[path] ?? [],
  }));
  return {
    version: 1,
    kind: 'build',
    tool: { name: 'motionqc', version: VERSION },
    sources: await Promise.all(sources),
    settings: await fingerprints.settingsOf(output),
    output: { sha256: nodePlatform.sha256(bytes), bytes: bytes.length },
    inputs,
    costs,
    steps,
    movedMillimetres,
  };
}

/** Writes the outputs and receipts that differ from what is there. Returns the paths written. */
export async function publishBuild(run: BuildRun, all: Made): Promise<string[]> {
  const read = Object.entries(all.resources).flatMap(([path, used]) =>
    used.map(([name]) => resolve(dirname(path), name)),
  );
  await refuseInputs(all.outputs, read);

  const files: Receipted[] = [];
  for (const { made, written, ...output } of all.outputs) {
    if (!made) continue;
    await requireSameKind(output.path, made.glb).catch(() => {
      throw recipeFault(output.key, `${output.tier.out} would be no VRM.`, 'Give a path that ends in .glb.');
    });
    const bytes = written?.bytes ?? made.glb;
    files.push({ path: output.path, bytes, receipt: await receiptOf(run, all, output, made, bytes) });
  }
  return writeReceipted(files, 'build', run.force);
}
