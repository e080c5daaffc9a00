import { basename, dirname, parse } from 'pathe';

// Which character a file of clips was made for, from the skeletons alone. Exports of one rig share their bones' lengths;
// a family of rigs, such as Mixamo's, shares only the names.

/** As much of a model as it takes to tell its rig from others. */
export interface RigSummary {
  /** Plain names of a joint and of its parent, and the metres between them. The hips and what is above have no parent. */
  bones: [name: string, parent: string, metres: number][];
  /** A humanoid's bones again, named by their roles, which outlast a renaming. */
  byRole: RigSummary['bones'];
  /** Equal for files that hold one mesh. Undefined without any. */
  mesh?: string;
  /** Of all its clips. */
  seconds: number;
}

/** From the worst fit to the best. */
export const FITS = ['joints', 'proportions', 'bones'] as const;

export interface Match {
  fit: (typeof FITS)[number];
  /** The characters that nothing tells apart, sorted. */
  paths: string[];
  /** What told them from others that fit as well. */
  by?: 'name' | 'folder';
}

/** Of the smaller skeleton's joints, and of the larger's, which may have fingers, a face or end joints besides. */
const SHARED = { smaller: 0.8, larger: 0.3 };
/** Fewer joints than these share their names, or their lengths too, by chance: "Bone", "Bone.001". */
const LEAST = { joints: 10, bones: 3 };
/** The share of bones that must agree. The rest may slide, as an eyelid or a weapon does. */
const MOST = 0.8;
/** Lengths agree within this ratio. */
const SAME_LENGTH = 1.03;

type Bones = Map<string, RigSummary['bones'][number]>;

/** The characters that have one skeleton. */
interface Rig {
  bones: Bones;
  paths: string[];
}

const isNear = (a: number, b: number): boolean => Math.max(a / b, b / a) <= SAME_LENGTH;

/** An index in `FITS`, or -1. Among rigs of another build, a fraction is added for the share of the joints that both have. */
function fitOf(clip: Bones, body: Bones): number {
  const pairs = [...clip.values()].flatMap((own) => {
    const other = body.get(own[0]);
    return other ? [[own, other]] : [];
  });
  const [smaller, larger] = [Math.min(clip.size, body.size), Math.max(clip.size, body.size)];
  if (pairs.length < SHARED.smaller * smaller || pairs.length < SHARED.larger * larger) return -1;
  const bones = pairs.filter(([own, other]) => own[1] !== '' && other[1] !== '');
  const hung = bones.filter(([own, other]) => own[1] === other[1]);
  if (hung.length < MOST * bones.length) return -1;
  const ratios = hung.flatMap(([own, other]) => (own[2] > 0 && other[2] > 0 ? own[2] / other[2] : []));
  const median = ratios.sort((a, b) => a - b)[ratios.length >> 1];
  const agreeing = ratios.filter((ratio) => isNear(ratio, median)).length;
  if (agreeing >= Math.max(MOST * ratios.length, LEAST.bones)) return isNear(median, 1) ? 2 : 1;
  return pairs.length >= LEAST.joints ? Math.round((5 * pairs.length) / larger) / 10 : -1;
}

function grouped<Item>(items: Iterable<Item>, keysOf: (item: Item) => Iterable<string>): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items)
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push(item);
    }
  return groups;
}

/** The folders that hold a path, the nearest first. */
const foldersOf = (path: string): string[] =>
  path === dirname(path) ? [] : [dirname(path), ...foldersOf(dirname(path))];

/** The characters that fit one skeleton best, ready to be chosen among by each file that has it. */
class Candidates {
  readonly #fit: Match['fit'];
  readonly #summaries: Map<string, RigSummary>;
  readonly #byName: Map<string, string[]>;
  readonly #byFolder: Map<string, string[]>;
  readonly #chosen = new Map<string[], string[]>();
  readonly #meshes: number;

  constructor(fit: Match['fit'], paths: string[], summaries: Map<string, RigSummary>) {
    this.#fit = fit;
    this.#summaries = summaries;
    this.#byName = grouped(paths, (path) => [parse(path).name.toLowerCase()]);
    this.#byFolder = grouped(paths, foldersOf);
    this.#meshes = new Set(paths.map((path) => summaries.get(path)?.mesh)).size;
  }

  /** A file that repeats a character's mesh beside a clip is no rival of it, nor of the first of such files. */
  #withoutRepeats(paths: string[]): string[] {
    const secondsOf = (path: string): number => this.#summaries.get(path)?.seconds ?? 0;
    return [...grouped(paths, (path) => [this.#summaries.get(path)?.mesh ?? '']).values()]
      .flatMap((copies) => {
        const least = copies.reduce((own, path) => Math.min(own, secondsOf(path)), Infinity);
        return copies.filter((path) => secondsOf(path) === least);
      })
      .sort();
  }

  /** Unity's convention, "hero@walk.fbx", names the character. Else it is in the nearest folder that holds any. */
  matchFor(clips: string): Match {
    const named = this.#byName.get(basename(clips).toLowerCase().split('@')[0]);
    const near = foldersOf(clips).flatMap((folder) => (this.#byFolder.has(folder) ? [this.#byFolder.get(folder)] : []));
    const among = named ?? near[0] ?? [];
    const paths = this.#chosen.get(among) ?? this.#withoutRepeats(among);
    this.#chosen.set(among, paths);
    return {
      fit: this.#fit,
      paths,
      by: this.#meshes === 1 || paths.length > 1 ? undefined : named ? 'name' : 'folder',
    };
  }
}

/**
 * The characters that each file without a mesh fits, by absolute path. Files are compared once for each distinct
 * skeleton, and only with skeletons that share a joint's name.
 */
export function matchCharacters(summaries: Map<string, RigSummary>): Map<string, Match> {
  const rigsOf = (hasMesh: boolean): Rig[] => {
    const own = [...summaries].filter(([, { mesh }]) => (mesh !== undefined) === hasMesh);
    return [...grouped(own, ([, { bones }]) => [JSON.stringify(bones)]).values()].map((files) => ({
      bones: new Map(files[0][1].bones.map((bone) => [bone[0], bone])),
      paths: files.map(([path]) => path),
    }));
  };
  const byJoint = grouped(rigsOf(true), ({ bones }) => bones.keys());
  const matches = new Map<string, Match>();
  for (const { bones, paths } of rigsOf(false)) {
    const kin = [...new Set([...bones.keys()].flatMap((name) => byJoint.get(name) ?? []))];
    const fits = kin.map((body) => fitOf(bones, body.bones));
    const best = fits.reduce((most, fit) => Math.max(most, fit), -1);
    if (best < 0) continue;
    const fitting = kin.flatMap((body, at) => (fits[at] === best ? body.paths : []));
    const candidates = new Candidates(FITS[Math.floor(best)], fitting, summaries);
    for (const path of paths) matches.set(path, candidates.matchFor(path));
  }
  return new Map([...matches].filter(([, { paths }]) => paths.length > 0));
}

/** The same among humanoids whose bones have other names, as after Godot's bone map. Only their lengths tell them apart. */
export function matchRenamed(summaries: Map<string, RigSummary>): Map<string, Match> {
  const matches = matchCharacters(new Map([...summaries].map(([path, own]) => [path, { ...own, bones: own.byRole }])));
  return new Map([...matches].filter(([, { fit }]) => fit !== 'joints'));
}
