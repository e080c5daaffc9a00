import { fileTruncated, MotionQcError } from '../../base/errors.js';
import { enforceClipLimits, enforceLimit } from '../../base/limits.js';

export interface BvhChannel {
  kind: 'position' | 'rotation' | 'scale';
  /** 0 to 2 for X to Z. */
  axis: number;
  /** Its place in a frame's line. */
  column: number;
}

export interface BvhJoint {
  name: string;
  parent: number;
  /** From the parent, in the file's units. */
  offset: number[];
  channels: BvhChannel[];
  isEndSite: boolean;
}

export interface Bvh {
  joints: BvhJoint[];
  frames: number;
  /** Seconds. */
  frameTime: number;
  /** Each frame's numbers, parsed on demand into one reused array, so that a long take is never held as numbers twice. */
  rows: Iterable<Float64Array>;
}

/** "#1" after a joint's name may be part of it, which `dropSerialNumbers` decides. */
const COMMENT = /(^|\s)(\/\/|;|#(?!\d)|(?<!\b(?:ROOT|JOINT)\s[^{}#]{0,200})#).*/i;
const SERIAL_NUMBER = /\s+#\d.*/;
/** Where one statement ends and the next begins. Braces, and statements that follow numbers, may share a line. */
const BETWEEN_STATEMENTS = /\s*([{}])\s*|(?<=\d|rotation|position)\s+(?=(?:OFFSET|CHANNELS|JOINT|End\s+Site)\b)/i;
const BLOCK_BYTES = 1 << 20;

/** The lines of a file with their numbers, comments and blank lines left out. */
function* readLines(bytes: Uint8Array, encoding?: string): Generator<{ text: string; line: number }, undefined> {
  const decoder = new TextDecoder(encoding);
  let line = 0;
  let unfinished = '';
  for (let from = 0; from < bytes.length; from += BLOCK_BYTES) {
    const more = from + BLOCK_BYTES < bytes.length;
    const lines = (unfinished + decoder.decode(bytes.subarray(from, from + BLOCK_BYTES), { stream: more })).split(
      /\r\n|\r(?!$)|\n/,
    );
    unfinished = more ? (lines.pop() ?? '') : '';
    if (unfinished.length > 8 * BLOCK_BYTES) throw invalid(line + 1, 'the line does not end');
    for (const raw of lines) {
      line++;
      const text = (/[#/;]/.test(raw) ? raw.replace(COMMENT, '') : raw).trim();
      if (text) yield { text, line };
    }
  }
}

type Lines = ReturnType<typeof readLines>;

function invalid(line: number, cause: string, hint = 'Correct that line, or export the file again.'): MotionQcError {
  return new MotionQcError('BVH_INVALID', `Line ${line}: ${cause}.`, hint);
}

function toNumber(word: string, line: number): number {
  const value = Number(word);
  // A NaN key is a fault of the motion, which the rules report with its joint and frame.
  if (!Number.isNaN(value) || /^[-+]?(nan|inf|1\.#)/i.test(word)) return value;
  throw invalid(
    line,
    `"${word.slice(0, 20)}" is not a number`,
    word.includes(',')
      ? 'BVH numbers have a decimal point and are parted by spaces. Export with an English number format.'
      : undefined,
  );
}

export function parseBvh(bytes: Uint8Array, name: string, encoding?: string): Bvh {
  const lines = readLines(bytes, encoding);
  const { joints, columns } = parseHierarchy(lines);
  const header = (pattern: RegExp, label: string): { value: number; line: number } => {
    const next = lines.next().value;
    if (!next) throw fileTruncated(`it has no "${label}" line`);
    const word = pattern.exec(next.text)?.[1];
    if (!word) throw invalid(next.line, `"${label}" and a number were expected`);
    return { value: toNumber(word, next.line), line: next.line };
  };
  const frames = header(/^frames\s*:?\s*(\S+)/i, 'Frames:');
  const frameTime = header(/^frame\s*time\s*:?\s*(\S+)/i, 'Frame Time:');
  if (!Number.isInteger(frames.value) || frames.value < 0)
    throw invalid(frames.line, 'the frame count is not a whole number');
  if (!(frameTime.value >= 0.001) && frames.value > 1)
    throw invalid(frameTime.line, 'the frame time must be at least 0.001 seconds');
  enforceClipLimits(name, frames.value * (frameTime.value || 0), frames.value, joints.length);
  if (frames.value * columns * 2 > bytes.length + 1)
    throw fileTruncated(`it is too small for its ${frames.value} frames`);
  return {
    joints,
    frames: frames.value,
    frameTime: frameTime.value || 1 / 30,
    rows: parseRows(lines, frames.value, columns),
  };
}

function parseHierarchy(lines: Lines): { joints: BvhJoint[]; columns: number } {
  const joints: BvhJoint[] = [];
  const open: number[] = [];
  let columns = 0;
  for (let next = lines.next(); !next.done; next = lines.next()) {
    const { text, line } = next.value;

    for (const statement of text.split(BETWEEN_STATEMENTS).filter(Boolean)) {
      const [word, ...rest] = statement.split(/\s+/);
      const keyword = word.toUpperCase();
      const parent = open.at(-1) ?? -1;
      const joint = joints[parent];
      if (keyword === 'MOTION') {
        if (open.length > 0 || joints.length === 0)
          throw invalid(line, 'MOTION begins before the hierarchy is complete');
        return { joints: dropSerialNumbers(joints), columns };
      }
      if (keyword === 'ROOT' || keyword === 'JOINT' || (keyword === 'END' && joint)) {
        const isEndSite = keyword === 'END';
        const name = isEndSite ? `${joint.name}_end` : statement.slice(word.length).trim();
        enforceLimit('nodes', joints.push({ name, parent, offset: [0, 0, 0], channels: [], isEndSite }));
      } else if (keyword === '{' && joints.length - 1 > parent) enforceLimit('depth', open.push(joints.length - 1));
      else if (keyword === '}' && joint) open.pop();
      else if (keyword === 'OFFSET' && joint) {
        joint.offset = rest.map((value) => toNumber(value, line));
        if (rest.length !== 3 || !joint.offset.every(Number.isFinite))
          throw invalid(line, 'OFFSET needs three numbers');
      } else if (keyword === 'CHANNELS' && joint) {
        if (Number(rest[0]) !== rest.length - 1)
          throw invalid(line, `CHANNELS announces ${rest[0]} names and has ${rest.length - 1}`);
        joint.channels = rest.slice(1).map((channel) => parseChannel(channel, columns++, line));
      } else if (keyword !== 'HIERARCHY' && joints.length > 0)
        throw invalid(line, `"${word.slice(0, 20)}" does not belong here`);
    }
  }
  throw fileTruncated('it has no MOTION section');
}

/** Some datasets number every joint in a comment, as in "Hips #0". Elsewhere, as in "Bone #1", the number tells joints apart. */
function dropSerialNumbers(joints: BvhJoint[]): BvhJoint[] {
  const names = joints.filter(({ isEndSite }) => !isEndSite).map(({ name }) => name);
  const bare = new Set(names.map((name) => name.replace(SERIAL_NUMBER, '')));
  if (bare.size < names.length || names.filter((name) => SERIAL_NUMBER.test(name)).length < names.length / 2)
    return joints;
  return joints.map((joint) => ({ ...joint, name: joint.name.replace(SERIAL_NUMBER, joint.isEndSite ? '_end' : '') }));
}

function parseChannel(word: string, column: number, line: number): BvhChannel {
  const match = /^([xyz])(position|rotation|scale)$/.exec(word.toLowerCase());
  if (!match) throw invalid(line, `"${word.slice(0, 20)}" is not a channel`);
  return { kind: match[2] as BvhChannel['kind'], axis: 'xyz'.indexOf(match[1]), column };
}

function* parseRows(lines: Lines, frames: number, columns: number): Generator<Float64Array> {
  const row = new Float64Array(columns);
  for (let frame = 0; frame < frames; frame++) {
    const next = lines.next().value;
    if (!next) throw fileTruncated(`it has ${frame} of its ${frames} frames`);
    const words = next.text.split(/\s+/);
    const onFirstLine = words.length;
    // A frame may be wrapped over several lines, but it ends with one.
    while (words.length < columns) {
      const more = lines.next().value;
      if (!more) throw fileTruncated(`frame ${frame} of ${frames} is incomplete`);
      for (const word of more.text.split(/\s+/)) words.push(word);
    }
    for (let column = 0; column < Math.min(columns, words.length); column++)
      row[column] = toNumber(words[column], next.line);
    if (words.length !== columns)
      throw invalid(next.line, `the frame has ${onFirstLine} numbers and the hierarchy has ${columns} channels`);
    yield row;
  }
  // Tools sign off with free text, but a further frame means that the count is wrong and motion would be lost.
  const extra = lines.next().value;
  if (extra && /^[-+.\d]/.test(extra.text) && extra.text.split(/\s+/).length === columns) {
    throw invalid(
      extra.line,
      `there are more frames than the ${frames} that "Frames:" announces`,
      'Correct the "Frames:" line.',
    );
  }
}
