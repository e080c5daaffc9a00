import { Matrix4, Vector3 } from '../../base/algebra.js';
import { enforceLimit } from '../../base/limits.js';
import type { ReadWarning } from '../asset.js';
import {
  cleanFBXName,
  extractNodeTransform,
  extractPropertyTemplates,
  type FBXDocument,
  type FBXNode,
  type FBXNodeTransformData,
  type FBXObjectMap,
  type FBXPropertyTemplateMap,
  getChildren,
  getPropertyTemplate,
  resolveConnections,
} from './babylon/index.js';
import { dropVoidCompensation } from './inheritance.js';
import { FASTEST } from './key-rate.js';
import { separateNamesakes } from './legacy.js';
import { child, kindOf, nameOf, numericProperties } from './records.js';

export interface FbxModel {
  id: number;
  name: string;
  /** Index in `FbxScene.models`, or -1. */
  parent: number;
  record: FBXNode;
  transform: FBXNodeTransformData;
  isBone: boolean;
}

export interface FbxScene {
  file: FBXDocument;
  graph: FBXObjectMap;
  templates: FBXPropertyTemplateMap;
  /** Parents before children. */
  models: FbxModel[];
  fps: number;
  /** Undefined if the file states no rate, and `fps` is that of its keys, or assumed. */
  statedFps?: number;
  /** The file's axes to right-handed Y up. A reflection if the file is left-handed. */
  axes: Matrix4;
  /** Metres in one of the file's units. */
  unit: number;
  /** The part of `unit` that is multiplied into vertices and offsets; the rest goes on the top nodes' scale. */
  bakedUnit: number;
  warnings: ReadWarning[];
}

/** Frames a second by the value of `TimeMode`. 14 means that `CustomFrameRate` holds it. */
export const RATES = [
  30,
  120,
  100,
  60,
  50,
  48,
  30,
  30,
  30 / 1.001,
  30 / 1.001,
  25,
  24,
  1000,
  24 / 1.001,
  0,
  96,
  72,
  60 / 1.001,
  120 / 1.001,
];
const BONE_KINDS = ['LimbNode', 'Limb', 'Root'];

export function readScene(file: FBXDocument): FbxScene {
  separateNamesakes(file);
  const graph = resolveConnections(file);
  const templates = extractPropertyTemplates(file);
  const top: FBXNode = { name: '', properties: [], children: file.nodes };
  // FBX 6100 keeps the settings among the objects.
  const settings = numericProperties(child(top, 'GlobalSettings') ?? child(child(top, 'Objects'), 'GlobalSettings'));
  const factor = settings.get('UnitScaleFactor') ?? 1;
  const unit = (factor > 0 && Number.isFinite(factor) ? factor : 1) / 100;
  const models = readModels(graph, templates);
  dropVoidCompensation(graph, models);
  const statedFps = frameRate(settings, top);
  return {
    file,
    graph,
    templates,
    models,
    fps: statedFps ?? 24,
    statedFps,
    axes: axisConversion(settings),
    unit,
    bakedUnit: cancelsUnit(models, unit) ? 1 : unit,
    warnings: [],
  };
}

function frameRate(settings: Map<string, number>, top: FBXNode): number | undefined {
  const legacy = Number(child(child(child(top, 'Version5'), 'Settings'), 'FrameRate')?.properties[0]?.value);
  const mode = settings.get('TimeMode');
  const rate = mode === undefined ? legacy : RATES[mode] || (settings.get('CustomFrameRate') ?? 0);
  // Baking at a higher rate would only fill memory, so the keys' own rate takes its place.
  return rate > 0 && rate <= FASTEST ? rate : undefined;
}

function axisConversion(settings: Map<string, number>): Matrix4 {
  const [right, up, front] = ['Coord', 'Up', 'Front'].map((name, usual) => {
    const axis = settings.get(`${name}Axis`) ?? usual;
    const sign = (settings.get(`${name}AxisSign`) ?? 1) < 0 ? -1 : 1;
    return new Vector3().fromArray([0, 1, 2].map((index) => (index === axis ? sign : 0)));
  });
  const conversion = new Matrix4().makeBasis(right, up, front).transpose();
  return conversion.determinant() === 0 ? new Matrix4() : conversion;
}

/** Blender writes metres into a centimetre file under a scale of 100. Cancelling the two leaves clean nodes. */
function cancelsUnit(models: FbxModel[], unit: number): boolean {
  const hasContent = new Set(models.map((model) => model.parent));
  const tops = models.filter(
    (model, at) => model.parent < 0 && (hasContent.has(at) || kindOf(model.record) === 'Mesh'),
  );
  const scaledBy = (factor: number): number =>
    tops.filter(({ transform }) => transform.scale.every((value) => Math.abs(value / factor - 1) < 1e-4)).length;
  return scaledBy(1 / unit) > scaledBy(1);
}

function readModels(graph: FBXObjectMap, templates: FBXPropertyTemplateMap): FbxModel[] {
  const template = getPropertyTemplate(templates, 'Model', 'FbxNode') ?? getPropertyTemplate(templates, 'Model');
  const records = new Map([...graph.objects].filter(([, record]) => record.name === 'Model'));
  enforceLimit('nodes', records.size);
  const parentIds = new Map<number, number>();
  for (const { type, childId, parentId } of graph.connections) {
    if (type === 'OO' && records.has(childId) && records.has(parentId)) parentIds.set(childId, parentId);
  }

  // Babylon has already stripped the class from a legacy name, and stripping again would cut a name that holds "::".
  const legacyNames = new Map(
    graph.objectEntries.map(({ id, legacyName }) => [id, legacyName && cleanFBXName(legacyName)]),
  );
  const models: FbxModel[] = [];
  const placed = new Set<number>();
  const add = (id: number, record: FBXNode, parent: number, depth: number): void => {
    enforceLimit('depth', depth);
    placed.add(id);
    const kinds = [record, ...getChildren(graph, id, 'NodeAttribute').map(({ node }) => node)].map(kindOf);
    const isBone = kinds.some((kind) => BONE_KINDS.includes(kind));
    const index =
      models.push({
        id,
        name: legacyNames.get(id) ?? nameOf(record),
        parent,
        record,
        isBone,
        transform: extractNodeTransform(record, template),
      }) - 1;
    for (const below of getChildren(graph, id, 'Model')) {
      if (parentIds.get(below.id) === id && !placed.has(below.id)) add(below.id, below.node, index, depth + 1);
    }
  };
  for (const [id, record] of records) if (!parentIds.has(id)) add(id, record, -1, 0);
  const stranded = [...records].find(([id]) => !placed.has(id));
  if (stranded) throw new Error(`the parents of node "${nameOf(stranded[1])}" form a cycle`);
  return models;
}

/** Adds a warning once, however often its cause is met. */
export function warn(scene: FbxScene, code: string, message: string): void {
  if (!scene.warnings.some((warning) => warning.message === message)) scene.warnings.push({ code, message });
}
