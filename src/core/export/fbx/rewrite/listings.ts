import { groupBy } from '../../../base/group.js';
import type { FBXNode } from '../../../formats/fbx/babylon/index.js';
import { child, textOf } from '../../../formats/fbx/records.js';
import { block, field, type NewRecord, property } from '../records.js';
import { type Clock, spanFields, takeFileName } from '../takes.js';
import type { FbxEditor } from './editor.js';

/** The section Takes. It lists the stacks of FBX 7, and holds the keys of FBX 6. */
export class Listings {
  /** For each take, in the file's order. */
  readonly records: (FBXNode | undefined)[];
  readonly #editor: FbxEditor;
  readonly #added: NewRecord[] = [];

  constructor(editor: FbxEditor, names: string[]) {
    const records = editor.section('Takes')?.children.filter(({ name }) => name === 'Take') ?? [];
    const byName = groupBy(records, (own) => textOf(own));
    this.#editor = editor;
    this.records = names.map((name) => byName.get(name)?.shift());
  }

  add(record: NewRecord): void {
    this.#added.push(record);
  }

  setSpan(take: number, length: number, clock: Clock): void {
    const record = this.records[take];
    if (record) this.#editor.setFields(record, spanFields(length, clock));
  }

  rename(take: number, name: string): void {
    const record = this.records[take];
    if (!record) return;
    this.#editor.replace(record, block('Take', record.children, name));
    const file = child(record, 'FileName');
    if (file) this.#editor.replace(file, takeFileName(name));
  }

  remove(take: number): void {
    const record = this.records[take];
    if (record) this.#editor.replace(record);
  }

  /** The take that is shown on opening must be one that is there. */
  finish(gone: Set<string>, first = ''): void {
    const [editor, added] = [this.#editor, this.#added];
    const section = editor.section('Takes');
    const current = child(section, 'Current');
    if (current && gone.has(textOf(current))) editor.replace(current, field('Current', first));
    editor.addToSection('Takes', section || added.length === 0 ? added : [field('Current', first), ...added]);
    for (const document of editor.section('Documents')?.children ?? []) {
      const active = child(document, 'Properties70')?.children.find((own) => textOf(own) === 'ActiveAnimStackName');
      if (active && gone.has(textOf(active, 4))) editor.replace(active, property(textOf(active), 'KString', first));
    }
  }
}
