import { LIMITS } from '../../base/limits.js';
import { highest } from '../../base/series.js';
import { lineAt, type Place, PROJECT_LIMITS, type ProjectFiles } from '../project-files.js';
import {
  CLIP_CLASS,
  type Fields,
  fieldsIn,
  isOn,
  numberIn,
  objectTextsOf,
  parseYaml,
  scalarIn,
  textIn,
} from './yaml.js';

// An AnimationClip as Unity writes it. Its keys run to megabytes, so they are scanned for, and only when they are needed.

/** One key of one number. */
export interface Key {
  time: number;
  value: number;
  /** Per second. An infinite one makes the span a step. */
  inSlope: number;
  outSlope: number;
  /** How far its handles reach, as a share of the span. */
  inWeight: number;
  outWeight: number;
}

/** The list that holds each kind of curve, and the parts of its values. */
const KINDS = {
  rotation: ['m_RotationCurves', 'xyzw'],
  euler: ['m_EulerCurves', 'xyz'],
  position: ['m_PositionCurves', 'xyz'],
  scale: ['m_ScaleCurves', 'xyz'],
  float: ['m_FloatCurves', ''],
  object: ['m_PPtrCurves', ''],
} as const;

export interface Curve {
  kind: keyof typeof KINDS;
  /** From the Animator's object, which is the empty path. */
  path: string;
  /** Of a float or an object: the property, and the class of the component that has it. */
  attribute: string;
  classId: number;
  /** Of Euler angles: Unity's number for their order. */
  order: number;
  /** For each part of its values, the keys by time. Each list has at least one. */
  keys(): Key[][];
}

export interface UnityClip {
  name: string;
  /** Those of a model's clip, under the names that its .meta gives them. */
  settings: Fields;
  /** Frames a second, and seconds. */
  rate: number;
  start: number;
  stop?: number;
  /** Its rotations are packed, and are not among `curves`. */
  isCompressed: boolean;
  curves: Curve[];
}

/** With this weight, a Bézier span is Hermite's. */
const PLAIN_WEIGHT = 1 / 3;
/** The bits of `weightedMode`. */
const [WEIGHS_IN, WEIGHS_OUT] = [1, 2];
const [DEFAULT_RATE, DEFAULT_ORDER] = [60, 4];
const KEY_FIELD = /\b(time|value|inSlope|outSlope|weightedMode|inWeight|outWeight): *(\{[^{}]{0,400}\}|[^\s,}]*)/g;

/** The clip's own fields, each as its text and the offset of that. */
function sectionsOf(text: string): Map<string, { text: string; offset: number }> {
  const heads = [...text.matchAll(/^ {2}(\w+):/gm)];
  return new Map(
    heads.map((head, at) => [head[1], { text: text.slice(head.index, heads[at + 1]?.index), offset: head.index }]),
  );
}

function keysIn(text: string, parts: string, refuse: (offset: number, cause: string) => Error): Key[][] {
  const lists = Array.from({ length: parts.length || 1 }, (): Key[] => []);
  let mode = 0;
  for (const { 1: field, 2: written, index } of text.matchAll(KEY_FIELD)) {
    if (field === 'weightedMode') mode = Number(written);
    if (field === 'weightedMode' || (field === 'inWeight' && !(mode & WEIGHS_IN))) continue;
    if (field === 'outWeight' && !(mode & WEIGHS_OUT)) continue;
    const numbers =
      parts && field !== 'time' ? written.split(',').map((part) => part.replace(/^.*:|\}/gs, '')) : undefined;
    if (field === 'time') mode = 0;
    for (const [at, list] of lists.entries()) {
      const part = (numbers ? (numbers[at] ?? '') : written).trim();
      const number = Number(part);
      if (part === '' || (field === 'time' ? !Number.isFinite(number) : Number.isNaN(number) && part !== 'NaN'))
        throw refuse(index, `a key’s ${field} is not a number`);
      if (field === 'time')
        list.push({
          time: number,
          value: NaN,
          inSlope: 0,
          outSlope: 0,
          inWeight: PLAIN_WEIGHT,
          outWeight: PLAIN_WEIGHT,
        });
      else if (list.length > 0) list[list.length - 1][field as keyof Key] = number;
    }
  }
  return lists.map((list) => list.sort((a, b) => a.time - b.time));
}

