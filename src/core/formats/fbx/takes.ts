import { lazy } from '../../base/lazy.js';
import {
  extractAnimations,
  FBX_TIME_UNIT,
  type FBXAnimationStackData,
  type FBXCurveNodeData,
  type FBXNode,
  type FBXObjectMap,
} from './babylon/index.js';
import { bakeTimes, type Span } from './frames.js';
import { hasKeys, keyDefaults } from './legacy.js';
import { child, nameOf, numericProperties, textOf } from './records.js';
import { type FbxScene, warn } from './scene.js';

export interface Take {
  name: string;
  /** Whether it holds any key at all. */
  keyed: boolean;
  /** Seconds of each frame, counted from the take's start. */
  times: number[];
  /** The same moments on the file's own clock. */
  fileTimes: number[];
  /** By the id of the model or blend-shape channel that they drive. */
  curves: Map<number, FBXCurveNodeData[]>;
  layers: FBXAnimationStackData['layers'];
}

/** Exporters write this take into every file. An empty take with a real name is kept, for the rules to report. */
export const PLACEHOLDER = /^(take ?0*1|default( take)?|)$/i;

const listedTakes = ({ file }: FbxScene): FBXNode[] =>
  file.nodes.find((node) => node.name === 'Takes')?.children.filter((node) => node.name === 'Take') ?? [];

/** The animation stacks of FBX 7, each with the span that it declares. */
function stacksOf(scene: FbxScene): { id: number; name: string; span?: Span }[] {
  const listed = listedTakes(scene);
  return [...scene.graph.objects]
    .filter(([, record]) => record.name === 'AnimationStack')
    .map(([id, record]) => {
      const name = nameOf(record);
      return { id, name, span: stackSpan(record) ?? listedSpan(listed.find((take) => textOf(take) === name)) };
    });
}

/** The takes as the file lists them, with no curve read. */
export function declaredTakes(scene: FbxScene): { name: string; keyed: boolean; span?: Span }[] {
  const stacks = stacksOf(scene);
  if (stacks.length === 0)
    return listedTakes(scene).map((take) => ({ name: textOf(take), keyed: hasKeys(take), span: listedSpan(take) }));
  const holdsCurves = (id: number): boolean =>
    [...animationObjects(scene.graph, id)].some((below) => scene.graph.objects.get(below)?.name === 'AnimationCurve');
  return stacks.map(({ id, name, span }) => ({ name, span, keyed: holdsCurves(id) }));
}

/** `wanted` are seconds on the file's clock that each take is to reach, if it has keys there. */
export function readTakes(scene: FbxScene, wanted: number[] = []): Take[] {
  const stacks = stacksOf(scene);
  if (stacks.length === 0) return readLegacyTakes(scene, listedTakes(scene), wanted);
  return stacks.map(({ id, name, span }) => {
    const [stack] = extractAnimations(narrowTo(scene.graph, id), undefined, { rebaseKeyframes: false });
    return toTake(scene, name, stack !== undefined, spanToRead(scene, name, wanted, span, stack), stack);
  });
}

