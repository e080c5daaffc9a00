import { basename, dirname, join } from 'pathe';
import { MotionQcError } from '../../base/errors.js';
import type { Unpack } from '../../base/zstd.js';
import { PROJECT_LIMITS, type ProjectFiles } from '../project-files.js';
import type { ImportedModel } from './imports.js';
import { limitPath } from './packed-scene.js';
import { BINARY_RESOURCE, type ResourceFile, readResourceFile, TEXT_RESOURCE } from './resource-file.js';
import { Call, type Section, textIn, typeOf, type Value } from './values.js';

/** A file that cannot be read. One that `isLost` is not there at all. */
export interface Unopened {
  path: string;
  reason: string;
  isLost?: boolean;
}

/** What a reference leads to: a resource, a model and a path in it, or a file that cannot be read. */
export type Target = { section: Section } | { model: ImportedModel; inner: string } | Unopened;

/** A property of a node, with the section that has the last word on it. */
export function propertyOf(node: Target[], key: string): { holder: Section; value: Value } | undefined {
  for (const part of node) {
    const value = 'section' in part ? part.section.properties.get(key) : undefined;
    if ('section' in part && value !== undefined) return { holder: part.section, value };
  }
  return undefined;
}

/** A node's class, unless it is in a model. */
export const classOf = (node: Target[]): string =>
  node.map((part) => ('section' in part ? typeOf(part.section) : '')).find(Boolean) ?? '';

/** Follows references between the files of the Godot projects under one folder. */
export class Resources {
  readonly files: ProjectFiles;
  readonly models = new Map<string, ImportedModel>();
  readonly #unpack?: Unpack;
  /** Files by their "uid://" names, which outlive a move. */
  readonly #uids = new Map<string, string>();
  readonly #roots = new Map<string, string>();
  readonly #versions = new Map<string, number>();
  readonly #opened = new Map<string, ResourceFile | string>();

  constructor(files: ProjectFiles, unpack?: Unpack) {
    this.files = files;
    this.#unpack = unpack;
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

  /** Of the Godot that last saved a file's project, as 403 for 4.3 and 300 for any 3. The newest, where it does not say. */
  versionOf(of: string | Section): number {
    const file = typeof of === 'string' ? of : of.file;
    if (typeof of !== 'string' && (this.open(file) as ResourceFile).isGodot3) return 300;
    const root = this.rootOf(file);
    if (!this.#versions.has(root)) {
      const project = this.files.find(join(root, 'project.godot'));
      const text = project ? (this.files.text(project) ?? '') : '';
      const minor = /^config\/features=.*"4\.(\d+)"/m.exec(text)?.[1] ?? 99;
      this.#versions.set(root, /^config_version=[34]\b/m.test(text) ? 300 : 400 + Number(minor));
    }
    return this.#versions.get(root) as number;
  }

  register(file: string, uid?: string): void {
    if (uid) this.#uids.set(`${this.rootOf(file)} ${uid}`, file);
  }

  /** The absolute path that a file means by a path of its own, whether or not anything is there. */
  locate(from: string, path: string): string {
    const root = this.rootOf(from);
    if (path.startsWith('uid://')) return this.#uids.get(`${root} ${path}`) ?? path;
    const located = path.startsWith('res://') ? join(root, path.slice('res://'.length)) : join(dirname(from), path);
    return this.files.find(located) ?? located;
  }

  /** A file's content, or why it is not known. */
  open(file: string): ResourceFile | string {
    const opened = this.#opened.get(file) ?? readResourceFile(this.files, file, this.#unpack);
    this.#opened.set(file, opened);
    this.files.sources.add(file);
    return opened;
  }

  /** The same for a binary file that may prove to be of no concern. It is not kept, and its faults are passed over. */
  peek(file: string): ResourceFile | undefined {
    try {
      const opened = readResourceFile(this.files, file, this.#unpack, true);
      return typeof opened === 'string' ? undefined : opened;
    } catch (error) {
      if (error instanceof MotionQcError) return undefined;
      throw error;
    }
  }

  /** The file that a path and a uid name together. A uid that is known outranks the path. */
  resolve(from: string, path = '', uid = ''): string {
    return this.#uids.get(`${this.rootOf(from)} ${uid}`) ?? this.locate(from, path);
  }

  /** The file that an ExtResource or a Resource names. */
  pathOf(holder: Section, value?: Value): string | undefined {
    if (!(value instanceof Call)) return undefined;
    if (value.name === 'Resource') return this.resolve(holder.file, textIn(value.values.at(-1)), textIn(value));
    if (value.name !== 'ExtResource') return undefined;
    const { attributes } = this.#declared(holder, value, 'external');
    return this.resolve(holder.file, textIn(attributes.get('path')), textIn(attributes.get('uid')));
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
    if (model) return { model, inner: '.' };
    const opened = this.#load(path);
    if ('reason' in opened) return opened;
    return opened.main ? { section: opened.main } : { path, reason: `${basename(path)} is a scene` };
  }

  #load(path: string): ResourceFile | Unopened {
    const name = basename(path);
    if (!this.files.find(path))
      return { path, reason: `${name} is not in the project`, isLost: this.files.isLost(path) };
    const isResource = TEXT_RESOURCE.test(path) || BINARY_RESOURCE.test(path);
    const opened = isResource ? this.open(path) : `motionqc does not read ${name}`;
    return typeof opened === 'string' ? { path, reason: opened } : opened;
  }

  /** The nearest instance that the node at a path is part of: its file, its own path, and the path within it. */
  #instanceAt(scene: ResourceFile, path: string): [file: string, place: string, inner: string] | undefined {
    const parts = path === '.' ? [] : path.split('/');
    for (let length = parts.length; length >= 0; length--) {
      const place = parts.slice(0, length).join('/') || '.';
      const holder = scene.nodes.get(place);
      const instanced = holder && this.pathOf(holder, holder.attributes.get('instance'));
      if (instanced) return [instanced, place, parts.slice(length).join('/') || '.'];
      if (holder && typeOf(holder)) break;
    }
    return undefined;
  }

