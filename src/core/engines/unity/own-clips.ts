import { parse } from 'pathe';
import { groupBy } from '../../base/group.js';
import type { Layer } from '../../config/config.js';
import type { ClipUse } from '../../states/state-set.js';
import { layerOf, type ProjectFiles } from '../project-files.js';
import { storeLayer } from '../stored-clips.js';
import { factsOf, type Root, useOf } from './clip-settings.js';
import { readClips, type UnityClip } from './curves.js';
import {
  ANIMATOR_CLASS,
  movesMuscle,
  movesShape,
  movesTransform,
  PROPERTIES,
  type StoreDetails,
  transformAt,
} from './decode.js';
import type { PlacedNode } from './stand-in.js';
import type { Fields } from './yaml.js';

// Clips that are assets of their own, or lie in a controller: what each moves, and the model that each is judged on.

/** SpriteRenderer, CanvasRenderer, Canvas, RectTransform and CanvasGroup. */
const FLAT_CLASSES = [212, 222, 223, 224, 225];

const DOUBTS = {
  muscles: { evidence: 'its muscles are turned into joint angles as for a standard avatar', keepsBreaks: true },
  objects: { evidence: 'it moves objects of a scene, and where the scene puts them is not read' },
};

export interface OwnClip {
  file: string;
  id: string;
  /** No other clip in its file has it. */
  name: string;
  /** Joints and shapes by their paths, a humanoid, or nothing that is judged. */
  moves: 'nodes' | 'muscles' | 'nothing';
  paths: string[];
  /** It also drives a sprite or a part of an interface. */
  isFlat: boolean;
  settings: Fields;
  root?: Root;
  unknown?: string;
}

/** The model that plays a clip; or with none, the clips that share its stand-in. */
type Player =
  | ({ model: string; hasSkin: boolean } & Pick<StoreDetails, 'topScale' | 'roles'>)
  | { model?: undefined; group: Set<OwnClip> };

function summaryOf({ curves, settings, isCompressed }: UnityClip): Omit<OwnClip, 'file' | 'id' | 'name'> {
  const paths = [...new Set(curves.filter((own) => movesTransform(own) || movesShape(own)).map(({ path }) => path))];
  const isHumanoid = curves.some(movesMuscle);
  const animated = curves.filter(({ classId }) => classId === ANIMATOR_CLASS).map(({ attribute }) => attribute);
  const has = (prefix: string): boolean => animated.some((attribute) => attribute.startsWith(prefix));
  // Whether the Animator's own object carries on from cycle to cycle is the Animator's to say.
  const generic = has('MotionT.') ? 'motion node' : has('RootT.') ? 'node' : paths.includes('') ? undefined : 'none';
  return {
    moves: isHumanoid ? 'muscles' : paths.length > 0 || isCompressed ? 'nodes' : 'nothing',
    paths,
    isFlat: curves.some(({ classId }) => FLAT_CLASSES.includes(classId)),
    settings,
    root: isHumanoid ? 'body' : generic,
    unknown: isCompressed ? 'its rotations are compressed, as only a legacy clip’s are' : undefined,
  };
}

export class OwnClips {
  readonly #files: ProjectFiles;
  readonly #byFile = new Map<string, Map<string, OwnClip> | undefined>();
  readonly #players = new Map<OwnClip, Player[]>();

  constructor(files: ProjectFiles) {
    this.#files = files;
  }

