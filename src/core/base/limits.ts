import { MotionQcError } from './errors.js';

/** Far above real use. Each is checked against what a file claims, before memory is allocated for it. */
export const LIMITS = {
  fileBytes: { max: 2 ** 30, of: 'bytes in one file', hint: 'Split the file, or move its textures out of it.' },
  decodedBytes: { max: 2 ** 31, of: 'bytes of decoded data', hint: 'Split the file, or export it again.' },
  nesting: { max: 64, of: 'levels of nested records', hint: 'The file is probably damaged. Export it again.' },
  jsonNesting: { max: 256, of: 'levels of nested JSON', hint: 'The file is probably damaged. Export it again.' },
  depth: { max: 512, of: 'levels of hierarchy', hint: 'Export the character without the rest of the scene.' },
  nodes: { max: 20_000, of: 'nodes', hint: 'Export the character without the rest of the scene.' },
  seconds: {
    max: 6 * 3600,
    of: 'seconds in one clip',
    hint: 'Delete stray keys far from the motion, or split the take.',
  },
  // Beyond this, the float32 key times of glTF cannot tell one frame from the next.
  takeSeconds: { max: 500_000, of: 'seconds', hint: 'Delete stray keys far from the motion, or split the take.' },
  frames: { max: 2_000_000, of: 'frames in one clip', hint: 'Split the take, or lower its frame rate.' },
  poses: { max: 100_000_000, of: 'node poses (frames times nodes)', hint: 'Split the take, or lower its frame rate.' },
} as const;

export function enforceLimit(limit: keyof typeof LIMITS, amount: number, subject = 'The file'): void {
  const { max, of, hint } = LIMITS[limit];
  if (amount <= max) return;
  const count = (value: number): string => Math.round(value).toLocaleString('en-US');
  throw new MotionQcError('LIMIT_EXCEEDED', `${subject} has ${count(amount)} ${of}; the limit is ${count(max)}.`, hint);
}

export function enforceClipLimits(name: string, seconds: number, frames: number, nodes: number): void {
  const subject = `Clip "${name}"`;
  enforceLimit('seconds', seconds, subject);
  enforceLimit('frames', frames, subject);
  enforceLimit('poses', frames * nodes, subject);
}
