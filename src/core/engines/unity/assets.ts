import { dirname, parse } from 'pathe';
import xxhash from 'xxhash-wasm';
import { isModelName } from '../../formats/read.js';
import type { ClipUse } from '../../states/state-set.js';
import type { ProjectFiles } from '../project-files.js';
import { type ImportedModel, importModel } from './models.js';
import { type OwnClip, OwnClips } from './own-clips.js';
import { type Reference, readObjects, type UnityObject } from './yaml.js';

/** The assets that a controller or a scene can refer to. */
export const METAS =
  /\.(controller|overrideController|anim|mask|asset|blendtree|playable|prefab|unity|fbx|glb|gltf|vrma?|bvh|blend|dae|ma|mb|max)\.meta$/i;
export const GRAPHS = /\.(controller|overrideController)$/i;

/** Follows references between the assets of the Unity projects under one folder. */
export class Assets {
  readonly files: ProjectFiles;
  readonly models = new Map<string, ImportedModel>();
  /** The folder is no mere part of an Assets folder, so what it lacks is not elsewhere. */
  readonly isWhole: boolean;
  readonly ownClips: OwnClips;
  /** The assets that are given to an asset bundle. */
  readonly bundled = new Set<string>();
  /** Projects that share a package of assets share its GUIDs. */
  readonly #byGuid = new Map<string, string[]>();
  #hasAllGuids = false;
  readonly #objects = new Map<string, Map<string, UnityObject> | undefined>();

  constructor(files: ProjectFiles) {
    this.files = files;
    this.isWhole = !files.folder.includes('/Assets/');
    this.ownClips = new OwnClips(files);
  }

  async index(): Promise<void> {
    const { h64 } = await xxhash();
    const graphs = this.files.matching(GRAPHS).map((file) => this.files.peek(file));
    const mentioned = new Set(
      graphs.flatMap((text) => [...text.matchAll(/guid: *["']?(\w+)/g)].map(([, guid]) => guid.toLowerCase())),
    );
    // A blend tree that is an asset of its own may play any model.
    const playsAny = graphs.some((text) => /fileID: 20600000, guid/.test(text));
    for (const meta of this.files.matching(METAS)) {
      const asset = meta.slice(0, -'.meta'.length);
      const guid = this.#register(meta);
      if (!isModelName(asset) || !this.files.find(asset)) continue;
      const model = await importModel(this.files, asset, meta, h64);
      this.models.set(asset, model);
      // Most models are never played, and are not opened.
      if (playsAny || mentioned.has(guid ?? '')) await model.listClips();
    }
  }

  #register(meta: string): string | undefined {
    const [asset, text] = [meta.slice(0, -'.meta'.length), this.files.peek(meta)];
    const guid = /^guid: *["']?(\w+)/m.exec(text)?.[1].toLowerCase();
    if (guid) this.#byGuid.set(guid, [...(this.#byGuid.get(guid) ?? []), asset]);
    if (/^ {2}assetBundleName: *\S/m.test(text)) this.bundled.add(asset);
    return guid;
  }

  /** The same as `pathOf` among assets of every kind, since a package's importer may make clips of any. */
  #anyPathOf(from: string, guid?: string): string | undefined {
    if (!this.#hasAllGuids && !this.pathOf(from, guid)) {
      this.#hasAllGuids = true;
      for (const meta of this.files.matching(/\.meta$/i)) if (!METAS.test(meta)) this.#register(meta);
    }
    return this.pathOf(from, guid);
  }

  /** The asset with a GUID; of several, the nearest to the file that asks. */
  pathOf(from: string, guid?: string): string | undefined {
    if (!guid) return from;
    const paths = this.#byGuid.get(guid) ?? [];
    let folder = dirname(from);
    while (paths.length > 1 && folder !== dirname(folder) && !paths.some((path) => path.startsWith(`${folder}/`)))
      folder = dirname(folder);
    return paths.find((path) => path.startsWith(`${folder}/`)) ?? paths[0];
  }

  /** The model whose avatar a model copies. */
  avatarOf(model: string): string | undefined {
    const guid = this.models.get(model)?.avatarSource;
    const source = guid && this.pathOf(model, guid);
    return source && this.models.has(source) ? source : undefined;
  }

  objectsOf(file: string): Map<string, UnityObject> | undefined {
    if (!this.#objects.has(file))
      this.#objects.set(file, this.files.find(file) ? readObjects(this.files, file) : undefined);
    return this.#objects.get(file);
  }

  /** The object that a reference leads to, if it is in a controller or a like asset. */
  objectAt(from: string, reference?: Reference): UnityObject | undefined {
    const path = reference && this.pathOf(from, reference.guid);
    return path && /\.(controller|overrideController|asset|blendtree|mask)$/i.test(path)
      ? this.objectsOf(path)?.get(reference.id)
      : undefined;
  }

  /** A use of the clip that a reference leads to, and that clip if it is no model's. */
  clipAt(from: string, reference: Reference): { use: ClipUse; own?: OwnClip } {
    const path = this.#anyPathOf(from, reference.guid);
    if (!path)
      return {
        use: { clip: `guid ${reference.guid}`, unknown: 'no asset in the project has this GUID', isLost: this.isWhole },
      };
    const model = this.models.get(path);
    if (model) return { use: model.clipWith(reference.id) };
    const { name, base } = parse(path);
    const unknown = (reason: string): { use: ClipUse } => ({ use: { clip: name, unknown: reason } });
    if (!this.files.find(path)) return { use: { clip: name, unknown: `${base} is not in the project`, isLost: true } };
    if (!/\.(anim|controller|overrideController|asset|blendtree|playable)$/i.test(path))
      return unknown(`motionqc does not read ${base}`);
    const clips = this.ownClips.in(path);
    if (!clips) return unknown(`${base} is not stored as text`);
    const own = clips.get(reference.id);
    return own ? { use: OwnClips.useOf(own), own } : { use: { clip: `fileID ${reference.id}` } };
  }
}
