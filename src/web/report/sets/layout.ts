import { Graph, layout } from '@dagrejs/dagre';

// dagre puts the boxes in columns, and keeps a lane free in each column that an arrow crosses. Its own lines cut corners,
// and so pass behind boxes. These run level through the columns and bend only between them. All in pixels.

export const BOX_HEIGHT = 44;
const [GAP, ARROW, LOOP, MARGIN] = [52, 8, 18, 14];

interface Point {
  x: number;
  y: number;
}

/** About its middle. */
export interface Box extends Point {
  width: number;
}

export interface Arrow {
  from: string;
  to: string;
}

export interface Layout {
  boxes: Map<string, Box>;
  /** SVG path data, for each arrow in turn. */
  paths: { line: string; head: string }[];
  bounds: { left: number; top: number; width: number; height: number };
}

/** A level stretch through a column, in the direction of travel. */
interface Run {
  start: number;
  end: number;
  y: number;
}

function headAt({ x, y }: Point, angle: number): string {
  const barb = (turn: number): string => `${x - ARROW * Math.cos(angle + turn)} ${y - ARROW * Math.sin(angle + turn)}`;
  return `M${x} ${y}L${barb(0.4)}L${barb(-0.4)}z`;
}

function loopOver({ x, y }: Box): Layout['paths'][number] {
  const top = y - BOX_HEIGHT / 2;
  const line = `M${x - 10} ${top}C${x - 10} ${top - LOOP} ${x + 10} ${top - LOOP} ${x + 10} ${top}`;
  return { line, head: headAt({ x: x + 10, y: top }, 1.3) };
}

function lineThrough(runs: Run[]): string {
  const stretches = runs.map(({ start, end, y }, at) => {
    const before = runs[at - 1];
    const middle = before && (before.end + start) / 2;
    return `${before ? `C${middle} ${before.y} ${middle} ${y} ` : 'M'}${start} ${y}H${end}`;
  });
  return stretches.join('');
}

/** `widths` are those of the boxes, by their keys. No two arrows have the same ends. */
export function layOut(widths: Map<string, number>, arrows: Arrow[]): Layout {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 14, edgesep: 10, ranksep: GAP });
  const looped = new Set(arrows.flatMap(({ from, to }) => (from === to ? from : [])));
  const between = arrows.filter(({ from, to }) => from !== to);
  for (const [key, width] of widths) graph.setNode(key, { width, height: BOX_HEIGHT + (looped.has(key) ? LOOP : 0) });
  for (const { from, to } of between) graph.setEdge(from, to, {});
  layout(graph);

  const boxOf = (key: string): Box => {
    const { x, y, width } = graph.node(key);
    return { x, y: y + (looped.has(key) ? LOOP / 2 : 0), width };
  };
  const boxes = new Map([...widths.keys()].map((key) => [key, boxOf(key)]));
  /** Half the width of each column, by its middle. It has room for an arrowhead on each side. */
  const columns = new Map<number, number>();
  for (const { x, width } of boxes.values()) columns.set(x, Math.max(columns.get(x) ?? 0, width / 2 + ARROW));
  const bendsOf = ({ from, to }: Arrow): Point[] => graph.edge(from, to).points.slice(1, -1);

  /** The arrows on one side of a box are spread along it, in the order of where they go. */
  const heightAt = (key: string, side: number, arrow: Arrow): number => {
    const box = boxOf(key);
    const nextTo = (own: Arrow): Point => bendsOf(own).at(own.from === key ? 0 : -1) ?? box;
    const beside = between
      .filter((own) => (own.from === key || own.to === key) && Math.sign(nextTo(own).x - box.x) === side)
      .sort((a, b) => nextTo(a).y - nextTo(b).y);
    return box.y + BOX_HEIGHT * ((beside.indexOf(arrow) + 1) / (beside.length + 1) - 0.5);
  };
  const paths = arrows.map((arrow) => {
    const [from, to] = [boxOf(arrow.from), boxOf(arrow.to)];
    if (arrow.from === arrow.to) return loopOver(from);
    const way = Math.sign(to.x - from.x);
    const across = ({ x, y }: Point): Run => {
      const half = way * (columns.get(x) ?? 0);
      return { start: x - half, end: x + half, y };
    };
    const tip = { x: to.x - (way * to.width) / 2, y: heightAt(arrow.to, -way, arrow) };
    const runs = [
      { ...across(from), start: from.x + (way * from.width) / 2, y: heightAt(arrow.from, way, arrow) },
      ...bendsOf(arrow).flatMap((bend) => (columns.has(bend.x) ? across(bend) : [])),
      { ...across(to), end: tip.x, y: tip.y },
    ];
    return { line: lineThrough(runs), head: headAt(tip, way > 0 ? 0 : Math.PI) };
  });

  const xs = [...boxes.values()].flatMap(({ x, width }) => [x - width / 2, x + width / 2]);
  const ys = [
    ...[...boxes].flatMap(([key, { y }]) => [y - BOX_HEIGHT / 2 - (looped.has(key) ? LOOP : 0), y + BOX_HEIGHT / 2]),
    ...between.flatMap(bendsOf).map(({ y }) => y),
  ];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  const bounds = { left, top, width: Math.max(...xs) + MARGIN - left, height: Math.max(...ys) + MARGIN - top };
  return { boxes, paths, bounds };
}
