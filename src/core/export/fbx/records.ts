import type { FBXDocument, FBXNode } from '../../formats/fbx/babylon/index.js';
import type { Place, Places } from '../../formats/fbx/parse/values.js';

/** A number is a double, a bigint a 64-bit integer, and a Uint8Array raw bytes. */
export type Value =
  | string
  | number
  | bigint
  | { int: number }
  | { letter: string }
  | { objectClass: string; name: string }
  | Uint8Array
  | Int32Array
  | BigInt64Array
  | Float32Array
  | Float64Array;

/** A record to be written. With `children`, even none, it has a block. */
export interface NewRecord {
  name: string;
  values: Value[];
  children?: Entry[];
}

/** A new record, or one of the file that is being rewritten, which is copied as it was stored. */
export type Entry = NewRecord | FBXNode;

/** Changes to a file's records. All the others keep their bytes. */
export interface Patch {
  bytes: Uint8Array;
  file: FBXDocument;
  places: Places;
  replaced: Map<FBXNode, NewRecord[]>;
  /** By the record that gains them; the file itself for new sections. */
  appended: Map<FBXNode | FBXDocument, NewRecord[]>;
}

export const placeOf = ({ places }: Patch, record: FBXNode): Place => places.get(record) as Place;

export const isNew = (entry: Entry): entry is NewRecord => 'values' in entry;

export const int = (value: number): Value => ({ int: value });

export const field = (name: string, ...values: Value[]): NewRecord => ({ name, values });

export const block = (name: string, children: Entry[], ...values: Value[]): NewRecord => ({ name, values, children });

/** By type: the label and the flags that Autodesk's SDK gives a property. "A" means that it can be animated. */
const PROPERTY_TYPES: Record<string, [label: string, flags: string] | undefined> = {
  int: ['Integer', ''],
  enum: ['', ''],
  bool: ['', ''],
  double: ['Number', ''],
  Vector3D: ['Vector', ''],
  KTime: ['Time', ''],
  KString: ['', ''],
};

export function property(name: string, type: string, ...values: Value[]): NewRecord {
  return field('P', name, type, ...(PROPERTY_TYPES[type] ?? ['', 'A']), ...values);
}

export const properties = (...entries: Entry[]): NewRecord => block('Properties70', entries);

/** The classes that differ from the names of their records. */
const CLASSES: Record<string, string | undefined> = {
  AnimationStack: 'AnimStack',
  AnimationLayer: 'AnimLayer',
  AnimationCurveNode: 'AnimCurveNode',
  AnimationCurve: 'AnimCurve',
  Cluster: 'SubDeformer',
  BlendShapeChannel: 'SubDeformer',
};

export function objectRecord(type: string, id: bigint, name: string, kind: string, children: Entry[]): NewRecord {
  return block(type, children, id, { objectClass: CLASSES[type] ?? CLASSES[kind] ?? type, name }, kind);
}

/** A null character would end a name, and a line break an ASCII record. */
export const plainName = (name: string): string => name.replace(/\p{Cc}/gu, '_');

/** The id of the scene's root. */
export const ROOT = 0n;

/** New objects, and the connections that join them. */
export class ObjectList {
  readonly objects: NewRecord[] = [];
  readonly connections: NewRecord[] = [];
  readonly #taken: Set<bigint>;
  #last = 1_000_000n;

  constructor(taken = new Set<bigint>()) {
    this.#taken = taken;
  }

  add(type: string, name: string, kind: string, children: Entry[]): bigint {
    do this.#last++;
    while (this.#taken.has(this.#last));
    this.objects.push(objectRecord(type, this.#last, name, kind, children));
    return this.#last;
  }

  /** Puts `child` under `parent`, or makes it drive one of its properties. */
  connect(child: bigint, parent: bigint, driven?: string): void {
    this.connections.push(
      driven === undefined ? field('C', 'OO', child, parent) : field('C', 'OP', child, parent, driven),
    );
  }

  /** Adds an object under another. */
  addTo(parent: bigint, ...object: Parameters<ObjectList['add']>): bigint {
    const id = this.add(...object);
    this.connect(id, parent);
    return id;
  }
}
