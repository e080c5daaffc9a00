/** How a state runs through one clip. The gate and the report's page both keep time by it. */
export interface Clock {
  /** Seconds of the clip at its own rate. */
  duration: number;
  /** Below 0 it plays backwards. */
  speed: number;
  loop: boolean;
  /** The share of the clip at which it starts. */
  offset: number;
}

/** Seconds that one pass takes. */
export function lengthOf({ duration, speed }: Clock): number {
  return duration / (Math.abs(speed) || 1);
}

/** The time in the clip, `seconds` after its state began. What does not loop holds its last pose. */
export function clipTime(clock: Clock, seconds: number): number {
  const passes = clock.offset + (clock.speed === 0 ? 0 : seconds / (lengthOf(clock) || 1));
  // The very end of a loop's first pass is its last frame, and not yet its first again.
  const share =
    clock.loop && (passes < 0 || passes > 1) ? passes - Math.floor(passes) : Math.min(Math.max(passes, 0), 1);
  return clock.duration * (clock.speed < 0 ? 1 - share : share);
}
