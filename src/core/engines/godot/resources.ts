import { basename, dirname, join } from 'pathe';
import { PROJECT_LIMITS, type ProjectFiles } from '../project-files.js';
import type { ImportedModel } from './imports.js';
import { Call, parseSections, type Section, textIn, type Value } from './text-format.js';

export const TEXT_RESOURCE = /\.(tscn|escn|tres)$/i;

/** A scene or resource file, with its sections by their ids and its nodes by their paths from its root, ".". */
export interface ResourceFile {
  main?: Section;
  internal: Map<string, Section>;
  external: Map<string, Section>;
  nodes: Map<string, Section>;
}

/** What a reference leads to: a resource in text, a model, or a file that cannot be read. */
export type Target = { section: Section } | { model: ImportedModel } | { path: string; reason: string };

export const typeOf = ({ attributes }: Section): string => textIn(attributes.get('type')) ?? '';

/** Follows references between the files of the Godot projects under one folder. */
export class Resources {
  readonly files: ProjectFiles;
  readonly models = new Map<string, ImportedModel>();
  /** Files by their "uid://" names, which outlive a move. */
  readonly #uids = new Map<string, string>();
  readonly #roots = new Map<string, string>();
  readonly #opened = new Map<string, ResourceFile | string>();

  constructor(files: ProjectFiles) {
    this.files = files;
  }

  /** The folder that "res://" stands for: the nearest with a project.godot, else the one that was given. */
  rootOf(file: string): string {
    const folder = dirname(file);
    if (folder === file) return this.files.folder;
    const root =
      this.#roots.get(folder) ??
      (this.files.platform.stat(join(folder, 'project.godot')) ? folder : this.rootOf(folder));
    this.#roots.set(folder, root);
    return root;
  }

  register(file: string, uid?: string): void {
    if (uid) this.#uids.set(`${this.rootOf(file)} ${uid}`, file);
  }

  /** The absolute path that a file means by a path of its own, whether or not anything is there. */
  locate(from: string, path: string): string {
    const root = this.rootOf(from);
    if (path.startsWith('uid://')) return this.#uids.get(`${root} ${path}`) ?? path;
    return path.startsWith('res://') ? join(root, path.slice('res://'.length)) : join(dirname(from), path);
  }

  /** A text file's content, or why it is not known. */
  open(file: string): ResourceFile | string {
    const opened = this.#opened.get(file) ?? this.#parse(file);
    this.#opened.set(file, opened);
    return opened;
  }

  #parse(file: string): ResourceFile | string {
    const text = this.files.text(file);
    if (text === undefined) return `${basename(file)} is a Git LFS pointer`;
    if (text === '') return `${basename(file)} is empty`;
    if (/^\s*\[gd_[^\n]* format=[12]\b/.test(text)) return `${basename(file)} is in the format of Godot 3`;
    const [header, ...sections] = parseSections(this.files, file, text);
    if (!header?.tag.startsWith('gd_'))
      throw this.files.invalid({ file, line: header?.line ?? 1 }, '[gd_scene] or [gd_resource] was expected');
    const opened: ResourceFile = { internal: new Map(), external: new Map(), nodes: new Map() };
    for (const section of sections) {
      const { tag, attributes } = section;
      const [parent, name] = [textIn(attributes.get('parent')), textIn(attributes.get('name'))];
      if (tag === 'sub_resource') opened.internal.set(String(attributes.get('id')), section);
      if (tag === 'ext_resource') opened.external.set(String(attributes.get('id')), section);
      if (tag === 'node') opened.nodes.set(parent === undefined ? '.' : join(parent, name ?? ''), section);
      if (tag === 'resource') opened.main = { ...section, attributes: header.attributes };
    }
    if (header.tag === 'gd_resource') opened.main ??= header;
    else if (opened.nodes.size === 0)
      throw this.files.invalid(sections.at(-1) ?? header, 'the scene ends after this section, and has no node');
    return opened;
  }

  /** The file that an ExtResource names. */
  pathOf(holder: Section, value?: Value): string | undefined {
    if (!(value instanceof Call) || value.name !== 'ExtResource') return undefined;
    const { attributes } = this.#declared(holder, value, 'external');
    const [byPath, byUid] = ['path', 'uid'].map((key) => this.locate(holder.file, textIn(attributes.get(key)) ?? ''));
    return this.files.find(byPath) ?? this.files.find(byUid) ?? byPath;
  }

  #declared(holder: Section, { name, values }: Call, among: 'internal' | 'external'): Section {
    const section = (this.open(holder.file) as ResourceFile)[among].get(String(values[0]));
    if (!section) throw this.files.invalid(holder, `this section uses ${name}("${values[0]}"), which the file lacks`);
    return section;
  }

  follow(holder: Section, value?: Value): Target | undefined {
    if (value instanceof Call && value.name === 'SubResource')
      return { section: this.#declared(holder, value, 'internal') };
    const path = this.pathOf(holder, value);
    if (!path) return undefined;
    const model = this.models.get(path);
    if (model) return { model };
    const opened = this.#load(path);
    if (typeof opened === 'string') return { path, reason: opened };
    return opened.main ? { section: opened.main } : { path, reason: `${basename(path)} is a scene` };
  }

  #load(path: string): ResourceFile | string {
    if (!this.files.find(path)) return `${basename(path)} is not in the project`;
    return TEXT_RESOURCE.test(path) ? this.open(path) : `${basename(path)} is in Godot’s binary format`;
  }

  /**
   * What makes up the node at a path: the sections that set its properties, the last word first, and then the model or
   * the unreadable scene that it comes from, if it does.
   */
  nodeAt(file: string, path: string, depth = 0): Target[] {
    if (depth > PROJECT_LIMITS.nesting) throw this.files.pastLimit({ file }, 'nesting', 'scenes within each other');
    const model = this.models.get(file);
    if (model) return [{ model }];
    const scene = this.#load(file);
    if (typeof scene === 'string') return [{ path: file, reason: scene }];
    const own = scene.nodes.get(path);
    const found: Target[] = own ? [{ section: own }] : [];
    const parts = path === '.' ? [] : path.split('/');
    for (let length = parts.length; length >= 0; length--) {
      const holder = scene.nodes.get(parts.slice(0, length).join('/') || '.');
      const instanced = holder && this.pathOf(holder, holder.attributes.get('instance'));
      if (instanced) return [...found, ...this.nodeAt(instanced, parts.slice(length).join('/') || '.', depth + 1)];
      if (holder && typeOf(holder)) break;
    }
    return found;
  }
}
