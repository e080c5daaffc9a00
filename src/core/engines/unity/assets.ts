import { basename, dirname, parse } from 'pathe';
import xxhash from 'xxhash-wasm';
import { isModelName } from '../../formats/read.js';
import type { ClipUse } from '../../states/state-set.js';
import type { ProjectFiles } from '../project-files.js';
import { type ImportedModel, importModel } from './models.js';
import { fieldsIn, isOn, type Reference, readObjects, textIn, type UnityObject } from './yaml.js';

/** The assets that a controller can refer to. */
export const METAS =
  /\.(controller|overrideController|anim|asset|blendtree|fbx|glb|gltf|vrma?|bvh|blend|dae|ma|mb|max)\.meta$/i;
export const GRAPHS = /\.(controller|overrideController)$/i;
const OWN_FORMAT = 'it is stored as a Unity clip, and not in a model';

/** Follows references between the assets of the Unity projects under one folder. */
export class Assets {
  readonly files: ProjectFiles;
  readonly models = new Map<string, ImportedModel>();
  /** Projects that share a package of assets share its GUIDs. */
  readonly #byGuid = new Map<string, string[]>();
  readonly #objects = new Map<string, Map<string, UnityObject> | undefined>();

  constructor(files: ProjectFiles) {
    this.files = files;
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
      const guid = /^guid: *["']?(\w+)/m.exec(this.files.peek(meta))?.[1].toLowerCase();
      if (guid) this.#byGuid.set(guid, [...(this.#byGuid.get(guid) ?? []), asset]);
      if (!isModelName(asset) || !this.files.find(asset)) continue;
      const isPlayed = playsAny || mentioned.has(guid ?? '');
      this.models.set(asset, await importModel(this.files, asset, meta, isPlayed ? h64 : undefined));
    }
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

  objectsOf(file: string): Map<string, UnityObject> | undefined {
    if (!this.#objects.has(file))
      this.#objects.set(file, this.files.find(file) ? readObjects(this.files, file) : undefined);
    return this.#objects.get(file);
  }

  /** The object that a reference leads to, if it is in a controller or a like asset. */
  objectAt(from: string, reference?: Reference): UnityObject | undefined {
    const path = reference && this.pathOf(from, reference.guid);
    return path && /\.(controller|overrideController|asset|blendtree)$/i.test(path)
      ? this.objectsOf(path)?.get(reference.id)
      : undefined;
  }

  clipAt(from: string, reference: Reference): ClipUse {
    const path = this.pathOf(from, reference.guid);
    if (!path) return { clip: `guid ${reference.guid}`, unknown: 'no asset in the project has this GUID' };
    const model = this.models.get(path);
    if (model) return model.clipWith(reference.id);
    const { name, ext } = parse(path);
    if (!this.files.find(path)) return { clip: name, unknown: `${basename(path)} is not in the project` };
    // Its curves run to megabytes, so it is not parsed for one flag.
    if (ext.toLowerCase() === '.anim') {
      const flag = /^ +m_LoopTime: (\d)/m.exec(this.files.text(path) ?? '')?.[1];
      return { clip: name, loop: flag === undefined ? undefined : isOn(flag), unknown: OWN_FORMAT };
    }
    const fields = this.objectAt(from, reference)?.fields;
    if (fields)
      return {
        clip: textIn(fields.m_Name),
        loop: isOn(fieldsIn(fields.m_AnimationClipSettings).m_LoopTime),
        unknown: OWN_FORMAT,
      };
    return reference.guid
      ? { clip: name, unknown: `motionqc does not read ${basename(path)}` }
      : { clip: `fileID ${reference.id}` };
  }
}
