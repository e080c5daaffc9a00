import { listed, rounded } from '../../base/text.js';
import { FBX_TIME_UNIT, type FBXNode, getChildren } from './babylon/index.js';
import type { Curve } from './curves.js';
import { bakeTimes, type Span } from './frames.js';
import { keyRate } from './key-rate.js';
import { drivingCurves, type Layer, type Stack } from './layers.js';
import { hasKeys, readLegacyStack } from './legacy.js';
import { child, nameOf, numericProperties, textOf } from './records.js';
import { type FbxScene, warn } from './scene.js';
import { readStack } from './stacks.js';

export interface Take {
  name: string;
  /** Seconds of each frame, counted from the take's start. */
  times: number[];
  /** The same moments on the file's own clock. */
  fileTimes: number[];
  /** Whether it is an exporter's placeholder, to be left out if it changes nothing. */
  isPlaceholder: boolean;
  layers: Layer[];
}

/** A take as the file lists it, with no key read. */
interface DeclaredTake extends Pick<Take, 'name' | 'isPlaceholder'> {
  span?: Span;
  stack(): Stack;
}

/** Exporters write this take into every file. An empty take with a real name is kept, for the rules to report. */
const PLACEHOLDER = /^(take ?0*1|default( take)?|)$/i;

export function declaredTakes(scene: FbxScene): DeclaredTake[] {
  const { file, graph } = scene;
  const listed = file.nodes.find(({ name }) => name === 'Takes')?.children.filter(({ name }) => name === 'Take') ?? [];
  const stacks = [...graph.objects].filter(([, record]) => record.name === 'AnimationStack');
  if (stacks.length === 0)
    return listed.map((record) => {
      const [name, span] = [textOf(record), listedSpan(record, 'LocalTime') ?? listedSpan(record, 'ReferenceTime')];
      const isPlaceholder = PLACEHOLDER.test(name) && !hasKeys(record);
      return { name, span, isPlaceholder, stack: () => readLegacyStack(file, graph, record, span?.[0] ?? 0) };
    });
  return stacks.map(([id, record]) => {
    const name = nameOf(record);
    const span =
      stackSpan(record) ??
      listedSpan(
        listed.find((take) => textOf(take) === name),
        'LocalTime',
      );
    const isEmpty = getChildren(graph, id, 'AnimationLayer').every(
      (layer) => getChildren(graph, layer.id, 'AnimationCurveNode').length === 0,
    );
    const isPlaceholder = PLACEHOLDER.test(name) && isEmpty;
    return { name, span, isPlaceholder, stack: () => readStack(graph, id) };
  });
}

function validSpan(begin: unknown, end: unknown): Span | undefined {
  if (typeof begin !== 'number' || typeof end !== 'number' || !(end > begin)) return undefined;
  return [begin / FBX_TIME_UNIT, end / FBX_TIME_UNIT];
}

/** The local span is what was exported; the reference span may be the whole timeline. */
function stackSpan(record: FBXNode): Span | undefined {
  const values = numericProperties(record);
  const read = (prefix: string): Span | undefined =>
    values.has(`${prefix}Start`) || values.has(`${prefix}Stop`)
      ? validSpan(values.get(`${prefix}Start`) ?? 0, values.get(`${prefix}Stop`) ?? 0)
      : undefined;
  return read('Local') ?? read('Reference');
}

function listedSpan(record: FBXNode | undefined, name: string): Span | undefined {
  const [begin, end] = child(record, name)?.properties ?? [];
  return validSpan(begin?.value, end?.value);
}

const allCurves = (stack: Stack): Curve[] => [...drivingCurves(stack), ...stack.others.map(({ curve }) => curve)];

/** The span of the curves that have at least so many keys, as it widens from one curve to the next. */
function* wideningSpan(curves: Curve[], leastKeys: number): Generator<Span> {
  let [first, last] = [Infinity, -Infinity];
  for (const curve of curves) {
    const { times } = curve.keys();
    if (times.length < leastKeys) continue;
    [first, last] = [Math.min(first, times[0]), Math.max(last, times[times.length - 1])];
    yield [first, last];
  }
}

