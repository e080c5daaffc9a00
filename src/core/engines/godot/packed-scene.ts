import { join } from 'pathe';
import { PROJECT_LIMITS, type ProjectFiles } from '../project-files.js';
import { damaged } from './binary-format.js';
import { listIn, numberIn, numbersIn, type Section, type Table, tableIn, textIn } from './values.js';

/** An index with this bit counts among the scene's paths, or marks a placeholder or a property that is a node. */
const FLAG = 2 ** 30;
const NONE = 2 ** 31 - 1;
/** Above these bits, a node's name holds its place among its siblings. */
const NAME_BITS = 18;

export function limitPath(files: ProjectFiles, file: string, path: string): void {
  if (path.split('/').length > PROJECT_LIMITS.depth) throw files.pastLimit({ file }, 'depth', 'levels of nodes');
}

/**
 * The [node] sections of a binary scene. Its nodes are one list of whole numbers, which index its names and values:
 * for each, parent, owner, type, name, instance, a count of properties and their pairs, a count of groups and those.
 */
export function unpackNodes(files: ProjectFiles, { file, properties: scene }: Section): Section[] {
  const bundle = tableIn(scene.get('_bundled'));
  const [names, values, outside] = ['names', 'variants', 'node_paths'].map((key) => listIn(bundle.get(key)));
  const numbers = numbersIn(bundle.get('nodes'));
  let at = 0;
  const next = (): number => {
    if (at >= numbers.length) throw damaged(files, file, 'its list of nodes ends too soon');
    return numbers[at++];
  };
  const paths: string[] = [];
  const sections: Section[] = [];
  while (at < numbers.length) {
    const [parent, , type, nameId, instance] = Array.from({ length: 5 }, next);
    const properties: Table = new Map();
    for (let left = next(); left > 0; left--) properties.set(String(names[next() % FLAG]), values[next()] ?? null);
    for (let left = next(); left > 0; left--) next();

    const name = String(names[nameId % 2 ** NAME_BITS]);
    const isRoot = parent < 0 || parent === NONE;
    const above = (parent >= FLAG ? textIn(outside[parent - FLAG]) : paths[parent]) ?? '.';
    limitPath(files, file, above);
    const source = values[isRoot ? (numberIn(bundle.get('base_scene')) ?? instance) : instance];
    const attributes: Table = new Map([['name', name]]);
    if (!isRoot) attributes.set('parent', above);
    if (names[type]) attributes.set('type', names[type]);
    if (source) attributes.set('instance', source);
    paths.push(isRoot ? '.' : join(above, name));
    sections.push({ file, tag: 'node', attributes, properties });
  }
  return sections;
}
