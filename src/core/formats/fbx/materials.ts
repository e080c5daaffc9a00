import { type Document, type Material, type Texture, TextureInfo, type vec3 } from '@gltf-transform/core';
import { KHRTextureTransform } from '@gltf-transform/extensions';
import { messageOf } from '../../base/errors.js';
import {
  extractMaterial,
  extractTextureRef,
  type FBXMaterialData,
  type FBXMaterialMap,
  type FBXTextureRef,
  getChildren,
  isPbrShaderType,
} from './babylon/index.js';
import { type Image, packMetalRough, packOpacity } from './image-conversion.js';
import type { ImageFinder } from './images.js';
import { child, numbersOf } from './records.js';
import { type FbxModel, type FbxScene, warn } from './scene.js';

type Parameter = FBXMaterialMap<FBXTextureRef> | undefined;

interface Built {
  material: Material;
  textured: boolean;
}

const GREY = 0.5;
const clamp = (value: number): number => Math.min(Math.max(value || 0, 0), 1);
const scalar = (parameter: Parameter, usual: number): number => parameter?.value?.[0] ?? usual;
const textureOf = (parameter: Parameter): FBXTextureRef | undefined =>
  parameter?.textureEnabled ? parameter.texture : undefined;

function colour(parameter: Parameter, usual: number, factor: number): vec3 {
  return [0, 1, 2].map((k) => clamp((parameter?.value?.[k] ?? scalar(parameter, usual)) * factor)) as vec3;
}

function roughnessOf({ model, properties }: FBXMaterialData): number {
  if (isPbrShaderType(model.shaderType)) return clamp(scalar(model.pbr.roughness, 0.5));
  return model.shaderType === 'fbxPhong' ? clamp(1 - Math.sqrt(Math.max(properties.shininess ?? 20, 0) / 100)) : 0.5;
}

function opacityOf({ model, properties }: FBXMaterialData): number {
  if (isPbrShaderType(model.shaderType)) return clamp(scalar(model.pbr.opacity, 1));
  const [red, green, blue] = colour(model.fbx.transparencyColor, 0, scalar(model.fbx.transparencyFactor, 0));
  // Exporters disagree on which way these run, and nobody ships an invisible material: 0 is read as opaque.
  return clamp(properties.opacity ?? 1 - (red + green + blue) / 3) || 1;
}

export class MaterialBuilder {
  readonly #document: Document;
  readonly #scene: FbxScene;
  readonly #images: ImageFinder;
  readonly #materials = new Map<string, Built>();
  readonly #textures = new Map<Image, Texture>();

  constructor(document: Document, scene: FbxScene, images: ImageFinder) {
    this.#document = document;
    this.#scene = scene;
    this.#images = images;
  }

  idsOf(model: FbxModel): number[] {
    return getChildren(this.#scene.graph, model.id, 'Material').map(({ id }) => id);
  }

  /** The material in one of a model's slots, for a mesh with these UV sets. */
  async get(model: FbxModel, slot: number, uvSets: string[]): Promise<Built> {
    const { graph, templates } = this.#scene;
    const records = getChildren(graph, model.id, 'Material');
    const record = records.at(slot) ?? records.at(0);
    const source = record && extractMaterial(record.node, record.id, graph, templates);
    const painted = this.#modelTexture(model, slot);
    const key = [record?.id, painted?.id, source?.textures.map((texture) => uvSetOf(texture, uvSets))].join();
    const built = this.#materials.get(key) ?? (source ? await this.#build(source, uvSets, painted) : this.#grey());
    this.#materials.set(key, built);
    return built;
  }

  /** Before FBX 7, colour textures hang on the model, and each polygon picks one. */
  #modelTexture(model: FbxModel, slot: number): FBXTextureRef | undefined {
    const { graph } = this.#scene;
    const textures = getChildren(graph, model.id, 'Texture');
    if (textures.length === 0) return undefined;
    const polygon = Math.max(
      Array.from(numbersOf(child(model.record, 'LayerElementMaterial'), 'Materials')).indexOf(slot),
      0,
    );
    const picks = numbersOf(child(model.record, 'LayerElementTexture'), 'TextureId');
    const texture = textures[picks[polygon] ?? picks[0]];
    return texture && extractTextureRef(texture.id, texture.node, 'DiffuseColor', graph);
  }

