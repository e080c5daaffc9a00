import { parse } from 'pathe';
import type { StateSet } from '../../states/state-set.js';
import type { EngineReading } from '../engine-project.js';
import { setsOf } from '../flatten.js';
import type { Pose } from '../pose.js';
import { PROJECT_LIMITS, type ProjectFiles } from '../project-files.js';
import { Assets } from './assets.js';
import { GraphReader } from './graph.js';
import { nodesOf } from './links.js';
import { blendSpacePose } from './players.js';
import { parseExport, type UnrealObject } from './text-export.js';

const EXPORT = /\.(t3d|copy|txt)$/i;
const ABOUT_ANIMATION = /Class=\S*(Anim|BlendSpace)/;

/** An object and all within it, outermost first, without the nodes that were deleted. */
const everythingIn = (object: UnrealObject): UnrealObject[] => [object, ...nodesOf(object).flatMap(everythingIn)];

const isMachine = (graph: UnrealObject): boolean => nodesOf(graph).some(({ type }) => type === 'AnimStateNode');

/** An export about animation, or one whose start is lost, so that parsing says so. A level or a note is neither. */
function isExport(text: string, isPlainText: boolean): boolean {
  if (/^\s*Begin Object /.test(text)) return ABOUT_ANIMATION.test(text);
  return !isPlainText && /^\s*Begin Object /m.test(text) && !/^\s*Begin Map/.test(text);
}

function exportsIn(files: ProjectFiles): UnrealObject[] {
  return files.matching(EXPORT).flatMap((file) => {
    const isPlainText = /\.txt$/i.test(file);
    if (isPlainText && files.size(file) > PROJECT_LIMITS.fileBytes) return [];
    const text = isPlainText ? files.peek(file) : (files.text(file) ?? '');
    if (!isExport(text, isPlainText)) return [];
    files.sources.add(file);
    return parseExport(files, file, text);
  });
}

/** The graphs of a file: what each puts out, and then every machine that none of them plays directly. */
function graphsIn(assets: Assets, top: UnrealObject, visited: Set<UnrealObject>): Pose[] {
  const objects = everythingIn(top);
  const reader = new GraphReader(
    assets,
    objects.filter(({ type }) => type.endsWith('_SaveCachedPose')),
    visited,
  );
  const outputs = objects.filter((graph) => nodesOf(graph).some(({ type }) => type === 'AnimGraphNode_Root'));
  const graphs = outputs.map((graph) => reader.output(graph));
  for (const graph of objects) if (!visited.has(graph) && isMachine(graph)) graphs.push(reader.machine(graph));
  return [...graphs, ...[...reader.cachedPoses.values()].filter(({ kind }) => kind === 'machine' || kind === 'mix')];
}

export async function readUnreal(files: ProjectFiles, inputs: string[]): Promise<EngineReading> {
  const tops = exportsIn(files);
  const projects = files.matching(/\.uproject$/i);
  if (tops.length === 0) {
    for (const file of projects)
      files.skip(
        { file },
        'no Animation Blueprint is exported as text, and .uasset files are not read; use Asset Actions, Export',
      );
    return projects.length > 0 ? { layers: [], sets: [] } : undefined;
  }
  const exported = tops.flatMap(({ children }) => [...children.values()]);
  const assets = new Assets(files, exported);
  await assets.index(inputs);

  const visited = new Set<UnrealObject>();
  const setsIn = (graphs: Pose[], place: UnrealObject, name: string): StateSet[] =>
    setsOf(files, graphs, place, { name, source: place.file, engine: 'unreal', files: [], resets: true });
  const sets = tops.flatMap((top) => {
    const blueprint = [...top.children.values()].find(({ type }) => type === 'AnimBlueprint');
    return setsIn(graphsIn(assets, top, visited), top, blueprint?.name ?? parse(top.file).name);
  });
  for (const space of exported)
    if (/^BlendSpace(1D)?$/.test(space.type) && !visited.has(space))
      sets.push(...setsIn([blendSpacePose(assets, space)], space, space.name));
  return { layers: assets.layers, sets };
}
