import { resolve } from 'pathe';
import { isRunError, toErrorRecord } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import { displayPath } from '../base/paths.js';
import { layersFor, mergeLayers, type Settings } from '../config/settings.js';
import { type Binding, bindClip } from '../edit/bind.js';
import { withTracks } from '../edit/keys.js';
import { cutClip } from '../edit/slice.js';
import type { Clip } from '../formats/clip.js';
import { firstBrokenKey } from '../measure/keys.js';
import { SampledClip } from '../measure/sampled-clip.js';
import { inferTimeline } from '../motion/timeline.js';
import { readClipName } from '../profile/clip-name.js';
import { clipId } from '../profile/identity.js';
import { kindOf } from '../profile/kind.js';
import { Character } from '../rig/character.js';
import { isHumanoid } from '../rig/roles.js';
import { asImported } from '../states/as-imported.js';
import { findClips } from '../states/find-clip.js';
import type { Member, Obstacle, OpenSet, OpenState, StoredClip } from '../states/open-set.js';
import { layered, withLayers } from '../states/overlay.js';
import type { ClipUse, StateSet } from '../states/state-set.js';
import { movedBy, type OpenFile, openFile } from './open.js';
import { type Project, withoutSettings } from './project.js';
import { fitOnto, isOnNodesOf, movesObjectsOf, RETARGETED, retargetedOnto } from './set-skeleton.js';

/** So many of a set's files are tried as its character. */
const MOST_BODIES = 6;

export interface OpenedSet {
  set: OpenSet;
  /** The file of its character. */
  body?: OpenFile;
  /** The settings that a clip has in its own file. */
  settingsOf(stored: StoredClip): Settings;
}

const clipsIn = lazy((file: OpenFile): StoredClip[] => {
  const { asset, model, character } = file;
  const idOf = lazy((keys: Clip) => clipId(model, keys, asset.format === 'bvh'));
  return model.clips.map((keys) => ({
    path: asset.path,
    format: asset.format,
    model,
    keys,
    label: readClipName(character, keys).text,
    id: () => idOf(keys),
  }));
});

/** By absolute path: the set's files, and after them the models that lend them a mesh. */
async function openFiles(
  project: Project,
  definition: StateSet,
  given: OpenFile[],
  unreadable: OpenSet['unreadable'],
): Promise<Map<string, OpenFile>> {
  const { config } = project;
  const uses = definition.states
    .flatMap(({ members }) => members.flatMap(withLayers))
    .filter(({ unknown }) => !unknown);
  const named = uses.flatMap(({ file }) => file ?? []);
  const own =
    named.length < uses.length
      ? definition.files
      : [...definition.files.slice(0, uses.length > 0 ? MOST_BODIES : 0), ...named];
  const lenders = own.flatMap((path) => mergeLayers(layersFor(config, path)).mesh ?? []);
  const files = new Map<string, OpenFile>();
  for (const absolute of new Set([...own, ...lenders])) {
    const path = displayPath(config.cwd, absolute);
    try {
      const known = given.find(({ asset }) => resolve(config.cwd, asset.path) === absolute);
      files.set(absolute, known ?? (await openFile(withoutSettings(project, 'mesh'), path, definition)));
    } catch (error) {
      if (isRunError(error)) throw error;
      unreadable.push({ path, error: toErrorRecord(error) });
    }
  }
  return files;
}

function lookUp(use: ClipUse, { files: own }: StateSet, files: Map<string, OpenFile>): StoredClip | Obstacle {
  if (use.unknown) return { use, kind: 'unplayable', reason: use.unknown };
  const among = (use.file ? [use.file] : own).flatMap((path) => files.get(path) ?? []).flatMap(clipsIn);
  const found = findClips(use.clip, among);
  if (found.length === 1) return found[0];
  return found.length === 0 ? { use, kind: 'missing', among } : { use, kind: 'ambiguous', among: found };
}

/** Of the files with a mesh, the one that most of the clips fit. Where the engine retargets, any file will do. */
function chooseBody(
  files: OpenFile[],
  used: OpenFile[],
  fit: (file: OpenFile, body: OpenFile) => unknown,
  retargets?: boolean,
): OpenFile | undefined {
  const meshed = files.filter(({ model }) => model.parts.length > 0 && model.rig.joints.length > 0);
  if (retargets && meshed[0] && isHumanoid(meshed[0].character.roles)) return meshed[0];
  const candidates = new Set([...meshed.slice(0, MOST_BODIES), ...meshed.filter((file) => used.includes(file))]);
  if (candidates.size === 0 || retargets) for (const file of used) candidates.add(file);
  let best: { body: OpenFile; fits: number } | undefined;
  for (const body of [...candidates].slice(0, 2 * MOST_BODIES)) {
    const fits = used.filter((file) => typeof fit(file, body) !== 'string').length;
    if (!best || fits > best.fits) best = { body, fits };
    if (fits === used.length) break;
  }
  return best?.body;
}

