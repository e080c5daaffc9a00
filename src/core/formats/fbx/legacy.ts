import { cleanFBXName, type FBXDocument, type FBXNode } from './babylon/index.js';
import { child, textOf } from './records.js';

// Two things that Babylon's interpreter loses from files before FBX 7, put right in the parsed records.

/** Objects are known only by name, so the later of two namesakes would replace the earlier. */
export function separateNamesakes(file: FBXDocument): void {
  const seen = new Set<string>();
  for (const [at, object] of file.nodes.find((node) => node.name === 'Objects')?.children.entries() ?? []) {
    const name = textOf(object);
    if (object.name !== 'Model' || !name) continue;
    if (seen.has(name)) object.properties[0] = { type: 'string', value: `${cleanFBXName(name)}\0\x01Model${at}` };
    seen.add(name);
  }
}

export function hasKeys(record: FBXNode): boolean {
  return record.name === 'Key' || record.children.some(hasKeys);
}

/** A channel with a default and no keys holds that default through the take. It gets one key, at `ticks`. */
export function keyDefaults(record: FBXNode, ticks: number): void {
  const held = child(record, 'Default')?.properties[0];
  if (record.name === 'Channel' && held && !child(record, 'Key')) {
    record.children = [
      { name: 'KeyCount', properties: [{ type: 'int32', value: 1 }], children: [] },
      {
        name: 'Key',
        properties: [{ type: 'int64', value: ticks }, held, { type: 'string', value: 'L' }],
        children: [],
      },
    ];
  } else for (const below of record.children) keyDefaults(below, ticks);
}
