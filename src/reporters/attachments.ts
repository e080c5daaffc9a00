import { byteSize, count } from '../core/base/text.js';

/** What the HTML report shows beside the findings. */
export interface Block {
  /** Starts with its kind: model, sheet, review or thumbnail. */
  id: string;
  /** Base64. Models and reviews are gzipped first. */
  data: string;
  /** Whether a failing clip uses it. */
  failing: boolean;
}

/** What a report's page embeds, and a sentence about each thing that it lacks. */
export interface PageData {
  blocks: Block[];
  omitted: string[];
}

/** Browsers open a page of this size in a second or two. */
const DEFAULT_HTML_MEGABYTES = 64;

const KINDS = [
  ['thumbnail', 'thumbnail'],
  ['review', 'set of plots', 'sets of plots'],
  ['ghost', 'ghost'],
  ['model', 'model'],
  ['sheet', 'contact sheet'],
] as const;

const kindOf = ({ id }: Pick<Block, 'id'>): number => KINDS.findIndex(([kind]) => id.startsWith(kind));

/** Thumbnails first, then all that failing clips use, then the rest; the smaller first within each. */
function byWorth(a: Block, b: Block): number {
  const tier = (block: Block): number => (kindOf(block) === 0 ? 0 : kindOf(block) + (block.failing ? 0 : KINDS.length));
  return tier(a) - tier(b) || a.data.length - b.data.length || (a.id < b.id ? -1 : 1);
}

/** Collects blocks under a size cap, dropping the least useful as it goes, so that memory is bounded too. */
export class Attachments {
  readonly #cap: number;
  readonly #blocks = new Map<string, Block>();
  readonly #dropped = new Set<string>();
  #size = 0;

  constructor(megabytes = DEFAULT_HTML_MEGABYTES) {
    this.#cap = megabytes * 1e6;
  }

  add(block: Block): void {
    const known = this.#blocks.get(block.id);
    if (known) {
      known.failing ||= block.failing;
      return;
    }
    this.#blocks.set(block.id, block);
    this.#dropped.delete(block.id);
    this.#size += block.data.length;
    if (this.#size > 1.25 * this.#cap) this.#trim();
  }

  /** The blocks that fit, and a sentence about any that did not. */
  finish(): PageData {
    this.#trim();
    const losses = KINDS.map(([, noun, plural], kind) => ({
      noun,
      plural,
      number: [...this.#dropped].filter((id) => kindOf({ id }) === kind).length,
    }));
    const lost = losses
      .filter(({ number }) => number > 0)
      .map(({ number, noun, plural }) => count(number, noun, plural));
    const omitted =
      lost.length > 0
        ? [
            `Left out to keep this page under ${byteSize(this.#cap)}: ${lost.join(', ')}. Failing clips come first; --max-html-size raises the cap.`,
          ]
        : [];
    return { blocks: [...this.#blocks.values()].sort((a, b) => (a.id < b.id ? -1 : 1)), omitted };
  }

  #trim(): void {
    this.#size = 0;
    for (const block of [...this.#blocks.values()].sort(byWorth)) {
      if (this.#size + block.data.length <= this.#cap) this.#size += block.data.length;
      else if (this.#blocks.delete(block.id)) this.#dropped.add(block.id);
    }
  }
}
