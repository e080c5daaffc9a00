import { basename, dirname, parse } from 'pathe';
import { highest } from '../../base/series.js';
import { readName } from '../../profile/clip-name.js';
import { words } from '../../rig/names.js';
import type { Declaration } from '../../states/declaration.js';
import type { ManifestClip, ManifestFile } from '../inspect/manifest.js';

// A first state set for each character, from what its clips are called. It is a draft for its team to correct.

/** The words that name each state's clip, the likeliest first. */
const ROLES = {
  idle: ['idle', 'stand'],
  walk: ['walk'],
  run: ['run', 'jog'],
  sprint: ['sprint'],
  jump: ['jump'],
  attack: ['attack', 'punch', 'slash', 'kick', 'bite'],
  hit: ['hit', 'hurt', 'damage'],
  death: ['death', 'die', 'dying'],
};
type Role = keyof typeof ROLES;

const GAITS: Role[] = ['walk', 'run', 'sprint'];
const ACTIONS: Role[] = ['jump', 'attack', 'hit'];
/** Words that make a clip a variant of a role, and not the role itself. */
const VARIANT = /^(crouch|sit|lie|swim|fly|jump|fall|strafe|back|left$|right$|block|pose|start|stop|land|end$|to$)/;
/** Words that add nothing to a name. */
const PLAIN = /^(loop|cycle|fwd|forward|full|a|0*1)$/;
const CROSSFADE = 0.25;

type Named = ManifestClip & { path: string; label: string };

/** The clip with the plainest name for a role. */
function clipFor(role: Role, clips: Named[]): Named | undefined {
  const score = (clip: Named): number => {
    const parts = words(clip.label);
    const rank = ROLES[role].findIndex((stem) => parts.some((word) => word.startsWith(stem)));
    const others = parts.filter((word) => !word.startsWith(ROLES[role][rank]) && !PLAIN.test(word));
    const fits = clip.kind === (role === 'idle' || GAITS.includes(role) ? 'loop' : 'one-shot');
    return rank < 0 || !fits || others.some((word) => VARIANT.test(word)) ? -Infinity : -rank - others.length / 10;
  };
  return highest(clips, score);
}

function draftSet(files: ManifestFile[]): Declaration | undefined {
  const clips = files.flatMap(({ path, clips: own }) =>
    own.map((clip): Named => ({ ...clip, path, label: readName(clip.name, parse(path).name, own.length).text })),
  );
  const use = ({ label, path, id }: Named): { clip: string; file?: string } => {
    const isShared = clips.some((other) => other.label === label && other.id !== id);
    return isShared ? { clip: label, file: path } : { clip: label };
  };
  const states: Declaration['states'] = {};
  const idle = clipFor('idle', clips);
  if (idle) states.idle = { ...use(idle), loop: true };
  const gaits = GAITS.flatMap((role) => clipFor(role, clips) ?? []).sort((a, b) => a.speed - b.speed);
  const placed = new Map(gaits.map((gait) => [Number(gait.speed.toPrecision(2)), gait]));
  if (placed.size > 1) states.move = { blend: [...placed].map(([at, gait]) => ({ ...use(gait), at })), loop: true };
  else if (gaits.length > 0) states.move = { ...use(gaits[0]), loop: true };
  const bases = Object.keys(states);
  if (bases.length === 0) return undefined;

  const transitions: Declaration['transitions'] = bases.flatMap((from) =>
    bases.flatMap((to) => (from === to ? [] : { from, to })),
  );
  for (const role of [...ACTIONS, 'death'] as const) {
    const clip = clipFor(role, clips);
    if (!clip) continue;
    states[role] = { ...use(clip), loop: false };
    if (role === 'death') transitions.push({ from: '*', to: role });
    else transitions.push(...bases.map((from) => ({ from, to: role })), { from: role, to: bases[0], exit: 'end' });
  }
  if (Object.keys(states).length < 2) return undefined;
  return { files: files.map(({ path }) => path), default: bases[0], crossfade: CROSSFADE, states, transitions };
}

/** A file with a body and several clips is a character. Other files go with those of their skeleton. */
export function draftSets(files: ManifestFile[]): Record<string, Declaration> {
  const groups = new Map<string, ManifestFile[]>();
  for (const file of files.filter(({ skeletons }) => skeletons.length > 0)) {
    const isCharacter = file.meshes.length > 0 && file.clips.length > 2;
    const key = isCharacter ? file.path : file.skeletons[0].signature;
    groups.set(key, [...(groups.get(key) ?? []), file]);
  }
  const sets = new Map<string, Declaration>();
  for (const group of groups.values()) {
    const set = draftSet(group);
    const body = group.find(({ meshes }) => meshes.length > 0) ?? group[0];
    const stem =
      (body.meshes.length === 0 && group.length > 1 && basename(dirname(body.path)).replace(/^\.$/, '')) ||
      parse(body.path).name.split('@')[0];
    if (set) sets.set(sets.has(stem) ? body.path : stem, set);
  }
  return Object.fromEntries(sets);
}
