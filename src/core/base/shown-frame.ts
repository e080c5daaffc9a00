// Inside, and in what is stored, frames count from 0 at the clip's own rate. People are shown the authoring tool's numbers.

/** How the authoring tool numbers a clip's frames. */
export interface Numbering {
  /** Its number for frame 0. */
  first: number;
  /** How many of its frames one of the clip's lasts. Default: 1. */
  step?: number;
}

/** The authoring tool's number for a frame, or the nearest if it has no frame there. */
export function sourceFrameOf(frame: number, { first, step = 1 }: Numbering = { first: 0 }): number {
  // Adding 0 turns -0 into 0.
  return Math.round(first + frame * step) + 0;
}

/** The frame of a finding, as people are told it. */
export function shownFrame({ frame, sourceFrame }: { frame?: number; sourceFrame?: number }): number | undefined {
  return sourceFrame ?? frame;
}

/** For a place's `sourceFrame`, which is given only where it differs. */
export function sourceFrameIfOther(frame: number | undefined, numbering?: Numbering): number | undefined {
  const number = frame === undefined ? undefined : sourceFrameOf(frame, numbering);
  return number === frame ? undefined : number;
}
