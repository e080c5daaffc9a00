import type { Clip } from '../formats/clip.js';
import { withNotes } from '../formats/notes.js';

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

/** Stores events in the clip, so that they follow it through edits. One of the same name that it has already wins. */
export function storeEvents(clip: Clip, events: { name: string; time: number }[]): Clip {
  const own: unknown = Object(Object(clip.attached?.extras).motionqc).events;
  const stored = Array.isArray(own) ? own : [];
  const added = events.filter(({ name }) => !stored.some((event) => Object(event).name === name));
  return added.length > 0 ? withNotes(clip, { version: 1, events: [...stored, ...added] }) : clip;
}
