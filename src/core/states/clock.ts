/** How a state runs through one clip. The gate and the report's page both keep time by it. */
export interface Clock {
  /** Seconds of the clip at its own rate. */
  duration: number;
  /** Below 0 it plays backwards. */
  speed: number;
  loop: boolean;
  /** Every other pass of the loop runs the other way. */
  isPingPong?: boolean;
  /** The share of the clip at which it starts. */
  offset: number;
}

/** Seconds that one pass takes. */
export function lengthOf({ duration, speed }: Clock): number {
  return duration / (Math.abs(speed) || 1);
}

/** Whether it goes from its last frame straight to its first. */
export const wraps = ({ loop, isPingPong }: Clock): boolean => loop && !isPingPong;

/** The time in the clip, `seconds` after its state began. What does not loop holds its last pose. */
export function clipTime(clock: Clock, seconds: number): number {
  const passes = clock.offset + (clock.speed === 0 ? 0 : seconds / (lengthOf(clock) || 1));
  // The very end of a loop's first pass is its last frame, and not yet its first again.
  const done = clock.loop && (passes < 0 || passes > 1) ? Math.floor(passes) : 0;
  const share = Math.min(Math.max(passes - done, 0), 1);
  const isReturning = clock.isPingPong === true && done % 2 !== 0;
  return clock.duration * (clock.speed < 0 !== isReturning ? 1 - share : share);
}
