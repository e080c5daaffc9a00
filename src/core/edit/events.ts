import type { Clip } from '../formats/clip.js';
import { type Notes, withNotes } from '../formats/notes.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { otherSide } from './twins.js';

// Events stand in an animation's extras: motionqc's own under `motionqc.events` and `motionqc.footsteps`, and other
// tools' under `events`.

/** An event has a `time` in seconds, a `frame`, or both. Its other fields are carried along unread. */
export type ClipEvent = Record<string, unknown>;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The clip with each event replaced by what `change` makes of it. Undefined drops the event. */
export function changeEvents(clip: Clip, change: (event: ClipEvent) => ClipEvent | undefined): Clip {
  const changedIn = (holder: Record<string, unknown>, list: string): Record<string, unknown> => {
    const events = holder[list];
    if (!Array.isArray(events)) return holder;
    return { ...holder, [list]: events.flatMap((event) => (isRecord(event) ? (change(event) ?? []) : [event])) };
  };
  const extras = clip.attached?.extras;
  if (!isRecord(extras)) return clip;
  const own = isRecord(extras.motionqc) ? { motionqc: ['events', 'footsteps'].reduce(changedIn, extras.motionqc) } : {};
  return { ...clip, attached: { ...clip.attached, extras: { ...changedIn(extras, 'events'), ...own } } };
}

/** Seconds by which an event may lie outside a clip, through rounding, and still be on its first or last frame. */
const ON_EDGE = 1e-3;

/** `edited`, with its events moved from the times of `source` to its own. Those that fall outside it are dropped. */
export function moveEvents(source: Clip, edited: Clip, newTime: (seconds: number) => number): Clip {
  return changeEvents(edited, (event) => {
    const { time, frame } = event;
    const ofFrame = typeof frame === 'number' && source.declaredFps ? frame / source.declaredFps : undefined;
    const before = typeof time === 'number' ? time : ofFrame;
    if (before === undefined) return event;
    const moved = newTime(before);
    if (!(moved > -ON_EDGE && moved < edited.duration + ON_EDGE)) return undefined;
    const seconds = Math.min(Math.max(moved, 0), edited.duration);
    return {
      ...event,
      ...(typeof time === 'number' && { time: Number(seconds.toFixed(5)) }),
      ...(ofFrame !== undefined && { frame: Math.round(seconds * (edited.declaredFps ?? 0)) }),
    };
  });
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The events in an animation's extras. Footsteps are measured, and are not among them. */
export function eventsIn(extras: unknown): ClipEvent[] {
  const { events, motionqc } = Object(extras);
  return [...listOf(Object(motionqc).events), ...listOf(events)].filter(isRecord);
}

/** An event as the config declares it, in the frames of a clip that has not been edited. */
export interface DeclaredEvent {
  name: string;
  frame: number;
}

/** Names of the config's events that an edit has taken in. They have since been moved, mirrored or cut with the clip. */
function takenNames({ attached }: Clip): unknown[] {
  const { events, eventsTaken } = Object(Object(attached?.extras).motionqc);
  if (Array.isArray(eventsTaken)) return eventsTaken;
  // Without that list, the stored names stand for it.
  return listOf(events).flatMap((event) => [String(Object(event).name)].flatMap((name) => [name, otherSide(name)]));
}

/** The config's events that the clip has not taken in, and does not hold itself. */
export function pendingEvents(clip: Clip, declared: DeclaredEvent[] = []): DeclaredEvent[] {
  const known = [...takenNames(clip), ...eventsIn(clip.attached?.extras).map(({ name }) => name)];
  return declared.filter(({ name }) => !known.includes(name));
}

/**
 * The clip made ready for a change of its timing: it holds the config's events, and states the rate at which frames
 * count. It is the same clip if it has no event that needs either.
 */
export function anchorEvents(clip: Clip, { fps, frames }: SampledClip, declared?: DeclaredEvent[]): Clip {
  const added = pendingEvents(clip, declared).filter(({ frame }) => frame < frames);
  const rated = eventsIn(clip.attached?.extras).some((event) => 'frame' in event)
    ? { ...clip, declaredFps: fps }
    : clip;
  if (added.length === 0) return rated;
  const stored = listOf(Object(Object(clip.attached?.extras).motionqc).events);
  return withNotes(rated, {
    version: 1,
    events: [...stored, ...added.map(({ name, frame }) => ({ name, time: frame / fps }))] as Notes['events'],
    eventsTaken: [...new Set([...takenNames(clip), ...added.map(({ name }) => name)])].map(String),
  });
}

/** Every named event of a clip: those that it holds, and those that only the config knows. */
export function allEvents(
  { motion, fps }: SampledClip,
  declared?: DeclaredEvent[],
): (DeclaredEvent & { time: number })[] {
  const events: ClipEvent[] = [
    ...eventsIn(motion.clip.attached?.extras),
    ...pendingEvents(motion.clip, declared).map((event) => ({ ...event })),
  ];
  return events.flatMap(({ name, time, frame }) => {
    const seconds = typeof time === 'number' ? time : typeof frame === 'number' ? frame / fps : undefined;
    return typeof name === 'string' && seconds !== undefined
      ? { name, frame: Math.round(seconds * fps), time: seconds }
      : [];
  });
}
