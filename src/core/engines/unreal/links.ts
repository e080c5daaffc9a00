import { lazy } from '../../base/lazy.js';
import { elementsOf, lastName, type Pin, pathIn, type UnrealObject } from './text-export.js';

/** A wire from one node's output into a pin of another. */
export interface Link {
  from: UnrealObject;
  to: UnrealObject;
  into?: Pin;
}

/** A graph's nodes. Deleted ones linger as its children, so its own list decides if it has one. */
export function nodesOf(graph: UnrealObject): UnrealObject[] {
  const listed = elementsOf(graph, 'Nodes').map((reference) => lastName(pathIn(reference)));
  return listed.length > 0 ? listed.flatMap((name) => graph.children.get(name) ?? []) : [...graph.children.values()];
}

/** The graph within a node that a property names. */
export function graphOf(node: UnrealObject, key: string): UnrealObject | undefined {
  const path = `.${pathIn(node.properties.get(key))}`;
  const graphs = [...node.children.values()].filter(({ type }) => type.endsWith('Graph'));
  // A name may hold a slash, as "Walk / Run" does.
  return graphs.find(({ name }) => path.endsWith(`.${name}`)) ?? graphs[0];
}

/** Each wire once, though both of its ends list it, in the order of the pins that they lead into. */
export const linksOf = lazy((graph: UnrealObject): Link[] => {
  const nodes = new Map(nodesOf(graph).map((node) => [node.name, node]));
  const links = new Map<string, Link>();
  for (const isOutput of [false, true])
    for (const node of nodes.values())
      for (const pin of node.pins.filter((own) => own.isOutput === isOutput))
        for (const [name, id] of pin.links) {
          const other = nodes.get(name);
          if (!other) continue;
          const link = isOutput
            ? { from: node, to: other, into: other.pins.find((own) => !own.isOutput && own.fields.get('PinId') === id) }
            : { from: other, to: node, into: pin };
          const pair = `${link.from.name}\n${link.to.name}`;
          if (!links.has(pair)) links.set(pair, link);
        }
  return [...links.values()];
});
