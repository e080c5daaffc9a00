import { MotionQcError } from '../base/errors.js';
import { isTargetName } from '../edit/bind-morphs.js';
import type { Clip } from '../formats/clip.js';
import { type Due, type DueMorph, dueOf } from './due.js';
import type { ModelFile } from './model-file.js';
import { describeOmission, type Omission } from './omission.js';
import { clipTaker, trackKey, type WrittenClip } from './written.js';

// The one account of every command that writes a model: what it read, against what the output's bytes hold.

/** A clip that was read, with what is due from it, or why it was not taken. One with neither is a fault of the command. */
export interface Entry {
  name: string;
  due?: Due;
  reason?: string;
}

export interface Ledger {
  path: string;
  entries: Entry[];
}

export const NOT_KEPT = 'not among those to keep';
export const ADDITIVE = 'additive';
export const EMPTY_TAKE = 'unnamed and still';

/** Lists every clip of the file, and the takes that its clips were cut from. By default all are due as they are. */
export function ledgerOf(
  file: ModelFile & { isCut?: boolean },
  decide: (clip: Clip, at: number) => Due | string | undefined = (clip) => dueOf(file, clip),
): Ledger {
  const { asset, model, isCut } = file;
  const entries = model.clips.map((clip, at): Entry => {
    const decision = decide(clip, at);
    return typeof decision === 'string' ? { name: clip.name, reason: decision } : { name: clip.name, due: decision };
  });
  const names = new Set(entries.map(({ name }) => name));
  const takes = (isCut ? asset.animations : []).flatMap(({ name }) =>
    name && !names.has(name) ? { name, reason: 'its ranges take its place' } : [],
  );
  return { path: asset.path, entries: [...entries, ...takes] };
}

type Loss = Pick<Omission, 'kind' | 'reason'> & { name: string; isAsked?: boolean };

/** Takes things out of a list one at a time, so that two of one name need two. */
function takerOf(items: string[]): (item: string) => boolean {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return (item) => {
    const left = counts.get(item) ?? 0;
    counts.set(item, left - 1);
    return left > 0;
  };
}

/** By its name on any mesh; or by its number, on a mesh that names none of the targets alike. */
function holdsMorph({ morphs }: WrittenClip, { meshes, names, siblings }: DueMorph): boolean {
  const isNamedIn = (own: string[]): boolean => names.some((name) => isTargetName(name) && own.includes(name));
  const isNumberedIn = (own?: string[]): boolean =>
    own !== undefined && !(isTargetName(names[0]) && own.some((name) => siblings.includes(name)));
  return [...morphs.values()].some(isNamedIn) || meshes.some((mesh) => isNumberedIn(morphs.get(mesh)));
}

const nameOfField = (field: string): string => JSON.parse(field)[0];

function lossesOf(due: Due, written: WrittenClip): Loss[] {
  const [takeTrack, takeEvent] = [written.tracks, written.events].map(takerOf);
  const tracks = due.tracks.flatMap(({ label, nodes, path, reason, fields }): Loss | Loss[] => {
    // Any number of expressions may end in one mesh's weights.
    const isHeld = (node: string): boolean =>
      path === 'weights' ? written.morphs.has(node) : takeTrack(trackKey(node, path));
    if (reason || !nodes.some(isHeld))
      return { kind: 'track', name: label, reason: reason ?? 'the result has nothing that they drive' };
    return fields
      .filter((field) => !written.fields.has(field))
      .map((field) => ({
        kind: 'extras',
        name: `${nameOfField(field)} of ${label}`,
        reason: 'the track was made anew',
      }));
  });
  const morphs = due.morphs
    .filter((morph) => !holdsMorph(written, morph))
    .map(
      ({ names: [name], meshes, index }): Loss => ({
        kind: 'morph',
        name: isTargetName(name) ? name : `${meshes.at(-1)} ${index}`,
        reason: 'the result has no such morph target',
      }),
    );
  const isAsked = due.isCut;
  const events = due.events
    .filter((name) => !takeEvent(name))
    .map((name): Loss => ({ kind: 'event', name, reason: 'outside the frames of the result', isAsked }));
  const loop: Loss = { kind: 'extras', name: 'motionqc.loop', reason: 'the result is no whole loop', isAsked };
  return [...tracks, ...morphs, ...events, ...(due.loops && !written.loops ? [loop] : [])];
}

function refusal(path: string, what: string): MotionQcError {
  return new MotionQcError(
    'INTERNAL',
    `The result would lack part of ${path} for no reason, so nothing was written: ${what}.`,
    'Please report this, with the file.',
  );
}

/**
 * For each ledger, what the GLBs lack of it. It is refused if a clip is gone that was not declined, or a clip's own
 * extras, for which there is never a reason.
 */
export function account(ledgers: Ledger[], ...glbs: Uint8Array[]): Omission[][] {
  const takeClip = clipTaker(glbs);
  return ledgers.map(({ path, entries }) => {
    const groups = new Map<string, { loss: Loss; names: Set<string>; clips: Set<string> }>();
    const note = (loss: Loss, clip?: string): void => {
      const key = JSON.stringify([loss.kind, loss.reason, loss.isAsked]);
      const group = groups.get(key) ?? { loss, names: new Set(), clips: new Set() };
      groups.set(key, group);
      group.names.add(loss.name);
      if (clip !== undefined) group.clips.add(clip);
    };
    for (const { name, due, reason } of entries) {
      const written = due && takeClip(due.name);
      if (!written) {
        if (due || !reason) throw refusal(path, `the clip "${name}"`);
        note({ kind: 'clip', name, reason, isAsked: true });
        continue;
      }
      const field = due.fields.find((own) => !written.fields.has(own));
      if (field) throw refusal(path, `the extras "${nameOfField(field)}" of the clip "${name}"`);
      for (const loss of lossesOf(due, written)) note(loss, name);
    }
    return [...groups.values()].map(({ loss: { kind, reason, isAsked = false }, names, clips }) => ({
      path,
      kind,
      names: [...names],
      clips: [...clips],
      reason,
      isAsked,
    }));
  });
}

/** For a step that has no business leaving out anything that it was not asked to. */
export function requireWhole(ledger: Ledger, glb: Uint8Array): void {
  const lost = account([ledger], glb)[0].find(({ isAsked }) => !isAsked);
  if (lost) throw refusal(ledger.path, describeOmission(lost));
}
