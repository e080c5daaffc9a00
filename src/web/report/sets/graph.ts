import { Graph, layout } from '@dagrejs/dagre';
import { truncated } from '../../../core/base/escape.js';
import type { SetReport } from '../../../core/gate/report.js';
import { nameOf, type Part, STATUS_WORDS, STATUSES, statusAt } from './status.js';

/** Pixels. */
const [LETTER, NODE_HEIGHT, ARROW, MARGIN] = [8, 44, 8, 14];
const LONGEST_LABEL = 26;
/** With this many ways into a state, from nearly every other, they are drawn as one from "any state". */
const LEAST_WILDCARD = 4;
/** More edges take seconds to lay out and cannot be told apart, so only those with findings, and the first others, are drawn. */
const MOST_EDGES = 120;
const ANY = 'any';

interface Edge {
  from: string;
  to: string;
  /** The transitions that it stands for, worst first. */
  parts: Part[];
}

/** Blender's "Armature|Walk" is "Walk" to its author. */
const withoutArmature = (clip: string): string => clip.slice(clip.lastIndexOf('|') + 1);

function svg(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** States go by their index, so that no name of a user's is a key. */
function edgesOf(set: SetReport): Edge[] {
  const indices = new Map(set.states.map(({ name }, index) => [name, String(index)]));
  const rank = (part: Part): number => STATUSES.indexOf(statusAt(set, part));
  const all = set.transitions.flatMap(({ from, to }, index) => {
    const [source, target] = [indices.get(from), indices.get(to)];
    const part: Part = { kind: 'transition', index };
    return source && target ? { source, target, part, rank: rank(part) } : [];
  });
  const sources = new Map<string, Set<string>>();
  for (const { source, target } of all) sources.set(target, (sources.get(target) ?? new Set<string>()).add(source));
  const edges = new Map<string, Edge>();
  for (const { source, target, part } of all.sort((a, b) => a.rank - b.rank)) {
    const from = (sources.get(target)?.size ?? 0) >= Math.max(LEAST_WILDCARD, set.states.length - 1) ? ANY : source;
    const edge = edges.get(`${from} ${target}`) ?? { from, to: target, parts: [] };
    edges.set(`${from} ${target}`, { ...edge, parts: [...edge.parts, part] });
  }
  return [...edges.values()];
}

/** A smooth line through dagre's points, and an arrowhead on its end. */
function linePaths(points: { x: number; y: number }[]): [line: string, head: string] {
  const [end, before] = [points[points.length - 1], points[points.length - 2]];
  const curves = points.slice(1, -1).map(({ x, y }, at) => {
    const next = points[at + 2];
    return next === end ? `Q${x} ${y} ${end.x} ${end.y}` : `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  const angle = Math.atan2(end.y - before.y, end.x - before.x);
  const barb = (turn: number): string =>
    `${end.x - ARROW * Math.cos(angle + turn)} ${end.y - ARROW * Math.sin(angle + turn)}`;
  return [
    `M${points[0].x} ${points[0].y}${curves.join('') || `L${end.x} ${end.y}`}`,
    `M${end.x} ${end.y}L${barb(0.4)}L${barb(-0.4)}z`,
  ];
}

/** dagre's own size is that of the nodes, and leaves out an edge that goes round them. */
function boundsOf(graph: Graph): { left: number; top: number; width: number; height: number } {
  const corners = graph.nodes().flatMap((key: string) => {
    const { x, y, width, height } = graph.node(key);
    return [-0.5, 0.5].map((side) => ({ x: x + side * width, y: y + side * height }));
  });
  const points: { x: number; y: number }[] = [
    ...corners,
    ...graph.edges().flatMap((edge: object) => graph.edge(edge).points),
  ];
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  return { left, top, width: Math.max(...xs) + MARGIN - left, height: Math.max(...ys) + MARGIN - top };
}

export interface SetGraph {
  element: SVGElement;
  /** Edges that were left out. */
  omitted: number;
  highlight(part: Part): void;
}

/** A set's states and transitions, coloured by verdict. */
export function drawGraph(set: SetReport, choose: (part: Part) => void): SetGraph {
  const all = edgesOf(set);
  const edges = all.slice(0, MOST_EDGES);
  const labels = new Map(
    set.states.map(({ name, clips }, index) => [String(index), [name, clips.map(withoutArmature).join(' + ')]]),
  );
  if (edges.some(({ from }) => from === ANY)) labels.set(ANY, ['any state', '']);
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 14, edgesep: 10, ranksep: 36 });
  for (const [key, lines] of labels) {
    const letters = Math.min(Math.max(lines[0].length + 2, 0.85 * lines[1].length), LONGEST_LABEL + 2);
    graph.setNode(key, { width: 20 + LETTER * letters, height: NODE_HEIGHT });
  }
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph);

  const groups: { parts: Part[]; element: SVGElement }[] = [];
  const group = (parts: Part[], ...children: SVGElement[]): SVGElement => {
    const status = statusAt(set, parts[0]);
    const more = parts.length > 1 ? `, and ${parts.length - 1} more` : '';
    const title = svg('title', {}, `${nameOf(set, parts[0])} ${STATUS_WORDS[status]}${more}`);
    const element = svg('g', { class: `${parts[0].kind} is-${status}` }, title, ...children);
    element.addEventListener('click', () => choose(parts[0]));
    groups.push({ parts, element });
    return element;
  };
  const lines = edges.toReversed().map(({ from, to, parts }) => {
    const [line, head] = linePaths(graph.edge(from, to).points);
    return group(
      parts,
      ...Object.entries({ reach: line, line, head }).map(([name, d]) => svg('path', { class: name, d })),
    );
  });
  const boxes = [...labels].map(([key, [name, clips]]) => {
    const { x, y, width, height } = graph.node(key);
    const drawn = [
      svg('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 7 }),
      svg(
        'text',
        { x, y: clips ? y - 3 : y + 4 },
        `${name === set.default && key !== ANY ? '▸ ' : ''}${truncated(name, LONGEST_LABEL)}`,
      ),
      svg('text', { x, y: y + 12, class: 'clips' }, truncated(clips, LONGEST_LABEL + 4)),
    ];
    return key === ANY
      ? svg('g', { class: 'wildcard' }, ...drawn)
      : group([{ kind: 'state', index: Number(key) }], ...drawn);
  });
  const { left, top, width, height } = boundsOf(graph);
  const label = `The states and transitions of ${set.name}. The list beside it chooses among them too.`;
  return {
    element: svg(
      'svg',
      {
        viewBox: `${left} ${top} ${width} ${height}`,
        width,
        height,
        role: 'img',
        'aria-label': label,
        style: `min-width:${0.7 * width}px;max-width:${1.25 * width}px`,
      },
      ...lines,
      ...boxes,
    ),
    omitted: all.length - edges.length,
    highlight({ kind, index }) {
      for (const { parts, element } of groups)
        element.classList.toggle(
          'chosen',
          parts.some((own) => own.kind === kind && own.index === index),
        );
    },
  };
}
