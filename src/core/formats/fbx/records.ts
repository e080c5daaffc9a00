import { cleanFBXName, type FBXNode, getNodeArray, getPropertyEntries } from './babylon/index.js';

// Small readers for raw FBX records, where Babylon's interpreter does not give what conversion needs.

export function child(record: FBXNode | undefined, name: string): FBXNode | undefined {
  return record?.children.find((candidate) => candidate.name === name);
}

export function textOf(record: FBXNode | undefined, index = 0): string {
  const value = record?.properties[index]?.value;
  return typeof value === 'string' ? value : '';
}

/** The name of an object in the connection graph. */
export function nameOf(object: FBXNode): string {
  return cleanFBXName(textOf(object, 1));
}

/** The subtype of an object in the connection graph: Mesh, LimbNode, Skin, ... */
export function kindOf(object: FBXNode): string {
  return textOf(object, 2);
}

export function numbersOf(record: FBXNode | undefined, name: string): ArrayLike<number> {
  return getNodeArray(child(record, name)) ?? [];
}

/** The numeric entries of a record's property table. */
export function numericProperties(record: FBXNode | undefined): Map<string, number> {
  const entries = getPropertyEntries(record).filter(({ values }) => typeof values[0] === 'number');
  return new Map(entries.map(({ name, values }) => [name, Number(values[0])]));
}
