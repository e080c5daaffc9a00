import type { Declaration } from '../../core/commands/studio/declaration.js';
import type { RepairJob } from '../../core/commands/studio/repair-job.js';
import type { Report } from '../../core/gate/report.js';
import type { Change, Declarable, Export, RepairPreview, StudioState } from '../../reporters/studio-state.js';

/** The models, plots and pictures that a page can ask for, each by its id. */
export interface Blocks {
  has(id: string): boolean;
  /** Where a block's stored bytes can be fetched. */
  addressOf(id: string): string;
  /** In place of the browser's own, to say why a server does not answer. */
  fetch?(address: string): Promise<Response>;
  /** A sentence about each thing that was left out. */
  omitted: string[];
}

export interface Repairs {
  preview(job: RepairJob): Promise<RepairPreview>;
  /** Resolves to a sentence about where it went. */
  save(preview: RepairPreview): Promise<string>;
}

export interface Declaring extends Declarable {
  propose(declaration: Declaration): Promise<Change>;
  /** With `proposed`, the id of the change that was shown, it writes no other. */
  declare(declaration: Declaration, proposed?: string): Promise<unknown>;
}

/** All that the app shows. It is embedded in the page, or comes from the studio's server or from a worker. */
export interface Source extends Blocks {
  report: Report;
  exports: Export[];
  place?: StudioState['place'];
  /** The name of the config that the report was judged by, where the page knows it. */
  config?: string;
  /** Only a live page can make them. */
  repairs?: Repairs;
  /** Only the studio can write the config and the baseline. */
  declaring?: Declaring;
}

const textOf = (id: string): string => document.getElementById(id)?.textContent ?? '';

export function embeddedJson<Value>(id: string): Value {
  return JSON.parse(textOf(id) || 'null');
}

export function embeddedBlocks(): Blocks {
  return {
    has: (id) => document.getElementById(id) !== null,
    addressOf: (id) => `data:${/^(sheet|thumbnail)/.test(id) ? 'image/jpeg' : 'application/gzip'};base64,${textOf(id)}`,
    omitted: embeddedJson('omitted') ?? [],
  };
}

/** A block's content, unzipped. */
export async function readBlock(blocks: Blocks, id: string | undefined): Promise<Response | undefined> {
  if (!id || !blocks.has(id)) return undefined;
  const { status, body } = await (blocks.fetch ?? fetch)(blocks.addressOf(id));
  return status === 200 ? new Response(body?.pipeThrough(new DecompressionStream('gzip'))) : undefined;
}

export async function readJson<Value>(blocks: Blocks, id: string): Promise<Value | undefined> {
  return (await readBlock(blocks, id))?.json();
}
