import { truncated } from '../../../core/base/escape.js';
import type { SetReport } from '../../../core/gate/report.js';
import { type Arrow, BOX_HEIGHT, layOut } from './layout.js';
import { nameOf, type Part, STATUS_WORDS, STATUSES, statusAt } from './status.js';

/** Pixels. */
const LETTER = 8;
const LONGEST_LABEL = 26;
/** More edges take seconds to lay out and cannot be told apart, so only those with findings, and the first others, are drawn. */
const MOST_EDGES = 120;
/** Of the transitions that share an arrow, its tooltip names so many. */
const MOST_TOLD = 12;
const ANY = 'any';

interface Edge extends Arrow {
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

/**
 * Worst first. States go by their index, so that no name of a user's is a key. Transitions are drawn from "any state" only
 * if they were declared so; those of them that fare worse than the rest keep arrows of their own.
 */
function edgesOf(set: SetReport): Edge[] {
  const indices = new Map(set.states.map(({ name }, index) => [name, String(index)]));
  const all = set.transitions.flatMap(({ from, to, wildcard }, index) => {
    const [source, target] = [indices.get(from), indices.get(to)];
    const part: Part = { kind: 'transition', index };
    return source && target ? { source, target, wildcard, part, rank: STATUSES.indexOf(statusAt(set, part)) } : [];
  });
  all.sort((a, b) => a.rank - b.rank);
  /** For each state, the ranks of the two best wildcards into it. */
  const best = new Map<string, number[]>();
  for (const { target, rank } of all.filter(({ wildcard }) => wildcard))
    best.set(target, [rank, best.get(target)?.[0] ?? -1]);
  const edges = new Map<string, Edge>();
  for (const { source, target, wildcard, part, rank } of all) {
    const isShared = wildcard && best.get(target)?.every((own) => own === rank);
    const from = isShared ? ANY : source;
    const edge = edges.get(`${from} ${target}`) ?? { from, to: target, parts: [] };
    edge.parts.push(part);
    edges.set(`${from} ${target}`, edge);
  }
  return [...edges.values()];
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
  const widthOf = ([name, clips]: string[]): number =>
    Math.round(20 + LETTER * Math.min(Math.max(name.length + 2, 0.85 * clips.length), LONGEST_LABEL + 2));
  const laidOut = layOut(new Map([...labels].map(([key, lines]) => [key, widthOf(lines)])), edges);

  const groups: { parts: Part[]; element: SVGElement }[] = [];
  const group = (parts: Part[], ...children: SVGElement[]): SVGElement => {
    const status = statusAt(set, parts[0]);
    const told = parts.slice(0, MOST_TOLD).map((part) => `${nameOf(set, part)} ${STATUS_WORDS[statusAt(set, part)]}`);
    const title = svg('title', {}, [...told, ...(parts.length > MOST_TOLD ? ['…'] : [])].join('\n'));
    const element = svg('g', { class: `${parts[0].kind} is-${status}` }, title, ...children);
    element.addEventListener('click', () => choose(parts[0]));
    groups.push({ parts, element });
    return element;
  };
  const lines = edges.map(({ parts }, at) => {
    const { line, head } = laidOut.paths[at];
    return group(
      parts,
      ...Object.entries({ reach: line, line, head }).map(([name, d]) => svg('path', { class: name, d })),
    );
  });
  const boxes = [...laidOut.boxes].map(([key, { x, y, width }]) => {
    const [name, clips] = labels.get(key) ?? [];
    const drawn = [
      svg('rect', { x: x - width / 2, y: y - BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 7 }),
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
  const { left, top, width, height } = laidOut.bounds;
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
      // The worst lie on top.
      ...lines.toReversed(),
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