/** `text` is that of one object, which starts on the place's line. */
export function readClip(files: ProjectFiles, { file, line = 1 }: Place, text: string): UnityClip {
  const placeAt = (offset: number): Place => ({ file, line: line + lineAt(text, offset) - 1 });
  const conflict = text.search(/^(<{7}|>{7})/m);
  if (conflict >= 0) throw files.invalid(placeAt(conflict), 'it holds a conflict marker');
  const sections = sectionsOf(text);
  const fieldOf = (name: string): unknown => {
    const section = sections.get(name);
    return section && parseYaml(files, placeAt(section.offset), section.text)[name];
  };
  const curves = Object.entries(KINDS).flatMap(([kind, [list, parts]]) => {
    const section = sections.get(list) ?? { text: '', offset: 0 };
    const items = [...section.text.matchAll(/^ {2}- /gm)];
    if (items.length > PROJECT_LIMITS.nodes)
      throw files.pastLimit(placeAt(section.offset), 'nodes', 'curves of one kind');
    return items.flatMap(({ index }, at): Curve | [] => {
      const item = section.text.slice(index, items[at + 1]?.index);
      const offset = section.offset + index;
      // The keys come first, and the few fields that say what they drive come last.
      const tail = item.slice(Math.max(item.search(/^ {4}(attribute|path):/m), 0));
      const scalar = (name: string): string => scalarIn(files, () => placeAt(offset), tail, name, 4);
      const refuse = (within: number, cause: string): Error => files.invalid(placeAt(offset + within), cause);
      if (!/\btime:/.test(item)) return [];
      const path = scalar('path');
      if (path.split('/').length > LIMITS.depth.max)
        throw refuse(0, `a curve’s path is over ${LIMITS.depth.max} levels deep`);
      return {
        kind: kind as Curve['kind'],
        path,
        attribute: scalar('attribute'),
        classId: numberIn(scalar('classID')),
        order: kind === 'euler' ? numberIn(/m_RotationOrder: *(\d)/.exec(item)?.[1], DEFAULT_ORDER) : DEFAULT_ORDER,
        keys: () => keysIn(item, parts, refuse),
      };
    });
  });
  const stored = Object.entries(fieldsIn(fieldOf('m_AnimationClipSettings')));
  const settings = Object.fromEntries(
    stored.map(([key, value]) => [key.replace(/^m_./, (start) => start[2].toLowerCase()), value]),
  );
  const rate = numberIn(fieldOf('m_SampleRate'));
  return {
    name: textIn(fieldOf('m_Name')),
    settings,
    rate: rate > 0 ? rate : DEFAULT_RATE,
    start: numberIn(settings.startTime),
    stop: settings.stopTime === undefined ? undefined : numberIn(settings.stopTime),
    isCompressed:
      isOn(fieldOf('m_Compressed')) && /^ {2}- /m.test(sections.get('m_CompressedRotationCurves')?.text ?? ''),
    curves,
  };
}

/** The clips in a file by their ids; undefined if it is not stored as text. */
export function readClips(files: ProjectFiles, file: string): Map<string, UnityClip> | undefined {
  const objects = objectTextsOf(files, file);
  return (
    objects &&
    new Map(
      objects.filter(({ classId }) => classId === CLIP_CLASS).map((own) => [own.id, readClip(files, own, own.text)]),
    )
  );
}

const bezier = (a: number, b: number, c: number, d: number, t: number): number =>
  (1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t ** 3 * d;

/** Halvings by which the parameter of a weighted span is found from its time. */
const HALVINGS = 24;
/** Seconds within which a frame is on a key. Unity stores times in single precision. */
const ON_KEY = 1e-5;

function between(from: Key, to: Key, time: number): number {
  if (!Number.isFinite(from.outSlope) || !Number.isFinite(to.inSlope)) return from.value;
  const span = to.time - from.time;
  const share = (time - from.time) / span;
  let t = share;
  if (from.outWeight !== PLAIN_WEIGHT || to.inWeight !== PLAIN_WEIGHT) {
    t = 0.5;
    for (let step = 2; step <= HALVINGS; step++)
      t += (bezier(0, from.outWeight, 1 - to.inWeight, 1, t) < share ? 1 : -1) / 2 ** step;
  }
  const leaving = from.value + from.outSlope * from.outWeight * span;
  return bezier(from.value, leaving, to.value - to.inSlope * to.inWeight * span, to.value, t);
}

/** A curve's value at each of the ascending `times`, held before its first key and after its last. */
export function sampleKeys(keys: Key[], times: number[]): number[] {
  let at = 0;
  return times.map((time) => {
    while (at + 1 < keys.length && keys[at + 1].time <= time + ON_KEY) at++;
    const isHeld = at + 1 === keys.length || time <= keys[at].time + ON_KEY;
    return isHeld ? keys[at].value : between(keys[at], keys[at + 1], time);
  });
}

/** Seconds at which a clip ends: where its settings say, or else with its last key. */
export function stopOf({ stop, curves }: UnityClip): number {
  const ends =
    stop === undefined
      ? curves.filter(({ kind }) => kind !== 'object').map((curve) => curve.keys()[0].at(-1)?.time ?? 0)
      : [stop];
  return highest(ends, (end) => end) ?? 0;
}
