import {
  cleanFBXName,
  extractLegacyTakes,
  FBX_TIME_UNIT,
  type FBXDocument,
  type FBXNode,
  type FBXObjectMap,
} from './babylon/index.js';
import { type Curve, wrapCurve } from './curves.js';
import { addDriver, type Layer, type Stack } from './layers.js';
import { child, numbersOf, textOf } from './records.js';

// Babylon's interpreter reads files from before FBX 7. What it would lose is first put right in the parsed records.

/** Objects are known only by name, so the later of two namesakes would replace the earlier. */
export function separateNamesakes(file: FBXDocument): void {
  const seen = new Set<string>();
  for (const [at, object] of file.nodes.find((node) => node.name === 'Objects')?.children.entries() ?? []) {
    const name = textOf(object);
    if (object.name !== 'Model' || !name) continue;
    if (seen.has(name)) object.properties[0] = { type: 'string', value: `${cleanFBXName(name)}\0\x01Model${at}` };
    seen.add(name);
  }
}

export function hasKeys(record: FBXNode): boolean {
  return record.name === 'Key' || record.children.some(hasKeys);
}

/** A channel with a default and no keys holds that default through the take. In this copy it has one key, at `ticks`. */
function withDefaultsKeyed(record: FBXNode, ticks: number): FBXNode {
  const held = child(record, 'Default')?.properties[0];
  if (record.name !== 'Channel' || !held || child(record, 'Key'))
    return { ...record, children: record.children.map((below) => withDefaultsKeyed(below, ticks)) };
  const properties: FBXNode['properties'] = [{ type: 'int64', value: ticks }, held, { type: 'string', value: 'L' }];
  const count: FBXNode = { name: 'KeyCount', properties: [{ type: 'int32', value: 1 }], children: [] };
  return { ...record, children: [count, { name: 'Key', properties, children: [] }] };
}

/** Before FBX 6 a model stores the shape weights that it was saved with. Keyed, they are read as the take "(internal)". */
export function keySavedShapes(file: FBXDocument): void {
  const isSavedShape = (record: FBXNode): boolean =>
    record.name === 'Channel' && textOf(record).endsWith(' (Shape)') && numbersOf(record, 'Default')[0] > 0;
  const visit = (record: FBXNode): void => {
    if (isSavedShape(record)) record.children = withDefaultsKeyed(record, 0).children;
    else if (record.name === 'Model') record.children.forEach(visit);
  };
  file.nodes.forEach(visit);
}

const holding = (name: string, record: FBXNode): FBXNode => ({ name, properties: [], children: [record] });

/** The keys of one channel. Babylon reads only whole takes, so it is given one with a single nameless model. */
export function readChannel(file: FBXDocument, channel: FBXNode): Curve {
  const model = holding('Model', { ...channel, properties: [] });
  const graph = { objectEntries: [{ id: 0, legacyName: '' }], childrenOf: new Map() } as FBXObjectMap;
  const [stack] = extractLegacyTakes({ ...file, nodes: [holding('Takes', holding('Take', model))] }, graph, false);
  return wrapCurve(stack?.unsupportedCurveNodes[0]?.curves[0] ?? { channel: '', keys: [] });
}

/** A take of the Takes section, which has one layer. `begin` is in seconds. */
export function readLegacyStack(file: FBXDocument, graph: FBXObjectMap, take: FBXNode, begin: number): Stack {
  const alone = { ...file, nodes: [holding('Takes', withDefaultsKeyed(take, begin * FBX_TIME_UNIT))] };
  const [stack] = extractLegacyTakes(alone, graph, false);
  if (!stack) return { layers: [], others: [] };
  const layer: Layer = { blend: stack.layers[0].blend, drivers: new Map() };
  for (const { type, targetModelId, curves } of stack.curveNodes) {
    const kind = type === 'T' || type === 'R' || type === 'S' ? type : 'other';
    const parts =
      kind === 'other' ? [curves[0]] : [...'XYZ'].map((axis) => curves.find(({ channel }) => channel === `d|${axis}`));
    addDriver(layer, targetModelId, { kind, curves: parts.map((curve) => curve && wrapCurve(curve)) });
  }
  const others = stack.unsupportedCurveNodes.flatMap(({ type, curves }) =>
    curves.map((curve) => ({ property: type, curve: wrapCurve(curve) })),
  );
  return { layers: [layer], others };
}
