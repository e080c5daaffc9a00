import { groupBy } from '../../../base/group.js';
import type { FBXDocument, FBXNode, FBXProperty } from '../../../formats/fbx/babylon/index.js';
import { isBinary } from '../../../formats/fbx/parse/binary.js';
import type { Places } from '../../../formats/fbx/parse/values.js';
import { child, numbersOf, textOf } from '../../../formats/fbx/records.js';
import { patchBinary } from '../binary.js';
import { objectType } from '../file.js';
import { block, field, int, type NewRecord, ObjectList, type Patch, properties } from '../records.js';
import { patchText } from '../text.js';

/** A connection: `child` lies under `parent`, or drives its `property`. */
export interface Link {
  record: FBXNode;
  child: bigint;
  parent: bigint;
  property: string;
}

/** The id that a value holds, with all of its digits. */
export function idIn({ value, raw }: Partial<FBXProperty> = {}): bigint | undefined {
  if (raw !== undefined) return BigInt(raw);
  return typeof value === 'number' && Number.isInteger(value) ? BigInt(value) : undefined;
}

/** Changes the objects and connections of an FBX 7 file. It answers of the file as it was stored, less what has gone. */
export class FbxEditor {
  /** The objects to be added. */
  readonly list: ObjectList;
  readonly objects = new Map<bigint, FBXNode>();
  readonly #patch: Patch;
  readonly #byChild: Map<bigint, Link[]>;
  readonly #byParent: Map<bigint, Link[]>;

  constructor(bytes: Uint8Array, file: FBXDocument, places: Places) {
    this.#patch = { bytes, file, places, replaced: new Map(), appended: new Map() };
    for (const record of this.section('Objects')?.children ?? []) {
      const id = idIn(record.properties[0]);
      if (id !== undefined) this.objects.set(id, record);
    }
    const links = (this.section('Connections')?.children ?? []).flatMap((record): Link[] => {
      // A connection from a property names that first.
      const [child, parent] = record.properties.flatMap((value) => idIn(value) ?? []);
      return parent === undefined ? [] : [{ record, child, parent, property: textOf(record, 3) }];
    });
    this.#byChild = groupBy(links, ({ child }) => child);
    this.#byParent = groupBy(links, ({ parent }) => parent);
    const documents = this.section('Documents')?.children.flatMap((own) => idIn(own.properties[0]) ?? []) ?? [];
    this.list = new ObjectList(
      new Set([...this.objects.keys(), ...this.#byChild.keys(), ...this.#byParent.keys(), ...documents]),
    );
  }

  section(name: string): FBXNode | undefined {
    return this.#patch.file.nodes.find((record) => record.name === name);
  }

  isGone(record?: FBXNode): boolean {
    return record !== undefined && this.#patch.replaced.get(record)?.length === 0;
  }

  /** The connections of objects to this one; with `type`, of objects of that type. */
  below(id: bigint, type?: string): Link[] {
    return this.#standing(this.#byParent.get(id), 'child', type);
  }

  above(id: bigint, type?: string): Link[] {
    return this.#standing(this.#byChild.get(id), 'parent', type);
  }

  #standing(links: Link[] = [], end: 'child' | 'parent', type?: string): Link[] {
    return links.filter((link) => !this.isGone(link.record) && (!type || this.objects.get(link[end])?.name === type));
  }

  /** With no others, the record goes. */
  replace(record: FBXNode, ...others: NewRecord[]): void {
    this.#patch.replaced.set(record, others);
  }

  append(record: FBXNode | FBXDocument, added: NewRecord[]): void {
    if (added.length > 0) this.#patch.appended.set(record, [...(this.#patch.appended.get(record) ?? []), ...added]);
  }

  /** Each takes the place of the record's field of that name, or is added. */
  setFields(record: FBXNode, fields: NewRecord[]): void {
    for (const own of fields) this.#set(record, own, child(record, own.name));
  }

  /** The same for the entries of its table of properties. */
  setProperties(record: FBXNode, entries: NewRecord[]): void {
    const table = child(record, 'Properties70');
    if (!table) this.append(record, [properties(...entries)]);
    else
      for (const own of entries)
        this.#set(
          table,
          own,
          table.children.findLast((old) => textOf(old) === own.values[0]),
        );
  }

  #set(parent: FBXNode, record: NewRecord, old?: FBXNode): void {
    if (old) this.replace(old, record);
    else this.append(parent, [record]);
  }

  /** Cuts a connection. An object that was there only for it goes too. */
  release({ record, child: id }: Link): void {
    this.replace(record);
    const type = this.objects.get(id)?.name;
    // A curve node hangs from what it drives as well, and is nothing without its layer.
    if (type !== 'Model' && this.above(id, type === 'AnimationCurveNode' ? 'AnimationLayer' : undefined).length === 0)
      this.remove(id);
  }

  /** Takes out an object, its connections, and the objects that only it held. */
  remove(id: bigint): void {
    const record = this.objects.get(id);
    if (!record || this.isGone(record)) return;
    this.replace(record);
    for (const link of this.above(id)) this.replace(link.record);
    for (const link of this.below(id)) {
      this.release(link);
      const isIdle = this.above(link.child).every(({ parent }) => this.objects.get(parent)?.name === 'AnimationLayer');
      if (isIdle && this.objects.get(link.child)?.name === 'AnimationCurveNode') this.remove(link.child);
    }
  }

  /** Brings the counts of the types that have gained or lost objects up to date. */
  #recount(definitions: FBXNode): void {
    const changes = new Map<string, number>();
    const change = (type: string, by: number): unknown => changes.set(type, (changes.get(type) ?? 0) + by);
    for (const { name } of this.list.objects) change(name, 1);
    for (const record of this.objects.values()) if (this.isGone(record)) change(record.name, -1);
    const shift = (record: FBXNode, by: number): void => {
      if (by !== 0)
        this.setFields(record, [field('Count', int(Math.max((numbersOf(record, 'Count')[0] || 0) + by, 0)))]);
    };
    for (const [type, by] of changes) {
      const record = definitions.children.find((own) => own.name === 'ObjectType' && textOf(own) === type);
      if (record) shift(record, by);
      else if (by > 0) this.append(definitions, [objectType(type, by)]);
    }
    shift(
      definitions,
      [...changes.values()].reduce((sum, by) => sum + by, 0),
    );
  }

  /** Adds records to a section, which is made if the file lacks it. */
  addToSection(name: string, records: NewRecord[]): void {
    const section = this.section(name);
    if (section) this.append(section, records);
    else if (records.length > 0) this.append(this.#patch.file, [block(name, records)]);
  }

  /** With no change, the very bytes that were read. */
  finish(): Uint8Array<ArrayBuffer> {
    const { bytes, replaced, appended } = this.#patch;
    this.addToSection('Objects', this.list.objects);
    this.addToSection('Connections', this.list.connections);
    const definitions = this.section('Definitions');
    if (definitions) this.#recount(definitions);
    if (replaced.size + appended.size === 0) return new Uint8Array(bytes);
    return isBinary(bytes) ? patchBinary(this.#patch) : patchText(this.#patch);
  }
}