function readLegacyTakes(scene: FbxScene, listed: FBXNode[], wanted: number[]): Take[] {
  return listed.map((record) => {
    const keyed = hasKeys(record);
    const span = listedSpan(record);
    keyDefaults(record, (span?.[0] ?? 0) * FBX_TIME_UNIT);
    const alone = { ...scene.file, nodes: [{ name: 'Takes', properties: [], children: [record] }] };
    const [stack] = extractAnimations(scene.graph, alone, { rebaseKeyframes: false });
    const name = textOf(record);
    return toTake(scene, name, keyed, spanToRead(scene, name, wanted, span, stack), stack);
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

function listedSpan(record: FBXNode | undefined): Span | undefined {
  const [begin, end] = child(record, 'LocalTime')?.properties ?? [];
  return validSpan(begin?.value, end?.value);
}

/** From the first key to the last of the curves that have several. */
function keyedSpan(stack: FBXAnimationStackData): Span | undefined {
  let [first, last] = [Infinity, -Infinity];
  for (const { keys } of stack.curveNodes.flatMap(({ curves }) => curves)) {
    if (keys.length < 2) continue;
    first = Math.min(first, keys[0].time);
    last = Math.max(last, keys[keys.length - 1].time);
  }
  return last > first ? [first, last] : undefined;
}

/** A take's own span may hold little or none of its motion, as when Maya's timeline was left at frames 1 to 24. */
function spanToRead(
  scene: FbxScene,
  name: string,
  wanted: number[],
  declared?: Span,
  stack?: FBXAnimationStackData,
): Span {
  if (!declared) return [stack?.startTime ?? 0, stack?.stopTime ?? 0];
  const keyed = stack && keyedSpan(stack);
  if (!keyed) return declared;
  const [[begin, end], [first, last]] = [declared, keyed];
  if (first > end || last < begin) {
    const message = `The range of take "${name}" holds none of its keys, so it was read from its first key to its last.`;
    if (wanted.length === 0) warn(scene, 'TAKE_RANGE', message);
    return keyed;
  }
  const frame = 1 / scene.fps;
  return [
    wanted.some((time) => time < begin - frame) ? Math.min(begin, first) : begin,
    wanted.some((time) => time > end + frame) ? Math.max(end, last) : end,
  ];
}

function toTake(
  scene: FbxScene,
  name: string,
  keyed: boolean,
  [begin, end]: Span,
  stack?: FBXAnimationStackData,
): Take {
  if (stack) warnOfOtherCurves(scene, stack);
  const times = bakeTimes(scene, name, [begin, end], stack);
  const curves = new Map<number, FBXCurveNodeData[]>();
  for (const node of stack?.curveNodes ?? [])
    curves.set(node.targetModelId, [...(curves.get(node.targetModelId) ?? []), node]);
  // Rounding to the file's ticks lands exactly on keys, which decides the side of a step that a frame is on.
  const fileTimes = times.map((time) => Math.round((begin + time) * FBX_TIME_UNIT) / FBX_TIME_UNIT);
  return { name, keyed, times, fileTimes, curves, layers: stack?.layers ?? [] };
}

/** A stack with its layers, curve nodes and curves. */
function animationObjects(graph: FBXObjectMap, stackId: number): Set<number> {
  const own = new Set([stackId]);
  const isAnimation = (id: number): boolean => graph.objects.get(id)?.name.startsWith('Animation') ?? false;
  for (const id of own)
    for (const below of graph.childrenOf.get(id) ?? []) if (isAnimation(below.id)) own.add(below.id);
  return own;
}

/** Babylon scans every connection for each curve node, so it is shown one take's connections at a time. */
function narrowTo(graph: FBXObjectMap, stackId: number): FBXObjectMap {
  const own = animationObjects(graph, stackId);
  const objects = new Map(sceneObjectsOf(graph));
  for (const id of own) objects.set(id, graph.objects.get(id) as SceneObject);
  return {
    ...graph,
    objects,
    connections: graph.connections.filter(({ type, childId }) => type === 'OP' && own.has(childId)),
  };
}

function warnOfOtherCurves(scene: FbxScene, stack: FBXAnimationStackData): void {
  const changing = stack.unsupportedCurveNodes.filter(({ curves }) =>
    curves.some(({ keys }) => keys.some((key) => key.value !== keys[0].value)),
  );
  const names = [...new Set(changing.map((node) => node.propertyName ?? node.type))];
  if (names.length === 0) return;
  const list = names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '');
  warn(
    scene,
    'PROPERTY_ANIMATION_DROPPED',
    `Animation of ${list} is not carried over: glTF animates only transforms and morph weights.`,
  );
}

type SceneObject = NonNullable<ReturnType<FBXObjectMap['objects']['get']>>;

/** Curves outnumber all else by far, so they are sifted out once and not for each take. */
const sceneObjectsOf = lazy((graph: FBXObjectMap) =>
  [...graph.objects].filter(([, { name }]) => !name.startsWith('Animation')),
);