  /** The clips of a file by their ids; undefined if it is not stored as text. */
  in(file: string): Map<string, OwnClip> | undefined {
    if (this.#byFile.has(file)) return this.#byFile.get(file);
    const clips = readClips(this.#files, file);
    const names = new Set<string>();
    const summaries = [...(clips ?? [])].map(([id, clip]): [string, OwnClip] => {
      // The editor shows an asset under the name of its file.
      const wanted = (clips?.size === 1 && /\.anim$/i.test(file) ? '' : clip.name) || parse(file).name;
      const name = names.has(wanted) ? `${wanted} (fileID ${id})` : wanted;
      names.add(name);
      return [id, { file, id, name, ...summaryOf(clip) }];
    });
    this.#byFile.set(file, clips && new Map(summaries));
    return this.#byFile.get(file);
  }

  static useOf({ file, name, settings, root, unknown }: OwnClip): ClipUse {
    return { clip: name, ...useOf(settings, root), ...(unknown ? { unknown } : { file }) };
  }

  playOn(clips: OwnClip[], player: Player): void {
    for (const clip of clips) this.#players.set(clip, [...(this.#players.get(clip) ?? []), player]);
  }

  /** Clips that follow one another need the same nodes, and so do the clips that follow any of those elsewhere. */
  playAlone(clips: OwnClip[]): void {
    const others = (clip: OwnClip): Player[] => (this.#players.get(clip) ?? []).filter(({ model }) => model);
    const known = clips.flatMap((clip) => this.#players.get(clip) ?? []);
    const group = new Set([...clips, ...known.flatMap((player) => ('group' in player ? [...player.group] : []))]);
    for (const clip of group) this.#players.set(clip, [...others(clip), { group }]);
  }

  /** The objects that clips move, each at rest where the first to move it starts it. */
  #placed(group: Set<OwnClip>): PlacedNode[] {
    const nodes = new Map<string, PlacedNode>();
    for (const { file, id } of group) {
      const clip = readClips(this.#files, file)?.get(id) as UnityClip;
      for (const curve of clip.curves.filter(movesTransform)) {
        const [value] = transformAt(curve, [clip.start]);
        const property = PROPERTIES[curve.kind as keyof typeof PROPERTIES];
        // An object that grows from nothing has no size to go by.
        const isUsable = value.every(Number.isFinite) && (property !== 'scale' || value.every((part) => part > 0));
        nodes.set(curve.path, { path: curve.path, ...(isUsable && { [property]: value }), ...nodes.get(curve.path) });
      }
    }
    return [...nodes.values()];
  }

  /** The files whose clips are played, and their settings. */
  stores(): { stores: string[]; layers: Layer[] } {
    const placed = new Map<Set<OwnClip>, PlacedNode[] | undefined>();
    const nodesOf = (group: Set<OwnClip>): PlacedNode[] | undefined => {
      if (!placed.has(group))
        placed.set(group, [...group].some(({ moves }) => moves === 'muscles') ? undefined : this.#placed(group));
      return placed.get(group);
    };
    const byFile = groupBy(this.#players.keys(), ({ file }) => file);
    const layers = [...byFile].flatMap(([file, clips]) => {
      const plays = clips.flatMap((clip) => (this.#players.get(clip) ?? []).map((player) => ({ clip, player })));
      const stores = [...groupBy(plays, ({ player }) => player.model)].map(([model, own]) => {
        const [{ player }] = own;
        const details: StoreDetails = {
          clips: Object.fromEntries(own.map(({ clip }) => [clip.id, clip.name])),
          ...('group' in player
            ? { nodes: nodesOf(player.group) }
            : { topScale: player.topScale, roles: player.roles }),
        };
        return { engine: 'unity' as const, model, details };
      });
      const [{ player: first }] = plays;
      const isOfObjects = 'group' in first ? stores[0].details.nodes !== undefined : !first.hasSkin;
      return [
        storeLayer(file, stores),
        layerOf(file, { engineRoles: stores[0].details.roles }),
        ...(isOfObjects ? [layerOf(file, { doubt: DOUBTS.objects })] : []),
        ...clips.map(({ name, moves, settings, root }) =>
          layerOf(file, { ...factsOf(settings, root), ...(moves === 'muscles' && { doubt: DOUBTS.muscles }) }, name),
        ),
      ];
    });
    return { stores: [...byFile.keys()], layers };
  }
}
