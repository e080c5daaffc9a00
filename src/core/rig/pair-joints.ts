import type { Model } from '../motion/model.js';
import { plainName } from './names.js';

/** The start that most of the names share, such as "mixamorig" or "bip01". */
export function prefixesOf(names: string[]): string[] {
  const middle = names.toSorted()[names.length >> 1] ?? '';
  const starts = Array.from(middle, (_, length) => middle.slice(0, length));
  return starts.filter((start) => names.filter((name) => name.startsWith(start)).length >= 0.7 * names.length);
}

/** Pairs joints by exact name, then by name without namespace, prefix, case and punctuation. */
export function pairByName(source: Model, body: Model): Map<number, number> {
  const [from, to] = [source, body].map(({ rig }) =>
    rig.joints.map((node) => ({ node, name: rig.names[node], plain: plainName(rig.names[node]) })),
  );
  const attempt = (own: string, other: string): Map<number, number> => {
    const exact = new Map(to.map(({ name, node }) => [name, node]));
    const loose = new Map(
      to.map(({ plain, node }) => [plain.startsWith(other) ? plain.slice(other.length) : plain, node]),
    );
    const taken = new Set(from.map(({ name }) => exact.get(name)));
    return new Map(
      from.flatMap(({ node, name, plain }) => {
        const alike = loose.get(plain.startsWith(own) ? plain.slice(own.length) : plain);
        const partner = exact.get(name) ?? (taken.has(alike) ? undefined : alike);
        taken.add(partner);
        return partner === undefined ? [] : [[node, partner]];
      }),
    );
  };
  const [own, others] = [from, to].map((joints) => prefixesOf(joints.map(({ plain }) => plain)));
  return own
    .flatMap((prefix) => others.map((other) => attempt(prefix, other)))
    .reduce((best, pairs) => (pairs.size > best.size ? pairs : best), new Map());
}