/** The declared span, which may hold little or none of the motion, as when Maya's timeline was left at frames 1 to 24. */
function spanOf(scene: FbxScene, { name, span }: DeclaredTake, stack: Stack, wanted: number[]): Span {
  if (!span) return [...wideningSpan(allCurves(stack), 1)].at(-1) ?? [0, 0];
  const [begin, end] = span;
  const isEarly = wanted.some((time) => time < begin - 1 / scene.fps);
  const isLate = wanted.some((time) => time > end + 1 / scene.fps);
  let [first, last] = [0, 0];
  const overlaps = (): boolean => first <= end && last >= begin;
  // Mostly the first curve settles it.
  for ([first, last] of wideningSpan(drivingCurves(stack), 2)) if (overlaps() && !isEarly && !isLate) return span;
  if (!(last > first)) return span;
  if (overlaps()) return [isEarly ? Math.min(begin, first) : begin, isLate ? Math.max(end, last) : end];
  const message = `The range of take "${name}" holds none of its keys, so it was read from its first key to its last.`;
  if (wanted.length === 0) warn(scene, 'TAKE_RANGE', message);
  return [first, last];
}

/** A range this many times shorter than the keys is more likely a stale timeline than a cut. */
const STALE_RANGE = 4;

function warnOfShortRange(scene: FbxScene, name: string, [begin, end]: Span, stack: Stack): void {
  // One curve speaks for all, so that a take's keys are not decoded before it is asked for.
  const [[first, last] = [0, 0]] = wideningSpan(drivingCurves(stack), 2);
  if (last - first <= STALE_RANGE * Math.max(end - begin, 0.5)) return;
  warn(
    scene,
    'TAKE_RANGE',
    `The range of take "${name}" holds ${rounded(end - begin)} s of its ${rounded(last - first)} s of keys, and only that was read. If the game plays more, export it again with the whole range, or add --project.`,
  );
}

function warnOfOtherCurves(scene: FbxScene, { others }: Stack): void {
  const changes = (curve: Curve): boolean =>
    Array.from(curve.keys().values).some((value, _, [first]) => value !== first);
  const names = [...new Set(others.filter(({ curve }) => changes(curve)).map(({ property }) => property))];
  if (names.length === 0) return;

  warn(
    scene,
    'PROPERTY_ANIMATION_DROPPED',
    `Animation of ${listed(names)} is not carried over: glTF animates only transforms and morph weights.`,
  );
}

/**
 * `wanted` are seconds on the file's clock that each take is to reach, if it has keys there. A scene that states no rate
 * is given that of its keys.
 */
export function readTakes(scene: FbxScene, wanted: number[] = []): Take[] {
  const takes = declaredTakes(scene);
  const stacks = takes.map((declared) => declared.stack());
  scene.fps = scene.statedFps ?? keyRate(stacks) ?? scene.fps;
  return takes.map((declared, at) => {
    const { name, isPlaceholder } = declared;
    const stack = stacks[at];
    warnOfOtherCurves(scene, stack);
    const span = spanOf(scene, declared, stack, wanted);
    // Several takes may each be a slice of one timeline.
    if (takes.length === 1 && wanted.length === 0) warnOfShortRange(scene, name, span, stack);
    const times = bakeTimes(scene, name, span, stack);
    // Rounding to the file's ticks lands exactly on keys, which decides the side of a step that a frame is on.
    const fileTimes = times.map((time) => Math.round((span[0] + time) * FBX_TIME_UNIT) / FBX_TIME_UNIT);
    return { name, isPlaceholder, times, fileTimes, layers: stack.layers };
  });
}

/** Blender writes each action and NLA strip from time 0, wherever it lies. Only a take of the whole scene keeps its place. */
export function wasMovedToZero({ file }: FbxScene, { fileTimes }: Take): boolean {
  const header = file.nodes.find(({ name }) => name === 'FBXHeaderExtension');
  return fileTimes[0] === 0 && textOf(child(header, 'Creator')).startsWith('Blender');
}
