import { lazy } from '../../base/lazy.js';
import { type FBXNode, type FBXObjectMap, getChildren } from './babylon/index.js';
import { type Curve, readCurve } from './curves.js';
import { addDriver, type Layer, type Stack, shareOf } from './layers.js';
import { kindOf, nameOf, numericProperties } from './records.js';

// In FBX 7 a stack holds layers, a layer holds curve nodes, and each of those joins curves to one property of an object.

const PARTS = ['d|X', 'd|Y', 'd|Z'];
/** Values of a layer's `BlendMode`. The one between them overrides the layers below, whatever its weight. */
const [ADDITIVE, OVERRIDE_BY_WEIGHT] = [0, 2];

type Link = FBXObjectMap['connections'][number];

/** Each object's connections to properties: those that it drives, and those of its own that are driven. */
const linksOf = lazy((graph: FBXObjectMap) => {
  const [drives, drivenBy] = [new Map<number, Link[]>(), new Map<number, Link[]>()];
  const add = (links: Map<number, Link[]>, id: number, link: Link): void => {
    if (!links.get(id)?.push(link)) links.set(id, [link]);
  };
  for (const link of graph.connections) {
    if (link.type !== 'OP') continue;
    add(drives, link.childId, link);
    add(drivenBy, link.parentId, link);
  }
  return { drives, drivenBy };
});

/** A curve node's curves, by the part that each drives. Some exporters name no parts, and give the curves in order. */
function curvesOf(graph: FBXObjectMap, id: number): Map<string, Curve> {
  const curves = new Map<string, Curve>();
  for (const { childId, propertyName = PARTS[0] } of linksOf(graph).drivenBy.get(id) ?? []) {
    const record = graph.objects.get(childId);
    if (record?.name === 'AnimationCurve' && !curves.has(propertyName)) curves.set(propertyName, readCurve(record));
  }
  if (curves.size > 0) return curves;
  const inOrder = getChildren(graph, id, 'AnimationCurve').slice(0, PARTS.length);
  return new Map(inOrder.map(({ node }, k) => [PARTS[k], readCurve(node)]));
}

/** The blend-shape channel that a link drives: itself, or, in FBX 7.1, by a property of its name on the geometry. */
function channelOf(graph: FBXObjectMap, { parentId, propertyName }: Link): number | undefined {
  const isChannel = (record: FBXNode): boolean => kindOf(record) === 'BlendShapeChannel';
  const parent = graph.objects.get(parentId);
  if (parent?.name !== 'Geometry') return parent && isChannel(parent) ? parentId : undefined;
  return getChildren(graph, parentId, 'Deformer')
    .flatMap(({ id }) => getChildren(graph, id, 'Deformer'))
    .find(({ node }) => isChannel(node) && nameOf(node) === propertyName)?.id;
}

function emptyLayer(record: FBXNode): Layer {
  const settings = numericProperties(record);
  const mode = settings.get('BlendMode') ?? ADDITIVE;
  const blend = {
    blended: mode === ADDITIVE || mode === OVERRIDE_BY_WEIGHT,
    additive: mode === ADDITIVE,
    composeRotation: !settings.get('RotationAccumulationMode'),
    composeScale: !settings.get('ScaleAccumulationMode'),
    weight: shareOf(settings.get('Weight') ?? 100),
  };
  return { blend, drivers: new Map() };
}

function readLayer(graph: FBXObjectMap, layerId: number, record: FBXNode, others: Stack['others']): Layer {
  const layer = emptyLayer(record);
  for (const { id, node } of getChildren(graph, layerId, 'AnimationCurveNode')) {
    const [kind, curves, links] = [nameOf(node), curvesOf(graph, id), linksOf(graph).drives.get(id) ?? []];
    const model = links.find(({ parentId }) => graph.objects.get(parentId)?.name === 'Model');
    if (model && (kind === 'T' || kind === 'R' || kind === 'S')) {
      const stated = numericProperties(node);
      const defaults = PARTS.some((part) => stated.has(part)) ? PARTS.map((part) => stated.get(part) ?? 0) : undefined;
      if (defaults || curves.size > 0)
        addDriver(layer, model.parentId, { kind, defaults, curves: PARTS.map((part) => curves.get(part)) });
      continue;
    }
    const [first] = curves.values();
    const channel = links.map((link) => channelOf(graph, link)).find((own) => own !== undefined);
    const property = links[0]?.propertyName ?? kind;
    if (first && channel !== undefined) addDriver(layer, channel, { kind: 'other', curves: [first] });
    else if (links[0]?.parentId === layerId && property === 'Weight') layer.weight = first;
    else others.push(...[...curves.values()].map((curve) => ({ property, curve })));
  }
  return layer;
}

/** What an animation stack drives. No key is read yet. */
export function readStack(graph: FBXObjectMap, id: number): Stack {
  const others: Stack['others'] = [];
  const layers = getChildren(graph, id, 'AnimationLayer').map((layer) =>
    readLayer(graph, layer.id, layer.node, others),
  );
  return { layers, others };
}