/** The keys that a use plays on the body, or what is in the way. Without a binding, the clip is the body's own. */
function keysFor(
  use: ClipUse,
  stored: StoredClip,
  [file, body]: OpenFile[],
  fit: Binding | string | undefined,
  { retargets, engine }: StateSet,
): Clip | Obstacle {
  const unplayable = (reason: string): Obstacle => ({ use, kind: 'unplayable', stored, reason });
  if (firstBrokenKey(stored.keys)) return unplayable('a key is not a finite number');
  const { times, fps } = inferTimeline(stored.model, stored.keys);
  if (use.range && use.range[1] >= times.length) return { use, kind: 'range', stored, frames: times.length };
  if (typeof fit === 'string' && !retargets)
    return engine && movesObjectsOf(file, body)
      ? unplayable('it moves objects of the character, and none of its joints')
      : { use, kind: 'skeleton', stored, detail: fit };
  const bound =
    typeof fit === 'string'
      ? retargetedOnto(file, stored.keys, body)
      : fit
        ? bindClip(stored.model, stored.keys, body.model, fit)
        : stored.keys;
  if (!bound) return unplayable('the engine retargets it between skeletons that are not both known as humanoids');
  const named = { ...withTracks(bound, bound.tracks), name: stored.label, declaredFps: fps };
  return use.range ? cutClip(named, times[use.range[0]], times[use.range[1]]) : named;
}

function toMember(use: ClipUse, stored: StoredClip, clip: SampledClip, settings: Settings): Member | Obstacle {
  const kind = kindOf(clip).value;
  if (kind === 'additive' && !use.over)
    return { use, kind: 'unplayable', stored, reason: 'an additive clip is no whole pose' };
  const { speed = 1, offset = 0, offsetFrames } = use;
  const share = offsetFrames === undefined ? offset : offsetFrames / (clip.frames - 1 || 1);
  const loop = use.loop ?? kind === 'loop';
  const clock = { duration: clip.motion.clip.duration, speed, loop, offset: share % 1, isPingPong: use.isPingPong };
  const isDeclaredLoop = settings.isWrapped || settings.kind === 'loop' || settings.cycle !== undefined;
  return { use, stored, clip, clock, isDeclaredLoop };
}

/** What a state declares overrides what the clip's settings say, and what would be inferred. */
function factsFor(use: ClipUse, settings: Settings): Settings {
  const { loop, range, over } = use;
  if (over && settings.kind === 'additive') return factsFor(use, { ...settings, kind: undefined });
  if (settings.kind === 'additive' || settings.kind === 'pose') return settings;
  if (loop === undefined) return range ? { ...settings, kind: undefined, playsOnce: undefined } : settings;
  return loop ? { ...settings, kind: 'loop' } : { ...settings, kind: undefined, cycle: undefined, playsOnce: true };
}

/** Reads a set's files and puts its clips on its character. `given` stand in for the files at their paths. */
export async function openSet(project: Project, definition: StateSet, given: OpenFile[] = []): Promise<OpenedSet> {
  const { retargets } = definition;
  const unreadable: OpenSet['unreadable'] = [];
  const files = await openFiles(project, definition, given, unreadable);
  const fileOf = new Map([...files.values()].flatMap((file) => clipsIn(file).map((stored) => [stored, file])));
  const settingsOf = (stored: StoredClip): Settings =>
    mergeLayers(fileOf.get(stored)?.layers ?? [], [stored.keys.name, stored.label]);

  const states = new Map(
    definition.states.map((own): [string, OpenState] => [
      own.name,
      { name: own.name, definition: own, members: [], obstacles: [] },
    ]),
  );
  const found = [...states.values()].flatMap((state) =>
    state.definition.members.flatMap((use) => {
      const stored = lookUp(use, definition, files);
      if ('kind' in stored) state.obstacles.push(stored);
      return 'kind' in stored ? [] : { state, use, stored, file: fileOf.get(stored) as OpenFile };
    }),
  );

  const fits = lazy((body: OpenFile) =>
    lazy((file: OpenFile) => (file === body || isOnNodesOf(file, body) ? undefined : fitOnto(file, body, definition))),
  );
  const body =
    found.length > 0
      ? chooseBody(
          [...files.values()],
          found.map(({ file }) => file),
          (file, own) => fits(own)(file),
          retargets,
        )
      : undefined;
  if (!body) return { set: { definition, states, unreadable }, settingsOf };

  const keysOf = lazy((use: ClipUse): Clip | Obstacle => {
    const stored = lookUp(use, definition, files);
    if ('kind' in stored) return stored;
    const file = fileOf.get(stored) as OpenFile;
    const keys = keysFor(use, stored, [file, body], fits(body)(file), definition);
    return 'kind' in keys ? keys : asImported(movedBy(body, keys)[0], keys, use);
  });
  const played = found.flatMap(({ state, use, stored }) => {
    const obstacles = withLayers(use)
      .map(keysOf)
      .filter((keys) => 'kind' in keys);
    state.obstacles.push(...obstacles);
    if (obstacles.length > 0) return [];
    const ready = (own: ClipUse): Clip => keysOf(own) as Clip;
    return { state, use, stored, keys: layered(movedBy(body, ready(use))[0], use, ready) };
  });
  const [{ model, facts, name }] = played.length > 0 ? movedBy(body, played[0].keys) : [body.character];
  const character = new Character({ ...model, clips: played.map(({ keys }) => keys) }, body.asset.path, facts, name);
  const clips: SampledClip[] = played.map(({ use, stored, keys }, at) => {
    const siblings = (): SampledClip[] => clips.filter((_, other) => other !== at);
    const doubt = typeof fits(body)(fileOf.get(stored) as OpenFile) === 'string' ? RETARGETED : undefined;
    return new SampledClip(character, keys, { doubt, ...factsFor(use, settingsOf(stored)) }, undefined, siblings);
  });
  for (const [at, { state, use, stored }] of played.entries()) {
    const member = toMember(use, stored, clips[at], settingsOf(stored));
    if ('kind' in member) state.obstacles.push(member);
    else state.members.push(member);
  }
  return { set: { definition, character, states, unreadable }, body, settingsOf };
}
