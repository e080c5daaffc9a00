import type { Finding } from '../../core/gate/report.js';
import type { Marker } from '../../core/pictures/plan.js';
import type { ClipReview } from '../../core/pictures/review-data.js';
import { PosedModel } from '../posed-model.js';
import { type Blocks, readBlock } from './source.js';

/** Models that have been loaded, by the id of their block. They are kept, since the clips of a file are viewed in a row. */
export class Models {
  readonly #loading = new Map<string, Promise<PosedModel | undefined>>();

  /** Undefined if the page does not hold it. */
  load(blocks: Blocks, id: string | undefined): Promise<PosedModel | undefined> {
    if (!id) return Promise.resolve(undefined);
    const loading =
      this.#loading.get(id) ??
      readBlock(blocks, id).then(async (block) => block && PosedModel.load(await block.arrayBuffer()));
    this.#loading.set(id, loading);
    // One that an export displaced may come back with the next.
    const forget = (): boolean => this.#loading.get(id) === loading && this.#loading.delete(id);
    loading.then((posed) => posed ?? forget(), forget);
    return loading;
  }

  keepOnly(ids: (string | undefined)[]): void {
    for (const [id, loading] of this.#loading) {
      if (ids.includes(id)) continue;
      this.#loading.delete(id);
      loading.then((posed) => posed?.dispose()).catch(() => {});
    }
  }
}

/** A marker whose position is that of one frame. */
export type TimedMarker = Marker & { frame?: number };

/** Where a finding is on the model, if it has a place. */
export function markerOf(finding: Finding | undefined, { nodes }: ClipReview): TimedMarker | undefined {
  const node = nodes.find(([joint]) => joint === finding?.joint)?.[1] ?? -1;
  return finding && (node >= 0 || finding.position)
    ? { node, position: finding.position, severity: finding.severity, frame: finding.frame ?? 0 }
    : undefined;
}
