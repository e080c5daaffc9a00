import { basename } from 'pathe';
import type { Layer } from '../../config/config.js';
import type { Ranges } from '../../edit/split.js';
import { isModelName } from '../../formats/read.js';
import type { TakeList } from '../../formats/take-list.js';
import { layerOf, type ProjectFiles } from '../project-files.js';
import { LINEAR, ONCE, PING_PONG } from './animation.js';
import { parseSections } from './text-format.js';
import { numberIn, type Section, type Table, tableIn, textIn } from './values.js';

export interface ImportedClip {
  /** Its name in motionqc. */
  clip: string;
  /** Undefined where nobody chose one, so that it plays once. */
  loopMode?: number;
  seconds?: number;
  /** The resource that the importer saves it as, by path or uid. */
  savedAs?: string[];
}

/** A model as Godot's importer turns it out. */
export interface ImportedModel {
  file: string;
  uid?: string;
  /** By their names in Godot. */
  clips: Map<string, ImportedClip>;
  /** Why it may have clips that are not among those. */
  unknown?: string;
  /** The settings of the skeleton that a bone map fits to a common one. */
  retarget?: Section;
  hasJoints: boolean;
  scale: number;
  /** The scale is worked into the nodes and the keys, and not left on the root. */
  isScaleApplied: boolean;
  importsClips: boolean;
  /** The importer adds its rest pose, as "RESET". */
  hasReset: boolean;
  /** All that the importer saves to files: clips, meshes and materials. */
  saved: string[];
  ranges: Ranges;
  /** Takes that slices are cut from. Godot keeps them too, and motionqc only if a state plays them. */
  sliced: Set<string>;
}