  /**
   * What makes up the node at a path: the sections that set its properties, the last word first, and then the model or
   * the unreadable scene that it comes from, if it does.
   */
  nodeAt(file: string, path: string, depth = 0): Target[] {
    if (depth > PROJECT_LIMITS.nesting) throw this.files.pastLimit({ file }, 'nesting', 'scenes within each other');
    if (/^(\.\.|\/)/.test(path)) return [];
    limitPath(this.files, file, path);
    const model = this.models.get(file);
    if (model) return [{ model, inner: path }];
    const scene = this.#load(file);
    if ('reason' in scene) return [scene];
    const own = scene.nodes.get(path);
    const instance = this.#instanceAt(scene, path);
    return [...(own ? [{ section: own }] : []), ...(instance ? this.nodeAt(instance[0], instance[2], depth + 1) : [])];
  }

  /** Where a NodePath leads from a node; it starts with ".." if it leaves the scene. */
  walk(file: string, from: string, way: string, depth = 0): string {
    const [first, ...rest] = way.split('/');
    if (first === '' && rest.length > 0) return '..';
    if (!first.startsWith('%')) return join(from, way);
    const scene = this.models.has(file) || depth > PROJECT_LIMITS.nesting ? undefined : this.#load(file);
    // A model's nodes are found by their names alone.
    if (!scene || 'reason' in scene) return join(first.slice(1), ...rest);
    const named = [...scene.nodes].filter(([, { attributes }]) => attributes.get('name') === first.slice(1));
    const [unique] = named.find(([, { properties }]) => properties.has('unique_name_in_owner')) ?? [];
    // A unique name is looked for in the scene whose root the node is, and then in the one that owns it.
    const instance = this.#instanceAt(scene, from);
    if (unique !== undefined && (!instance || instance[1] === '.')) return join(unique, ...rest);
    const inner = instance && this.walk(instance[0], instance[2], way, depth + 1);
    if (instance && inner && !inner.startsWith('..')) return join(instance[1], inner);
    return join(unique ?? named[0]?.[0] ?? '..', ...rest);
  }
}
