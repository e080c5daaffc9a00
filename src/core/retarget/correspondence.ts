import { lineage } from '../motion/model.js';
import type { Humanoid } from '../rig/humanoid.js';
import { ROLES, type Role } from '../rig/roles.js';

/** A target joint turns as a blend of two source joints: `share` of the way from the first to the second. */
export interface Driver {
  from: number;
  to: number;
  share: number;
}

const SPINE_ROLES: Role[] = ['spine', 'chest', 'upperChest', 'neck'];

/** The joints from the hips to the head, with the distance along them. */
function column(humanoid: Humanoid): { nodes: number[]; along: number[]; top: number } | undefined {
  const [hips, head] = [humanoid.node('hips'), humanoid.node('head')];
  const line = lineage(humanoid.character.model.rig, head ?? -1);
  if (!line.includes(hips ?? -1)) return undefined;
  const nodes = line.slice(0, line.indexOf(hips as number) + 1).reverse();
  const along = [0];
  for (const [at, node] of nodes.slice(1).entries())
    along.push(along[at] + humanoid.pose.position(node).distanceTo(humanoid.pose.position(nodes[at])) + 1e-9);
  // The top of the back, which carries the arms.
  const neck = nodes.indexOf(humanoid.node('neck') ?? -1);
  return { nodes, along, top: Math.max((neck > 0 ? neck : nodes.length - 1) - 1, 0) };
}

/** Spines and necks differ in length. Their ends and shared roles are pinned, and joints between are blended by distance. */
function spineDrivers(source: Humanoid, target: Humanoid): [number, Driver][] {
  const [own, other] = [column(source), column(target)];
  if (!own || !other) return [];
  const pins = [
    [0, 0],
    [own.top, other.top],
    [own.nodes.length - 1, other.nodes.length - 1],
  ];
  for (const role of SPINE_ROLES) {
    const pin = [own.nodes.indexOf(source.node(role) ?? -1), other.nodes.indexOf(target.node(role) ?? -1)];
    const keepsOrder = pins.every(([from, to]) => (pin[0] - from) * (pin[1] - to) > 0);
    if (keepsOrder && !pin.includes(-1)) pins.push(pin);
  }
  pins.sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  return other.nodes.map((node, at): [number, Driver] => {
    const above = pins.find(([, to]) => to >= at) as number[];
    const below = above[1] === at ? above : (pins.findLast(([, to]) => to < at) as number[]);
    const oneToOne = above[0] - below[0] === above[1] - below[1];
    if (oneToOne) return [node, { from: own.nodes[below[0] + at - below[1]], to: own.nodes[above[0]], share: 0 }];
    const fraction = (other.along[at] - other.along[below[1]]) / (other.along[above[1]] - other.along[below[1]]);
    const place = own.along[below[0]] + fraction * (own.along[above[0]] - own.along[below[0]]);
    const from = Math.min(
      own.along.findLastIndex((distance) => distance <= place),
      own.nodes.length - 2,
    );
    return [
      node,
      {
        from: own.nodes[from],
        to: own.nodes[from + 1],
        share: (place - own.along[from]) / (own.along[from + 1] - own.along[from]),
      },
    ];
  });
}

/** A finger that the source lacks would stick out from a curled hand, so it follows the nearest that the source has. */
function neighbouringFinger(source: Humanoid, role: Role): number | undefined {
  const fingers = ['Index', 'Middle', 'Ring', 'Little'];
  const own = fingers.findIndex((finger) => role.includes(finger));
  const nearest = fingers.toSorted((a, b) => Math.abs(fingers.indexOf(a) - own) - Math.abs(fingers.indexOf(b) - own));
  return own < 0
    ? undefined
    : nearest.flatMap((finger) => source.node(role.replace(fingers[own], finger) as Role) ?? [])[0];
}

/** By target node. A joint that is not here keeps its pose against its parent. */
export function correspond(source: Humanoid, target: Humanoid): Map<number, Driver> {
  const byRole = ROLES.flatMap((role): [number, Driver][] => {
    const [from, node] = [source.node(role) ?? neighbouringFinger(source, role), target.node(role)];
    return from === undefined || node === undefined ? [] : [[node, { from, to: from, share: 0 }]];
  });
  return new Map([...byRole, ...spineDrivers(source, target)]);
}

/** By target node, the source joint that drives it alone and that it alone would drive on the way back. */
export function sharedJoints(source: Humanoid, target: Humanoid): Map<number, number> {
  const back = correspond(target, source);
  const mutual = [...correspond(source, target)].filter(([node, { from, share }]) => {
    const driver = back.get(from);
    return share === 0 && driver?.share === 0 && driver.from === node;
  });
  return new Map(mutual.map(([node, { from }]) => [node, from]));
}
