// A document drops the extensions that glTF-Transform does not know, such as VRM and MToon. They are lifted from the
// file's JSON and put back into what is written. They name nodes, meshes, materials and images by number, so a build
// only ever adds to those lists.

import type { Document, GLTF, Property, Texture } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import type { Asset } from '../formats/asset.js';
import { splitContainer } from '../formats/gltf/container.js';

type Extensions = Record<string, unknown>;

export interface Foreign {
  /** The unknown extensions of each property that has any. */
  owners: Map<Property, Extensions>;
  /** The file's own table of textures, which those extensions index. */
  textures: { image?: Texture; sampler?: GLTF.ISampler }[];
}

const KNOWN = new Set<string>(ALL_EXTENSIONS.map(({ EXTENSION_NAME }) => EXTENSION_NAME));
const REPEAT = 10497;

/** The extension through which a texture names an image of each type that plain glTF lacks. */
const IMAGE_EXTENSIONS: Record<string, string | undefined> = {
  'image/webp': 'EXT_texture_webp',
  'image/avif': 'EXT_texture_avif',
  'image/ktx2': 'KHR_texture_basisu',
};

/** Each property of a document beside its JSON. Both list them in one order. */
function definitions(document: Document, json: GLTF.IGLTF): [Property, GLTF.IProperty | undefined][] {
  const root = document.getRoot();
  const lists: [Property[], GLTF.IProperty[] | undefined][] = [
    [[root], [json]],
    [root.listScenes(), json.scenes],
    [root.listNodes(), json.nodes],
    [root.listMeshes(), json.meshes],
    [root.listMaterials(), json.materials],
    ...root
      .listMeshes()
      .map((mesh, at): [Property[], GLTF.IProperty[] | undefined] => [
        mesh.listPrimitives(),
        json.meshes?.[at]?.primitives,
      ]),
  ];
  return lists.flatMap(([properties, own]) =>
    properties.map((property, at): [Property, GLTF.IProperty | undefined] => [property, own?.[at]]),
  );
}

export function liftForeign({ bytes, document }: Asset): Foreign {
  const owners: Foreign['owners'] = new Map();
  if (!bytes) return { owners, textures: [] };
  const { json } = splitContainer(bytes);
  for (const [property, definition] of definitions(document, json)) {
    const unknown = Object.entries(definition?.extensions ?? {}).filter(([name]) => !KNOWN.has(name));
    if (unknown.length > 0) owners.set(property, Object.fromEntries(unknown));
  }

  // An image whose file is missing is not in the document.
  const left = document.getRoot().listTextures();
  const images = (json.images ?? []).map(({ uri }) =>
    uri && !uri.startsWith('data:') && left[0]?.getURI() !== uri ? undefined : left.shift(),
  );
  const textures = (owners.size > 0 ? (json.textures ?? []) : []).map(({ source, sampler, extensions = {} }) => ({
    image: images[source ?? Object(Object.values(extensions)[0]).source],
    sampler: json.samplers?.[sampler ?? -1],
  }));
  return { owners, textures };
}

/** By glTF's convention, a material refers to a texture as `"…Texture": { "index": n }`. */
function renumberTextures(value: unknown, indices: number[]): void {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    if (/texture$/i.test(key) && typeof inner?.index === 'number') inner.index = indices[inner.index];
    else renumberTextures(inner, indices);
  }
}

/** The place of an item in a list, to whose end it is added if no equal is there. */
function placeIn<Item>(list: Item[], item: Item, keyOf: (item: Item) => unknown): number {
  const at = list.findIndex((other) => JSON.stringify(keyOf(other)) === JSON.stringify(keyOf(item)));
  return at >= 0 ? at : list.push(item) - 1;
}

/** Puts the extensions into the JSON that `document` was written as. The first file's textures keep their numbers. */
export function restoreForeign(json: GLTF.IGLTF, document: Document, files: Foreign[]): void {
  const [textures, samplers]: [GLTF.ITexture[], GLTF.ISampler[]] = [[], json.samplers ?? []];
  const samplerKey = (own: GLTF.ISampler): unknown => [
    own.magFilter,
    own.minFilter,
    own.wrapS ?? REPEAT,
    own.wrapT ?? REPEAT,
  ];
  const tables = files.map((file) =>
    file.textures.map(({ image, sampler = {} }) => {
      const source = image && document.getRoot().listTextures().indexOf(image);
      const extension = IMAGE_EXTENSIONS[image?.getMimeType() ?? ''];
      const named = extension ? { extensions: { [extension]: { source } } } : { source };
      return textures.push({ ...named, sampler: placeIn(samplers, sampler, samplerKey) }) - 1;
    }),
  );
  const written = (json.textures ?? []).map((texture) =>
    placeIn(textures, texture, ({ source, sampler, extensions }) => [source, sampler, extensions]),
  );
  renumberTextures(json.materials, written);
  if (textures.length > 0) Object.assign(json, { textures, samplers });

  const used = new Set(json.extensionsUsed);
  for (const [property, definition] of definitions(document, json)) {
    const from = files.findIndex(({ owners }) => owners.has(property));
    if (from < 0 || !definition) continue;
    const extensions = structuredClone(files[from].owners.get(property) as Extensions);
    if (from > 0) renumberTextures(extensions, tables[from]);
    definition.extensions = { ...definition.extensions, ...extensions };
    for (const name of Object.keys(extensions)) used.add(name);
  }
  json.extensionsUsed = [...used];
}
