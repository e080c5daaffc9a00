import { createHash } from 'node:crypto';
import type { FBXNode } from '../../src/core/formats/fbx/babylon/index.js';
import { parseRecords } from '../../src/core/formats/fbx/parse/index.js';

const spelt = ({ name, properties, children }: FBXNode): string =>
  `${name}(${properties.map(({ value, raw }) => raw ?? (ArrayBuffer.isView(value) ? Array.from(value).join() : value)).join('|')}){${children.map(spelt).join()}}`;

/** Every object and connection of an FBX, and each of its other sections, as a title and a hash of all that it holds. */
function recordsOf(bytes: Uint8Array): Map<string, string> {
  const { nodes } = parseRecords(bytes);
  const records = nodes.flatMap((section) =>
    ['Objects', 'Connections', 'Takes'].includes(section.name) ? section.children : section,
  );
  return new Map(records.map((record) => [createHash('sha256').update(spelt(record)).digest('hex'), record.name]));
}

/** The types of the records of `before` that `after` lacks or has changed, with their counts. */
export function changedRecords(before: Uint8Array, after: Uint8Array): Record<string, number> {
  const [kept, changed]: [Map<string, string>, Record<string, number>] = [recordsOf(after), {}];
  for (const [hash, type] of recordsOf(before)) if (!kept.has(hash)) changed[type] = (changed[type] ?? 0) + 1;
  return changed;
}

/** The types that an edit of takes has no business with. */
export const beyondTakes = (changed: Record<string, number>): string[] =>
  Object.keys(changed).filter((type) => !/^(Animation.*|C|Connect|Take|Current|Definitions|Documents)$/.test(type));