  #grey(): Built {
    const material = this.#document.createMaterial('Default').setBaseColorFactor([GREY, GREY, GREY, 1]);
    return { material: material.setMetallicFactor(0).setRoughnessFactor(0.5), textured: false };
  }

  async #build(source: FBXMaterialData, uvSets: string[], painted?: FBXTextureRef): Promise<Built> {
    const { pbr, fbx, shaderType, features } = source.model;
    const physical = isPbrShaderType(shaderType);
    const refs = {
      base: textureOf(pbr.baseColor) ?? painted,
      opacity: physical
        ? textureOf(pbr.opacity)
        : (textureOf(fbx.transparencyColor) ?? textureOf(fbx.transparencyFactor)),
      normal: textureOf(pbr.normalMap),
      emissive: textureOf(pbr.emissionColor),
      occlusion: textureOf(pbr.ambientOcclusion),
      metal: physical ? textureOf(pbr.metalness) : undefined,
      rough: physical ? (textureOf(pbr.roughness) ?? textureOf(pbr.glossiness)) : undefined,
    };
    const images: { [Slot in keyof typeof refs]?: Image } = {};
    for (const [slot, ref] of Object.entries(refs))
      images[slot as keyof typeof refs] = ref && (await this.#images.get(ref));
    const packed = await this.#pack(source.name, async () => ({
      base: images.opacity ? await packOpacity(images.base, images.opacity, this.#images.codec) : images.base,
      metalRough: await packMetalRough(images, !textureOf(pbr.roughness), this.#images.codec),
    }));

    // In FBX a texture replaces its colour; in glTF it multiplies it. So a factor is 1 where its map is carried over.
    const opacity = images.opacity ? 1 : opacityOf(source);
    const base = images.base
      ? ([1, 1, 1] as vec3)
      : colour(pbr.baseColor, GREY, pbr.baseColor?.value ? scalar(pbr.baseFactor, 1) : 1);
    // The colour under a texture is often black, which is no stand-in for a missing one.
    if (refs.base && !images.base && Math.max(...base) < 0.05) base.fill(GREY);
    const material = this.#document
      .createMaterial(source.name)
      .setBaseColorFactor([...base, opacity])
      .setAlphaMode(images.opacity || opacity < 1 ? 'BLEND' : 'OPAQUE')
      .setMetallicFactor(packed && images.metal ? 1 : physical ? clamp(scalar(pbr.metalness, 0)) : 0)
      .setRoughnessFactor(packed && images.rough ? 1 : roughnessOf(source))
      .setEmissiveFactor(images.emissive ? [1, 1, 1] : colour(pbr.emissionColor, 0, scalar(pbr.emissionFactor, 1)))
      .setDoubleSided(features.doubleSided?.enabled ?? false);

    const slots = [
      ['BaseColor', packed ? packed.base : images.base, refs.base ?? refs.opacity],
      ['MetallicRoughness', packed?.metalRough, refs.rough ?? refs.metal],
      ['Normal', images.normal, refs.normal],
      ['Emissive', images.emissive, refs.emissive],
      ['Occlusion', images.occlusion, refs.occlusion],
    ] as const;
    for (const [slot, image, ref] of slots) {
      if (!image || !ref) continue;
      const info = material[`set${slot}Texture`](this.#texture(image))[`get${slot}TextureInfo`]();
      if (info) this.#place(info, ref, uvSets);
    }
    return { material, textured: slots.some(([, image]) => image) };
  }

  async #pack<Packed>(name: string, pack: () => Promise<Packed>): Promise<Packed | undefined> {
    try {
      return await pack();
    } catch (error) {
      warn(
        this.#scene,
        'TEXTURE_UNREADABLE',
        `The maps of material "${name}" could not be combined: ${messageOf(error)}`,
      );
      return undefined;
    }
  }

  #texture(image: Image): Texture {
    const texture =
      this.#textures.get(image) ??
      this.#document.createTexture(image.name).setImage(image.bytes).setMimeType(image.mimeType);
    this.#textures.set(image, texture);
    return texture;
  }

  #place(info: TextureInfo, ref: FBXTextureRef, uvSets: string[]): void {
    const { REPEAT, CLAMP_TO_EDGE } = TextureInfo.WrapMode;
    info
      .setTexCoord(uvSetOf(ref, uvSets))
      .setWrapS(ref.wrapU ? CLAMP_TO_EDGE : REPEAT)
      .setWrapT(ref.wrapV ? CLAMP_TO_EDGE : REPEAT);
    if (ref.layeredTextureId !== undefined)
      warn(this.#scene, 'TEXTURE_LAYERS_DROPPED', 'Of a layered texture, only the first layer is carried over.');
    if (ref.uvRotation)
      warn(this.#scene, 'TEXTURE_ROTATION_DROPPED', 'Rotation in a texture placement is not carried over.');
    const [u, v] = ref.uvTranslation ?? [0, 0];
    const [width, height] = ref.uvScaling ?? [1, 1];
    if (u === 0 && v === 0 && width === 1 && height === 1) return;
    const transform = this.#document.createExtension(KHRTextureTransform).createTransform();
    info.setExtension('KHR_texture_transform', transform.setOffset([u, 1 - height - v]).setScale([width, height]));
  }
}

function uvSetOf(texture: FBXTextureRef, uvSets: string[]): number {
  return Math.max(uvSets.indexOf(texture.uvSetName ?? ''), 0);
}
