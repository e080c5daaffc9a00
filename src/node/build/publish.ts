import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'pathe';
import { MotionQcError, messageOf } from '../../core/base/errors.js';
import { VERSION } from '../../core/base/version.generated.js';
import { recipeFault } from '../../core/build/recipe-fault.js';
import type { BuildReceipt } from '../../core/build/results.js';
import type { MadeTier } from '../../core/build/tier.js';
import { requireSameKind, writeOutput } from '../output.js';
import { nodePlatform } from '../platform.js';
import { receiptPath } from '../receipt.js';
import type { BuildRun, Made } from './make.js';
import { type Output, refuseInputs } from './outputs.js';

async function receiptOf(
  { plan, fingerprints }: BuildRun,
  { inputs, resources }: Made,
  output: Output,
  { glb, costs, steps, movedMillimetres }: MadeTier,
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
    output: { sha256: nodePlatform.sha256(glb), bytes: glb.length },
    inputs,
    costs,
    steps,
    movedMillimetres,
  };
}

/** Every file is written beside its place before any is moved in, so that a full disk leaves the last build whole. */
async function replaceTogether(files: [path: string, bytes: Uint8Array][]): Promise<void> {
  const drafts = files.map(([path]) => join(dirname(path), `.${basename(path)}.${randomUUID()}`));
  const clear = (): void => {
    for (const draft of drafts) if (nodePlatform.stat(draft)) rmSync(draft);
  };
  process.on('exit', clear);
  try {
    for (const [at, [, bytes]] of files.entries()) await writeOutput(drafts[at], bytes);
    for (const [at, [path]] of files.entries()) await rename(drafts[at], path);
  } catch (error) {
    const message = error instanceof MotionQcError ? error.message : `Could not replace an output: ${messageOf(error)}`;
    throw new MotionQcError('OUTPUT_FAILED', message, 'Check that its folder is writable and the disk is not full.');
  } finally {
    process.off('exit', clear);
    clear();
  }
}

/** Writes the outputs and receipts that differ from what is there. Returns the paths written. */
export async function publishBuild(run: BuildRun, all: Made): Promise<string[]> {
  const read = Object.entries(all.resources).flatMap(([path, used]) =>
    used.map(([name]) => resolve(dirname(path), name)),
  );
  await refuseInputs(all.outputs, read);

  const files: [string, Uint8Array][] = [];
  for (const { made, ...output } of all.outputs) {
    if (!made) continue;
    await requireSameKind(output.path, made.glb).catch(() => {
      throw recipeFault(output.key, `${output.tier.out} would be no VRM.`, 'Give a path that ends in .glb.');
    });
    const receipt = `${JSON.stringify(await receiptOf(run, all, output, made), null, 2)}\n`;
    // In this order, an interruption leaves an output that its receipt calls stale.
    for (const [path, bytes] of [
      [output.path, made.glb],
      [receiptPath(output.path), Buffer.from(receipt)],
    ] as const)
      if ((await run.fingerprints.files.hash(path)) !== nodePlatform.sha256(bytes)) files.push([path, bytes]);
  }
  await replaceTogether(files);
  return files.map(([path]) => path);
}
