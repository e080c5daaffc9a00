import { getChildren } from '../../../formats/fbx/babylon/index.js';
import { type Layer, sampleLayers } from '../../../formats/fbx/layers.js';
import { stops } from '../../../formats/fbx/morphs.js';
import type { Sampler } from '../../sampler.js';
import { type Curve, straightCurves } from '../curves.js';
import { type Keyed, TRANSFORMS } from '../takes.js';
import type { Changes } from './changes.js';
import { idIn } from './editor.js';
import { agree, type Fit } from './fit.js';
import { hasPivot, Locals, type Path, type Target } from './locals.js';
import type { Original } from './original.js';
import { type Outside, outsideOf } from './outside.js';

/** The curves that are to take the place of a property's. */
export interface Rekeyed extends Keyed {
  /** The other ways in which a file may name that property. */
  aliases: Pick<Keyed, 'target' | 'property'>[];
  /** Whether it must be keyed. If not, it holds its value with no take applied. */
  isNeeded: boolean;
  /** What the property does before and after the take's range, if it changes there. Seconds count from the start. */
  outside?: Outside;
}

/** What is known of the file, for all of its takes. */
export interface Rewriting {
  original: Original;
  fit: Fit;
  targets: Target[];
}

/** A take as it was read, beside the clip. */
export interface Earlier {
  changes: Changes;
  layers: Layer[];
  /** Its first and last second on the file's clock. */
  span: [begin: number, end: number];
}

const PATHS = ['translation', 'rotation', 'scale'] as const;
const KINDS = { translation: 'T', rotation: 'R', scale: 'S' } as const;

function holds(curves: Curve[], rest: number[], noise: number): boolean {
  return curves.every(({ values }, k) =>
    values.every((value) => Math.abs(value - rest[k]) <= noise * Math.max(1, Math.abs(value))),
  );
}

/** Which of a model's properties differ from the take's. One that it inherits from or turns about changes others too. */
function changedPaths(changes: Changes, scaled: Set<Target>, target: Target): Path[] {
  const { before, node, helper, inherits } = target;
  if (!before || changes.isRetimed) return [...PATHS];
  const differs = (path: Path): boolean =>
    changes.differs(before.node, node, path) ||
    (helper !== undefined && changes.differs(before.helper ?? -1, helper, path));
  const turns = differs('rotation');
  if (differs('scale') || (inherits && scaled.has(inherits.parent))) scaled.add(target);
  const moves = differs('translation') || (hasPivot(target) && (turns || scaled.has(target)));
  return PATHS.filter((_, k) => [moves, turns, scaled.has(target)][k]);
}

function transformKeys({ original, targets }: Rewriting, sampler: Sampler, earlier?: Earlier): Rekeyed[] {
  const locals = new Locals(original, sampler);
  const scaled = new Set<Target>();
  const graphIds = new Map(original.models.map(({ id }, at) => [id, original.scene.models[at].id]));
  return targets.flatMap((target) => {
    const { id, node, helper, transform } = target;
    return (earlier ? changedPaths(earlier.changes, scaled, target) : PATHS).map((path) => {
      const stored = { ...transform, target: graphIds.get(id) ?? NaN, kind: KINDS[path], rest: transform[path] };
      // Angles go on from where the animator had them, and not a whole turn away.
      const angles =
        earlier && path === 'rotation' ? sampleLayers(earlier.layers, stored, [earlier.span[0]]) : undefined;
      const near = angles?.map(([angle]) => (Math.abs(angle) < 1e4 ? angle : 0)) ?? transform.rotation;
      const curves = locals.curvesOf(target, path, near);
      const isTracked = !earlier && [node, helper].some((own) => sampler.track(own ?? -1, path));
      const isNeeded = isTracked || !holds(curves, transform[path], path === 'rotation' ? 5e-5 : 2e-6);
      const outside = earlier && outsideOf(earlier, stored, original.scene.fps);
      return { target: id, property: TRANSFORMS[path], aliases: [], curves, isNeeded, outside };
    });
  });
}

/** A channel's shapes share the weight of 1 between the two whose stops its percentage lies between. */
function morphKeys({ original, fit }: Rewriting, sampler: Sampler, earlier?: Earlier): Rekeyed[] {
  const changes = earlier?.changes;
  const { scene, models, nodes, morphed } = original;
  const idOf = (own?: number): bigint | undefined => idIn(scene.graph.objects.get(own ?? NaN)?.properties[0]);
  const made = new Set(scene.graph.objectEntries.flatMap(({ id, synthetic }) => (synthetic ? id : [])));
  const keys = new Map<number, Rekeyed>();
  for (const [at, { node: old }] of fit.isClipsOnly ? [] : models.entries()) {
    const [channels, node] = [morphed.get(nodes[old]), fit.places[old]];
    if (!channels) continue;
    const compared = changes?.isRetimed === false && (changes.values(old, node, 'weights') ?? []);
    const times = sampler.momentsOf(node);
    const seconds = Array.from(times, (time) => sampler.secondOf(time));
    const geometry = idOf(getChildren(scene.graph, scene.models[at].id, 'Geometry')[0]?.id) ?? 0n;
    const weights = sampler.sample(node, 'weights', times);
    const size = weights.length / times.length;
    let first = 0;
    for (const channel of channels) {
      const [from, own, id] = [first, stops(channel), idOf(channel.id)];
      first += own.length;
      const percents = (values: Float32Array): Float64Array =>
        new Float64Array(values.length / size).map((_, key) =>
          own.reduce((sum, stop, k) => sum + stop * (values[key * size + from + k] ?? 0), 0),
        );
      const [was, is] = compared ? compared.map(percents) : [];
      if (id === undefined || keys.has(channel.id) || (compared && (!was || agree(was, is)))) continue;
      // FBX 7.1 keeps a shape in its geometry, and keys a property of that.
      const onGeometry = { target: geometry, property: channel.name };
      const curves = straightCurves(seconds, percents(weights), 1);
      keys.set(channel.id, {
        ...(made.has(channel.id) ? onGeometry : { target: id, property: 'DeformPercent' }),
        aliases: [onGeometry],
        curves,
        isNeeded: !holds(curves, [channel.deformPercent], 2e-6),
        outside:
          earlier &&
          outsideOf(earlier, { target: channel.id, kind: 'other', rest: [channel.deformPercent] }, scene.fps),
      });
    }
  }
  return [...keys.values()];
}

/** New curves for each property that the clip has changed; for all, if there was no take or it had another timing. */
export function keysOf(rewriting: Rewriting, sampler: Sampler, earlier?: Earlier): Rekeyed[] {
  return [...transformKeys(rewriting, sampler, earlier), ...morphKeys(rewriting, sampler, earlier)];
}
