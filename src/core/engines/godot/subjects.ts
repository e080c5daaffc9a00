import { basename, dirname, relative } from 'pathe';
import { isModelName } from '../../formats/read.js';
import { decomposed, type StoredTrack } from './animation.js';
import type { BoneMap } from './bone-map.js';
import type { ImportedModel } from './imports.js';
import type { ResourceFile } from './resource-file.js';
import { classOf, propertyOf, type Resources, type Target, type Unopened } from './resources.js';
import type { SceneMesh, SceneNode, Stage } from './sockets.js';
import { Call, keyed, listIn, numberIn, numbersIn, type Table, tableOf, textIn, typeOf } from './values.js';

/** What an animation moves: an instance of a model, a skeleton that a scene holds itself, or plain nodes of the scene. */
export interface Subject {
  /** Equal for those that play a clip alike. */
  id: string;
  model?: ImportedModel;
  /** The file that holds it, unless a model does. */
  scene?: string;
  /** Why its clips cannot be played. */
  obstacle?: Unopened;
  isSkeletal: boolean;
  /** By the path in a track: where that leads in the model, or in the scene. */
  paths: Map<string, string>;
  stage(): Stage;
}

const AT_REST = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];
const FLAT_OR_UNSEEN = /2D$|Camera|Light|Marker|Position3D|Audio|Collision|Area|RayCast|ShapeCast|Particles/;

function restIn(node: Target[], key: string): number[] {
  const numbers = numbersIn(propertyOf(node, key)?.value);
  const rest = numbers.length === 12 ? decomposed(numbers) : AT_REST;
  return rest.every(Number.isFinite) ? rest : AT_REST;
}

/** A model's bone map, or why what it does is not known. */
export function boneMapOf(resources: Resources, { retarget }: ImportedModel): BoneMap | string | undefined {
  if (!retarget) return undefined;
  const stated = retarget.properties.get('retarget/bone_map');
  const target = resources.follow(retarget, stated);
  if (target && 'reason' in target) return target.reason;
  const section = target && 'section' in target ? target.section : undefined;
  // One that is not saved by itself stands in the settings, as Object(BoneMap, key: value, ...).
  const map: Table = section?.properties ?? tableOf(listIn(stated).slice(1));
  const profile = section ? resources.follow(section, map.get('profile')) : map.get('profile');
  const kind = profile instanceof Call ? textIn(profile) : typeOf(Object(profile).section ?? retarget);
  const option = (key: string) => retarget.properties.get(`retarget/rest_fixer/${key}`);
  const isUsual =
    ['overwrite_axis', 'apply_node_transforms', 'normalize_position_tracks'].every((key) => option(key) !== false) &&
    option('retarget_method') !== 0;
  if (kind !== 'SkeletonProfileHumanoid' || !isUsual)
    return 'its bone map has a profile of its own, or leaves out a step of the rest fixer';
  const silhouette = {
    threshold: numberIn(option('fix_silhouette/threshold')) ?? 15,
    except: listIn(option('fix_silhouette/filter')).map(String),
  };
  return {
    bones: Object.fromEntries(keyed(map, /^bone_map\/(.+)$/).flatMap(([name, own]) => (own ? [[name, `${own}`]] : []))),
    silhouette: option('fix_silhouette/enable') === true ? silhouette : undefined,
  };
}

/** Sorts the tracks of one player by what they move. */
export class Subjects {
  readonly #resources: Resources;
  readonly #file: string;
  readonly #root: string;
  readonly #known = new Map<string, Subject>();
  readonly #byPath = new Map<string, Subject | undefined>();

  /** `root` is the node of the scene in `file` from which the tracks' paths start. */
  constructor(resources: Resources, file: string, root: string) {
    this.#resources = resources;
    this.#file = file;
    this.#root = root;
  }

  /** Undefined if nothing that is seen in 3D is there. */
  of(track: StoredTrack): Subject | undefined {
    const key = JSON.stringify([track.node, !track.bone, !track.shape, track.maybeFlat]);
    if (!this.#byPath.has(key)) this.#byPath.set(key, this.#find(track));
    return this.#byPath.get(key);
  }

  #find({ node: way, bone, shape, maybeFlat }: StoredTrack): Subject | undefined {
    const path = this.#resources.walk(this.#file, this.#root, way);
    const node = this.#resources.nodeAt(this.#file, path);
    const [source, type] = [node.at(-1), classOf(node)];
    const note = (subject: Subject, there: string): Subject => {
      subject.paths.set(way, there);
      return subject;
    };
    if (!source || FLAT_OR_UNSEEN.test(type)) return undefined;
    if ('reason' in source) return bone || shape ? this.#once(source.path, () => this.#blocked(source)) : undefined;
    if ('model' in source && (source.inner !== '.' || bone)) return note(this.ofModel(source.model), source.inner);
    if (bone) return propertyOf(node, 'bones/0/name') && note(this.#inScene(path), path);
    if (shape || (maybeFlat && !('model' in source) && !type.endsWith('3D'))) return undefined;
    return note(this.#inScene(), path);
  }

  #once(id: string, make: () => Omit<Subject, 'id' | 'paths'>): Subject {
    const subject = this.#known.get(id) ?? { ...make(), id, paths: new Map() };
    this.#known.set(id, subject);
    return subject;
  }

  #blocked(obstacle: Unopened): Omit<Subject, 'id' | 'paths'> {
    return { obstacle, isSkeletal: true, stage: () => ({ paths: [] }) };
  }

