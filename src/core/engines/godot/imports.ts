import { basename } from 'pathe';
import type { Layer } from '../../config/config.js';
import type { Ranges } from '../../edit/split.js';
import { isModelName } from '../../formats/read.js';
import type { TakeList } from '../../formats/take-list.js';
import { layerOf, type ProjectFiles } from '../project-files.js';
import { numberIn, parseSections, type Table, tableIn, textIn } from './text-format.js';

/** Animation.LoopMode. */
export const [ONCE, LINEAR, PING_PONG] = [0, 1, 2];

export interface ImportedClip {
  /** Its name in motionqc. */
  clip: string;
  /** Undefined where nobody chose one, so that it plays once. */
  loopMode?: number;
  seconds?: number;
  /** The resource that the importer saves it as. */
  savedAs?: string;
}

/** A model as Godot's importer turns it out. */
export interface ImportedModel {
  file: string;
  /** By their names in Godot. */
  clips: Map<string, ImportedClip>;
  /** Why it may have clips that are not among those. */
  unknown?: string;
  /** It is fitted to a common skeleton by a bone map. */
  isRetargeted: boolean;
  scale: number;
  ranges: Ranges;
  /** Takes that slices are cut from. Godot keeps them too, and motionqc only if a state plays them. */
  sliced: Set<string>;
}

const INVALID_IN_NAMES = /[.:@/"%,[]/g;

/** A name without its hint, such as "-loop" or "$cycle", which digits may follow; undefined if it has none. */
function withoutHint(name: string, hint: string): string | undefined {
  const stem = name.replace(/(?<![\d\s_])[\d\s_]+$/, '');
  if (stem.toLowerCase().includes(`$${hint}`)) return name.replaceAll(`$${hint}`, '');
  return new RegExp(`[-_]${hint}$`, 'i').test(stem)
    ? stem.slice(0, -hint.length - 1) + name.slice(stem.length)
    : undefined;
}

/** The takes by the names that Godot gives them, with the loop mode that those names ask for. */
function nameTakes(takes: TakeList['takes'], usesHints: boolean): Map<string, ImportedClip> {
  const valid = new Map<string, ImportedClip>();
  for (const { name, seconds } of takes) {
    const wanted = name.replace(INVALID_IN_NAMES, '_');
    let free = wanted;
    for (let copy = 2; valid.has(free); copy++) free = `${wanted}${copy}`;
    valid.set(free, { clip: name, seconds, loopMode: /^(loop|cycle)|(loop|cycle)$/i.test(name) ? LINEAR : undefined });
  }
  for (const [name, take] of usesHints ? [...valid] : []) {
    const plain = ['loop_mode', 'loop', 'cycle'].map((hint) => withoutHint(name, hint)).find(Boolean);
    if (!plain) continue;
    take.loopMode = LINEAR;
    if (!valid.has(plain) && valid.delete(name)) valid.set(plain, take);
  }
  return valid;
}

function savedPath(settings: Table, prefix: string): string | undefined {
  const [isSaved, fallback, path] = ['enabled', 'fallback_path', 'path'].map((key) =>
    settings.get(`${prefix}save_to_file/${key}`),
  );
  return isSaved === true ? textIn(fallback) || textIn(path) : undefined;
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
export async function importModel(files: ProjectFiles, file: string): Promise<ImportedModel & { uid?: string }> {
  const sidecar = files.find(`${file}.import`);
  const sections = sidecar ? parseSections(files, sidecar, files.text(sidecar) ?? '') : [];
  const [remap, params] = ['remap', 'params'].map(
    (wanted): Table => sections.find(({ tag }) => tag === wanted)?.properties ?? new Map(),
  );
  const subresources = tableIn(params.get('_subresources'));
  const listing = isModelName(file) ? await files.takes(file) : `motionqc does not read ${basename(file)}`;
  const takes = typeof listing === 'string' || params.get('animation/import') === false ? [] : listing.takes;
  const script = textIn(params.get('import_script/path')) ? 'an import script may make or rename it' : undefined;
  const model: ImportedModel = {
    file,
    clips: nameTakes(takes, params.get('nodes/use_name_suffixes') !== false),
    unknown: typeof listing === 'string' ? listing : script,
    isRetargeted: [...tableIn(subresources.get('nodes')).values()].some((node) =>
      tableIn(node).get('retarget/bone_map'),
    ),
    scale: Math.abs(numberIn(params.get('nodes/root_scale')) || 1),
    ranges: Object.create(null),
    sliced: new Set(),
  };
  const animations = tableIn(subresources.get('animations'));
  for (const [name, take] of [...model.clips]) {
    const stored = animations.get(name);
    if (!stored) continue;
    // Settings that were stored outweigh the name.
    const settings = tableIn(stored);
    Object.assign(take, {
      loopMode: numberIn(settings.get('settings/loop_mode')) ?? ONCE,
      savedAs: savedPath(settings, ''),
    });
    addSlices(model, take, settings, params);
  }
  return { ...model, uid: textIn(remap.get('uid')) };
}

export function layersOf({ file, clips, scale, ranges }: ImportedModel): Layer[] {
  if (!isModelName(file)) return [];
  const layers = [...clips.values()].flatMap(({ clip, loopMode }) => {
    if (loopMode === undefined) return [];
    const repeats = loopMode === PING_PONG ? ({ cycle: 'ping-pong' } as const) : { isWrapped: true };
    return layerOf(file, loopMode === ONCE ? { playsOnce: true } : repeats, clip);
  });
  if (scale !== 1) layers.push(layerOf(file, { scale }));
  if (Object.keys(ranges).length > 0) layers.push(layerOf(file, { ranges: { ...ranges } }));
  return layers;
}
