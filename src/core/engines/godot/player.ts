import { lazy } from '../../base/lazy.js';
import { highest } from '../../base/series.js';
import { isModelName } from '../../formats/read.js';
import type { ClipUse } from '../../states/state-set.js';
import { lengthOf, loopModeOf, ONCE, tracksOf } from './animation.js';
import { type ImportedClip, type ImportedModel, withSignsDropped } from './imports.js';
import { propertyOf, type Resources, type Target, type Unopened } from './resources.js';
import type { Holding } from './shown.js';
import { looseName } from './sockets.js';
import type { Stores } from './stores.js';
import { boneMapOf, type Subject, Subjects } from './subjects.js';
import { keyed, type Section, tableIn, textIn, type Value } from './values.js';

/** A clip as a player holds it. Without a use, it moves nothing of the character. */
export interface Held {
  use?: ClipUse;
  loopMode?: number;
  seconds?: number;
}

/** What the players of one project share. */
export interface Game {
  resources: Resources;
  stores: Stores;
  /** The clips of models, by the files that the importer saves them to. */
  saved: Map<string, [ImportedModel, ImportedClip]>;
  /** Whether any script holds this text. */
  scriptsSay(text: string): boolean;
}

type Stored = { holder: Section; value: Value };
/** A model's clips, those that Godot's own files hold, or why they are not known. */
type Library = ImportedModel | Map<string, Stored> | Unopened;

/** How a script adds clips to a player, gives a tree another player, or makes a tree's graph. */
const REWIRES = [
  ...['add_animation', 'AddAnimation'],
  ...['.anim_player =', 'set_animation_player(', '.AnimPlayer ='],
  ...['AnimationNodeAnimation.new(', 'new AnimationNodeAnimation'],
];

/** A lost file fails the set that names it. Any other is only not known. */
const blocked = (clip: string, { path, reason, isLost }: Unopened): Held => ({
  use: isLost ? { clip, file: path } : { clip, unknown: reason },
});

const storedIn = (holder: Section, entries: Iterable<[string, Value]>): [string, Stored][] =>
  [...entries].map(([name, value]) => [name, { holder, value }]);

/** An AnimationPlayer, or a tree that holds its own clips. It finds them by their names, "clip" or "library/clip". */
export class Player {
  readonly node: Target[];
  /** The character: what most of its clips move. */
  readonly subject?: Subject;
  readonly #game: Game;
  readonly #subjects: Subjects;
  readonly #libraries = new Map<string, Library>();
  /** In Godot 3, the model's own clips, to which the scene's are added. Else what stands behind all that is not found. */
  #source?: ImportedModel | Unopened;

