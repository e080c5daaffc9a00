import { type Material, type Texture, TextureInfo } from '@gltf-transform/core';
import type { Transform } from '@gltf-transform/extensions';
import { parse } from 'pathe';
import type { ImageCodec } from '../../base/platform.js';
import { cannotHold, nameGiver, type Remarks, warnOfLoss } from '../draft.js';
import { field, int, type ObjectList, properties, property } from './records.js';

/** The maps that Phong has a place for, by glTF's name and FBX's. */
const SLOTS = [
  ['BaseColor', 'DiffuseColor'],
  ['Normal', 'NormalMap'],
  ['Emissive', 'EmissiveColor'],
] as const;

const ENDINGS: Record<string, string | undefined> = { 'image/png': 'png', 'image/jpeg': 'jpg' };

export const uvSetName = (set: number): string => `map${set + 1}`;

/** Writes materials as Phong, the inverse of how they are read, with their images embedded. */
export class MaterialWriter {
  readonly #list: ObjectList;
  readonly #codec?: ImageCodec;
  readonly #materials = new Map<Material | null, bigint>();
  readonly #videos = new Map<Texture, { id: bigint; name: string; file: string } | undefined>();
  readonly #giveName = nameGiver();
  readonly #giveFile = nameGiver();
  readonly #unreadable: string[] = [];

  constructor(list: ObjectList, codec?: ImageCodec) {
    this.#list = list;
    this.#codec = codec;
  }

  async idOf(material: Material | null): Promise<bigint> {
    const id = this.#materials.get(material) ?? (await this.#add(material));
    this.#materials.set(material, id);
    return id;
  }

  async #add(material: Material | null): Promise<bigint> {
    const [red, green, blue, alpha] = material?.getBaseColorFactor() ?? [1, 1, 1, 1];
    const glow = material?.getEmissiveFactor() ?? [0, 0, 0];
    if (![red, green, blue, alpha, ...glow].every(Number.isFinite))
      throw cannotHold(
        `Material "${material?.getName()}" has a colour that is not a number.`,
        'Export the file again.',
      );
    const opacity = material?.getAlphaMode() === 'BLEND' ? alpha : 1;
    const shininess = 100 * (1 - (material?.getRoughnessFactor() ?? 1)) ** 2;
    // A factor that a map multiplies is mostly 1, and says nothing without it.
    const metalness = !material || material.getMetallicRoughnessTexture() ? 0 : material.getMetallicFactor();
    const id = this.#list.add('Material', this.#giveName(material?.getName() || 'Material'), '', [
      field('Version', int(102)),
      field('ShadingModel', 'Phong'),
      field('MultiLayer', int(0)),
      properties(
        property('DiffuseColor', 'Color', red, green, blue),
        property('DiffuseFactor', 'Number', 1),
        property('AmbientColor', 'Color', 0, 0, 0),
        property('EmissiveColor', 'Color', ...glow),
        property('EmissiveFactor', 'Number', 1),
        property('TransparentColor', 'Color', 1, 1, 1),
        property('TransparencyFactor', 'Number', 1 - opacity),
        property('Opacity', 'double', opacity),
        property('SpecularColor', 'Color', 0.2, 0.2, 0.2),
        property('SpecularFactor', 'Number', 0.25),
        property('Shininess', 'double', shininess),
        property('ShininessExponent', 'Number', shininess),
        property('ReflectionFactor', 'Number', metalness),
      ),
    ]);
    for (const [slot, driven] of SLOTS) {
      const [texture, info] = [material?.[`get${slot}Texture`](), material?.[`get${slot}TextureInfo`]()];
      const added = texture && info && (await this.#addTexture(texture, info));
      if (added) this.#list.connect(added, id, driven);
    }
    return id;
  }

  async #addTexture(texture: Texture, info: TextureInfo): Promise<bigint | undefined> {
    if (!this.#videos.has(texture)) await this.#addVideo(texture);
    const video = this.#videos.get(texture);
    if (!video) return undefined;
    const transform = info.getExtension<Transform>('KHR_texture_transform');
    const [[u, v], [width, height]] = [transform?.getOffset() ?? [0, 0], transform?.getScale() ?? [1, 1]];
    const isClamped = (mode: number): number => Number(mode === TextureInfo.WrapMode.CLAMP_TO_EDGE);
    const id = this.#list.add('Texture', video.name, '', [
      field('Type', 'TextureVideoClip'),
      field('Version', int(202)),
      field('TextureName', { objectClass: 'Texture', name: video.name }),
      properties(
        property('UVSet', 'KString', uvSetName(transform?.getTexCoord() ?? info.getTexCoord())),
        property('WrapModeU', 'enum', int(isClamped(info.getWrapS()))),
        property('WrapModeV', 'enum', int(isClamped(info.getWrapT()))),
        property('Translation', 'Vector', u, 1 - height - v, 0),
        property('Scaling', 'Vector', width, height, 1),
        property('UseMaterial', 'bool', int(1)),
      ),
      field('Media', { objectClass: 'Video', name: video.name }),
      field('FileName', video.file),
      field('RelativeFilename', video.file),
    ]);
    this.#list.connect(video.id, id);
    return id;
  }

  /** Importers unpack an image under its file's name, so that is made a plain one. */
  async #addVideo(texture: Texture): Promise<void> {
    const stem = parse(texture.getName() || texture.getURI()).name.replace(/[^\p{L}\p{N}_-]+/gu, '_');
    const name = this.#giveFile(stem.slice(0, 100) || 'texture');
    const [stored, ending] = [texture.getImage(), ENDINGS[texture.getMimeType()]];
    const codec = this.#codec;
    const bytes =
      ending || !stored
        ? stored
        : await codec?.decode(stored).then(
            (pixels) => codec.encodePng(pixels),
            () => undefined,
          );
    const file = `${name}.${ending ?? 'png'}`;
    if (!bytes) this.#unreadable.push(name);
    const id =
      bytes &&
      this.#list.add('Video', name, 'Clip', [
        field('Type', 'Clip'),
        properties(field('P', 'Path', 'KString', 'XRefUrl', '', file)),
        field('UseMipMap', int(0)),
        field('Filename', file),
        field('RelativeFilename', file),
        field('Content', bytes),
      ]);
    this.#videos.set(texture, id ? { id, name, file } : undefined);
  }

  nameLosses(remarks: Remarks): void {
    const materials = [...this.#materials.keys()].filter((material) => material !== null);
    const warn = (what: string, has: (material: Material) => unknown): void =>
      warnOfLoss(
        remarks,
        'FBX',
        what,
        materials.filter(has).map((material) => material.getName() || 'Material'),
      );
    const isTurned = (material: Material): boolean =>
      SLOTS.some(([slot]) =>
        material[`get${slot}TextureInfo`]()?.getExtension<Transform>('KHR_texture_transform')?.getRotation(),
      );
    warn(
      'maps of metal, roughness and occlusion',
      (material) => material.getMetallicRoughnessTexture() ?? material.getOcclusionTexture(),
    );
    warn(
      'whether a texture’s alpha cuts or blends, so set that in the engine',
      (material) => material.getAlphaMode() !== 'OPAQUE' && material.getBaseColorTexture(),
    );
    warn('the rotation of a texture', isTurned);
    warnOfLoss(remarks, 'FBX', 'images that cannot be made PNG', this.#unreadable);
    const twoSided = materials.filter((material) => material.getDoubleSided());
    if (twoSided.length > 0)
      remarks.notes.push('FBX has no two-sided materials; set that in the engine, where it shows');
  }
}