  ofModel(model: ImportedModel): Subject {
    const { file, scale, isScaleApplied, hasJoints, unknown } = model;
    const subject: Subject = this.#once(relative(this.#resources.files.folder, file), () => {
      const boneMap = boneMapOf(this.#resources, model);
      const isReadable = isModelName(file) && !unknown?.endsWith('cannot be read');
      if (typeof boneMap === 'string' || !isReadable)
        return { ...this.#blocked({ path: file, reason: String(isReadable ? boneMap : unknown) }), model };
      const stage = (): Stage => ({ paths: [...subject.paths], scale, isScaleApplied, boneMap });
      return { model, isSkeletal: hasJoints, stage };
    });
    return subject;
  }

  /** The skeleton at a path, or else the scene's plain nodes. */
  #inScene(skeleton?: string): Subject {
    const id = `${relative(this.#resources.files.folder, this.#file)}#${skeleton ?? `${this.#root}#`}`;
    const subject: Subject = this.#once(id, () => ({
      scene: this.#file,
      isSkeletal: skeleton !== undefined,
      stage: () => this.#sceneStage(subject, skeleton),
    }));
    return subject;
  }

  /** The visible meshes that a skeleton skins, if the scene holds them all in the skeleton's own space. */
  #meshesOn(skeleton: string): SceneMesh[] | undefined {
    const { nodes } = this.#resources.open(this.#file) as ResourceFile;
    const shown = [...nodes].filter(
      ([path, { properties }]) =>
        dirname(path) === skeleton && properties.has('skin') && properties.get('visible') !== false,
    );
    const meshes = shown.flatMap(([path, section]) => {
      const [mesh, skin] = ['mesh', 'skin'].map((key) => {
        const value = section.properties.get(key);
        return value instanceof Call && value.name === 'SubResource' ? String(value.values[0]) : undefined;
      });
      const isInPlace = restIn([{ section }], 'transform').every((own, k) => Math.abs(own - AT_REST[k]) < 1e-3);
      return mesh && skin && isInPlace ? { name: basename(path), mesh, skin } : [];
    });
    return meshes.length === shown.length ? meshes : undefined;
  }

  #sceneStage(subject: Subject, skeleton?: string): Stage {
    const nodes: SceneNode[] = [];
    const indices = new Map<string, number>();
    const push = (node: SceneNode): number => {
      indices.set(node.path, nodes.length);
      return nodes.push(node) - 1;
    };
    const moved = new Set(skeleton === undefined ? subject.paths.values() : []);
    const add = (path: string): number => {
      const known = indices.get(path);
      if (known !== undefined) return known;
      const parent = path === '.' ? -1 : add(dirname(path));
      const rest = restIn(this.#resources.nodeAt(this.#file, path), 'transform');
      // Where the scene puts the whole of it is no part of an animation, but its height is how it stands on the floor.
      const isPlacement = !moved.has(path) && !relative(`/${path}`, `/${this.#root}`).startsWith('..');
      const own = isPlacement ? [0, path === '.' ? 0 : rest[1], 0, ...rest.slice(3)] : rest;
      return push({ path, name: path === '.' ? 'Scene' : basename(path), parent, rest: own, isJoint: false });
    };
    for (const path of moved) add(path);
    if (skeleton === undefined) return { paths: [...subject.paths], nodes };

    const node = this.#resources.nodeAt(this.#file, skeleton);
    const bone = (index: number, key: string) => propertyOf(node, `bones/${index}/${key}`)?.value;
    const children = new Map<number, number[]>();
    const bones: string[] = [];
    for (let index = 0; bone(index, 'name') !== undefined; index++) {
      bones.push(String(bone(index, 'name')));
      const parent = numberIn(bone(index, 'parent')) ?? -1;
      children.set(parent, [...(children.get(parent) ?? []), index]);
    }
    // From the top down, which leaves out any bones that hang from each other in a circle.
    const queue: [bone: number, node: number][] = [[-1, add(skeleton)]];
    for (const [above, parent] of queue)
      for (const index of children.get(above) ?? []) {
        const [name, rest] = [bones[index], restIn(node, `bones/${index}/rest`)];
        queue.push([index, push({ path: `${skeleton}:${name}`, name, parent, rest, isJoint: true })]);
      }
    // The nodes above it move it too.
    const paths = [...subject.paths, ...this.#inScene().paths].filter(([, path]) => indices.has(path));
    const motionScale = numberIn(propertyOf(node, 'motion_scale')?.value);
    return { paths, nodes, bones, meshes: this.#meshesOn(skeleton), motionScale };
  }
}