const INVALID_IN_NAMES = /[.:@/"%,[]/g;

/** A take's name in Godot 3 and in the first versions of 4. */
export const withSignsDropped = (take: string): string => take.replace(INVALID_IN_NAMES, '');

/** A name without its hint, such as "-loop" or "$cycle", which digits may follow; undefined if it has none. */
function withoutHint(name: string, hint: string): string | undefined {
  const stem = name.replace(/(?<![\d\s_])[\d\s_]+$/, '');
  if (stem.toLowerCase().includes(`$${hint}`)) return name.replaceAll(`$${hint}`, '');
  return new RegExp(`[-_]${hint}$`, 'i').test(stem)
    ? stem.slice(0, -hint.length - 1) + name.slice(stem.length)
    : undefined;
}

/** The takes by the names that Godot gives them, with the loop mode that those names ask for. */
function nameTakes(takes: TakeList['takes'], usesHints: boolean, isGodot3: boolean): Map<string, ImportedClip> {
  const valid = new Map<string, ImportedClip>();
  const looped = isGodot3 ? /^(loop|cycle)|(loop|cycle)$/ : /^(loop|cycle)|(loop|cycle)$/i;
  for (const [at, { name, seconds }] of takes.entries()) {
    const wanted = name === `animation_${at}` ? 'Animation' : name.replace(INVALID_IN_NAMES, isGodot3 ? '' : '_');
    let free = wanted;
    for (let copy = 2; valid.has(free); copy++) free = `${wanted}${copy}`;
    valid.set(free, { clip: name, seconds, loopMode: looped.test(name) ? LINEAR : undefined });
  }
  for (const [name, take] of usesHints && !isGodot3 ? [...valid] : []) {
    const plain = ['loop_mode', 'loop', 'cycle'].map((hint) => withoutHint(name, hint)).find(Boolean);
    if (!plain) continue;
    take.loopMode = LINEAR;
    if (!valid.has(plain) && valid.delete(name)) valid.set(plain, take);
  }
  return valid;
}

function savedPath(settings: Table, prefix: string): string[] | undefined {
  const [isSaved, ...paths] = ['enabled', 'path', 'fallback_path'].map((key) =>
    settings.get(`${prefix}save_to_file/${key}`),
  );
  return isSaved === true ? paths.flatMap((path) => textIn(path) || []) : undefined;
}

function addSlices(model: ImportedModel, take: ImportedClip, settings: Table, params: Table): void {
  const fps = Math.max(numberIn(params.get('animation/fps')) ?? 30, 1);
  const origin = params.get('animation/trimming') === true ? 'first key' : 'timeline';
  const amount = Math.min(numberIn(settings.get('slices/amount')) ?? 0, settings.size);
  for (let slice = 1; slice <= amount; slice++) {
    const name = textIn(settings.get(`slice_${slice}/name`));
    const [first, last, loopMode] = ['start_frame', 'end_frame', 'loop_mode'].map(
      (key) => numberIn(settings.get(`slice_${slice}/${key}`)) ?? 0,
    );
    // Godot makes nothing of these either.
    if (!name || first >= last) continue;
    model.ranges[name] = { take: take.clip, frames: [first, last], fps, origin };
    const savedAs = savedPath(settings, `slice_${slice}/`);
    model.clips.set(name, { clip: name, loopMode, seconds: (last - first) / fps, savedAs });
    model.sliced.add(take.clip);
  }
}

/** Reads a model's .import file, or takes the importer's defaults if it has none. */
export async function importModel(files: ProjectFiles, file: string, isGodot3: boolean): Promise<ImportedModel> {
  const sidecar = files.find(`${file}.import`);
  const text = (sidecar && files.text(sidecar)) ?? '';
  const sections = sidecar ? parseSections(files, sidecar, text) : [];
  const [remap, params] = ['remap', 'params'].map(
    (wanted): Table => sections.find(({ tag }) => tag === wanted)?.properties ?? new Map(),
  );
  const subresources = tableIn(params.get('_subresources'));
  const listing = isModelName(file) ? await files.takes(file) : `motionqc does not read ${basename(file)}`;
  const takes = typeof listing === 'string' || params.get('animation/import') === false ? [] : listing.takes;
  const isScripted = ['import_script/path', 'nodes/custom_script'].some((key) => textIn(params.get(key)));
  // Godot 3 names an FBX's takes in its own way, and may cut clips from one called "default".
  const isRenamed = isGodot3 && (/\.fbx$/i.test(file) || Number(params.get('animation/clips/amount')) > 0);
  const maker = isScripted ? 'an import script' : isRenamed && 'the importer of Godot 3';
  const mapped = [...tableIn(subresources.get('nodes')).values()]
    .map(tableIn)
    .find((node) => node.get('retarget/bone_map'));
  const model: ImportedModel = {
    file,
    uid: textIn(remap.get('uid')),
    clips: nameTakes(takes, params.get('nodes/use_name_suffixes') !== false, isGodot3),
    unknown: typeof listing === 'string' ? listing : maker ? `${maker} may make or rename it` : undefined,
    retarget: mapped && { ...sections[0], properties: mapped },
    hasJoints: typeof listing === 'string' || listing.hasJoints,
    isScaleApplied: !isGodot3 && params.get('nodes/apply_root_scale') !== false,
    importsClips: params.get('animation/import') !== false,
    hasReset: params.get('animation/import_rest_as_RESET') === true,
    saved: [...text.matchAll(/save_to_file\/\w*path": "([^"\n]+)"/g)].map(([, path]) => path),
    scale: Math.abs(numberIn(params.get('nodes/root_scale')) || 1),
    ranges: Object.create(null),
    sliced: new Set(),
  };
  const animations = tableIn(subresources.get('animations'));
  for (const [name, take] of [...model.clips]) {
    if (params.get('animation/storage')) take.savedAs = [`${name}.anim`, `${name}.tres`];
    const stored = animations.get(name) ?? animations.get(withSignsDropped(take.clip));
    if (!stored) continue;
    // Settings that were stored outweigh the name.
    const settings = tableIn(stored);
    Object.assign(take, {
      loopMode: numberIn(settings.get('settings/loop_mode')) ?? ONCE,
      savedAs: savedPath(settings, ''),
    });
    addSlices(model, take, settings, params);
  }
  return model;
}

/** What a clip's loop mode says of it. */
export function loopLayer(file: string, clip: string, loopMode: number): Layer {
  const repeats = loopMode === PING_PONG ? ({ cycle: 'ping-pong' } as const) : { isWrapped: true };
  return layerOf(file, loopMode === ONCE ? { playsOnce: true } : repeats, clip);
}

export function layersOf({ file, clips, scale, ranges, importsClips }: ImportedModel): Layer[] {
  if (!isModelName(file)) return [];
  const layers = [...clips.values()].flatMap(({ clip, loopMode }) =>
    loopMode === undefined ? [] : loopLayer(file, clip, loopMode),
  );
  const unplayed = { evidence: 'its import settings leave animation out', confidence: 1 };
  if (!importsClips) layers.push(layerOf(file, { unplayed }));
  if (scale !== 1) layers.push(layerOf(file, { scale }));
  if (Object.keys(ranges).length > 0) layers.push(layerOf(file, { ranges: { ...ranges } }));
  return layers;
}