  /** The node at `path` in the scene in `file`. */
  constructor(game: Game, file: string, path: string) {
    const { resources } = game;
    this.#game = game;
    this.node = resources.nodeAt(file, path);
    const root = resources.walk(file, path, textIn(propertyOf(this.node, 'root_node')?.value) ?? '..');
    this.#subjects = new Subjects(resources, file, root);
    this.#readLibraries();

    const votes = new Map<Subject, number>();
    const vote = (subject: Subject | undefined, weight: number): void => {
      if (subject) votes.set(subject, (votes.get(subject) ?? 0) + weight);
    };
    for (const [, animation] of this.#animations()) for (const [subject] of this.#movedBy(animation)) vote(subject, 1);
    // A model's own clips are made for it, and a library's for the model or the skeleton under the root.
    const hasImported = [this.#source, ...this.#libraries.values()].some((own) => own && !(own instanceof Map));
    const home = [this.node.at(-1), resources.nodeAt(file, root).at(-1)].find((part) => part && 'model' in part);
    if (home && 'model' in home) vote(this.#subjects.ofModel(home.model), hasImported ? home.model.clips.size + 1 : 0);
    this.subject = highest([...votes], ([{ isSkeletal }, count]) => count + (isSkeletal && count > 0 ? 1e9 : 0))?.[0];
  }

  #readLibraries(): void {
    const { resources } = this.#game;
    for (const part of this.node.toReversed()) {
      if (!('section' in part)) {
        this.#source = 'model' in part ? part.model : part;
        continue;
      }
      const { section } = part;
      const all = section.properties.get('libraries');
      if (all) {
        this.#libraries.clear();
        if (!this.#source || 'clips' in this.#source || !this.#source.isLost) this.#source = undefined;
      }
      for (const [name, value] of [...tableIn(all), ...keyed(section.properties, /^libraries\/(.*)$/s)]) {
        const target = resources.follow(section, value);
        if (name === '' && this.#source && 'clips' in this.#source) this.#source = undefined;
        if (!target) this.#libraries.delete(name);
        else if (!('section' in target)) this.#libraries.set(name, 'model' in target ? target.model : target);
        else
          this.#libraries.set(name, new Map(storedIn(target.section, tableIn(target.section.properties.get('_data')))));
      }
      // Godot 3 has no libraries.
      const [loose, before] = [keyed(section.properties, /^anims\/(.+)$/s), this.#libraries.get('')];
      if (loose.length > 0)
        this.#libraries.set('', new Map([...(before instanceof Map ? before : []), ...storedIn(section, loose)]));
    }
  }

  #savedClip({ holder, value }: Stored): [ImportedModel, ImportedClip] | undefined {
    return this.#game.saved.get(this.#game.resources.pathOf(holder, value) ?? '');
  }

  /** Those that Godot's own files hold, by their names in their libraries. */
  #animations(): [string, Section][] {
    return [...this.#libraries.values()].flatMap((library) =>
      [...(library instanceof Map ? library : [])].flatMap(([name, { holder, value }]): [string, Section][] => {
        const target = this.#game.resources.follow(holder, value);
        return target && 'section' in target ? [[name, target.section]] : [];
      }),
    );
  }

  /** How many of an animation's tracks move each thing. */
  readonly #movedBy = lazy((animation: Section): Map<Subject, number> => {
    const counts = new Map<Subject, number>();
    for (const track of tracksOf(this.#game.resources.files, animation)) {
      const subject = this.#subjects.of(track);
      if (subject) counts.set(subject, (counts.get(subject) ?? 0) + 1);
    }
    return counts;
  });

  #isCompressed(animation: Section): boolean {
    return animation.properties.has('_compression');
  }

  /** Has every stored animation judged, on the character if it moves that. RESET is the editor's pose, and no clip. */
  addToStores(): void {
    const { resources, saved, stores } = this.#game;
    for (const [name, animation] of this.#animations()) {
      const moved = this.#movedBy(animation);
      const subject =
        this.subject && moved.has(this.subject) ? this.subject : highest(moved, ([, count]) => count)?.[0];
      if (!subject || name === 'RESET' || saved.has(animation.file)) continue;
      const reason = subject.obstacle?.reason ?? (this.#isCompressed(animation) && 'their tracks are compressed');
      if (reason) resources.files.skip({ file: animation.file }, `animations in it are not judged: ${reason}`);
      else stores.add(animation, name, subject);
    }
  }

  /** The names of all its clips. */
  names(): string[] {
    const libraries = [...this.#libraries, ...(this.#source ? [['', this.#source] as const] : [])];
    return libraries.flatMap(([prefix, library]) =>
      [...(library instanceof Map ? library : 'clips' in library ? library.clips : [])].map(([name]) =>
        prefix ? `${prefix}/${name}` : name,
      ),
    );
  }

  /** Its clips that are judged, once they are in the stores. */
  holdings(): Omit<Holding, 'isAccounted'>[] {
    const { saved, stores } = this.#game;
    const models = [this.#source, ...this.#libraries.values()].filter((own) => own !== undefined && 'clips' in own);
    return [
      ...models.flatMap(({ file, clips }) => [...clips].map(([name, { clip }]) => ({ name, file, clip }))),
      ...this.#animations().flatMap(([name, animation]) => {
        const [{ file }, imported] = saved.get(animation.file) ?? [animation];
        const clip = imported?.clip ?? stores.nameOf(animation);
        return clip === undefined ? [] : { name, file, clip };
      }),
    ];
  }

  /** The names that the character's own file may have for a bone, which Godot may have mapped or changed. */
  boneNames(bone: string): string[] {
    const model = this.subject?.model;
    const map = model && boneMapOf(this.#game.resources, model);
    const name = typeof map === 'object' && Object.hasOwn(map.bones, bone) ? map.bones[bone] : bone;
    return [...new Set([name, name.replace('_', ':')])];
  }

  #imported(model: ImportedModel, { clip, loopMode, seconds }: ImportedClip): Held {
    if (model.sliced.has(clip)) model.ranges[clip] ??= { take: clip };
    return { use: { clip, file: model.file }, loopMode: loopMode ?? ONCE, seconds };
  }

  #inModel(model: ImportedModel, name: string): Held {
    const clips = [...model.clips.values()];
    const isOld = this.#game.resources.versionOf(model.file) < 402;
    const clip =
      model.clips.get(name) ??
      clips.find((own) =>
        isOld ? looseName(own.clip) === looseName(name) : withSignsDropped(own.clip) === name && own.clip !== name,
      );
    if (clip) return this.#imported(model, clip);
    if (name === 'RESET' && model.hasReset) return {};
    const unknown = model.unknown ?? this.#mayBeAdded();
    if (unknown) return { use: { clip: name, unknown } };
    // Under the name that it has in the file, a clip that Godot renames would be found, and the game finds none.
    const renamed = [...model.clips].find(([, own]) => own.clip === name)?.[0];
    return { use: { clip: renamed ? `${name} (imported as ${renamed})` : name, file: model.file } };
  }

  #mayBeAdded(): string | undefined {
    return REWIRES.some(this.#game.scriptsSay)
      ? 'the player lacks it, and a script adds or rewires animations'
      : undefined;
  }

  #stored(fullName: string, name: string, stored: Stored): Held {
    const saved = this.#savedClip(stored);
    if (saved && isModelName(saved[0].file)) return this.#imported(...saved);
    const target = this.#game.resources.follow(stored.holder, stored.value);
    if (!target || 'model' in target) return { use: { clip: fullName } };
    if ('reason' in target) return blocked(fullName, target);
    const animation = target.section;
    const facts = { loopMode: loopModeOf(animation), seconds: lengthOf(animation) };
    const { subject } = this;
    if (!subject || !this.#movedBy(animation).has(subject)) {
      const isAstray = tracksOf(this.#game.resources.files, animation).some(
        (own) => own.bone && !this.#subjects.of(own),
      );
      return isAstray
        ? { ...facts, use: { clip: fullName, unknown: 'its tracks lead to no skeleton in the scene' } }
        : {};
    }
    if (subject.obstacle) return { ...facts, ...blocked(fullName, subject.obstacle) };
    if (this.#isCompressed(animation))
      return { ...facts, use: { clip: fullName, unknown: 'its tracks are compressed' } };
    return { ...facts, use: { clip: this.#game.stores.add(animation, name, subject), file: animation.file } };
  }

  find(fullName: string): Held {
    const slash = fullName.indexOf('/');
    const [prefix, name] = [fullName.slice(0, Math.max(slash, 0)), fullName.slice(slash + 1)];
    const listed = this.#libraries.get(prefix);
    // A machine passes through it to set properties back, and does not stay.
    if (name === 'RESET' && listed instanceof Map && listed.has(name)) return {};
    const stored = listed instanceof Map ? listed.get(name) : undefined;
    if (stored) return this.#stored(fullName, name, stored);
    const library = listed instanceof Map || !listed ? this.#source : listed;
    if (library && 'reason' in library) return blocked(fullName, library);
    if (library && (library === listed || prefix === '')) return this.#inModel(library, name);
    const isEmpty = !library && this.#libraries.size === 0;
    const unknown = isEmpty ? 'no AnimationPlayer with clips is tied to it' : (library?.unknown ?? this.#mayBeAdded());
    return { use: { clip: fullName, unknown } };
  }
}
