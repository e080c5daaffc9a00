import { groupBy } from '../../../base/group.js';
import { readCurve } from '../../../formats/fbx/curves.js';
import { nameOf, numbersOf } from '../../../formats/fbx/records.js';
import type { Sampler } from '../../sampler.js';
import { type Curve, curveFields, FLAGS } from '../curves.js';
import { addCurves, type Clock, type Keyed, NODE_NAMES } from '../takes.js';
import type { FbxEditor, Link } from './editor.js';
import type { Rekeyed } from './keys.js';

/** A curve node: its place in a layer, and what it drives. */
interface Driver extends Pick<Keyed, 'target' | 'property'> {
  link: Link;
}

const PROPERTIES = new Map([...NODE_NAMES].map(([property, name]) => [name, property]));
const keyOf = ({ target, property }: Pick<Keyed, 'target' | 'property'>): string => `${target} ${property}`;

/** The curves of one of the file's takes. */
export class StackEditor {
  /** Whether a property that was keyed on several layers now is on one. */
  hasMerged = false;
  /** Whether a curve that was replaced had keys outside the take's range. */
  hasCropped = false;
  readonly #editor: FbxEditor;
  readonly #id: bigint;
  readonly #layers: bigint[];
  /** Those that have not been replaced. */
  readonly #drivers: Map<string, Driver[]>;

  constructor(editor: FbxEditor, id: bigint) {
    [this.#editor, this.#id] = [editor, id];
    this.#layers = editor.below(id, 'AnimationLayer').map(({ child }) => child);
    const drivers = this.#layers
      .flatMap((layer) => editor.below(layer, 'AnimationCurveNode'))
      .flatMap((link): Driver[] => {
        const driven = editor.above(link.child).find(({ property }) => property);
        const record = editor.objects.get(link.child);
        if (!driven || !record) return [];
        const isModel = editor.objects.get(driven.parent)?.name === 'Model';
        return [
          { link, target: driven.parent, property: (isModel && PROPERTIES.get(nameOf(record))) || driven.property },
        ];
      });
    this.#drivers = groupBy(drivers, keyOf);
  }

  #curvesOf({ link }: Driver): { link: Link; keys: ReturnType<typeof readCurve> }[] {
    return this.#editor.below(link.child, 'AnimationCurve').flatMap((own) => {
      const record = this.#editor.objects.get(own.child);
      return record ? { link: own, keys: readCurve(record) } : [];
    });
  }

  /**
   * Puts each property's new curves on the base layer, in place of those on every layer. `span` is the take's range as
   * it was, in seconds, with a frame to spare.
   */
  replace(keys: Rekeyed[], clock: Clock, [begin, end]: number[]): void {
    const { list } = this.#editor;
    for (const own of keys) {
      const names = [own, ...own.aliases].map(keyOf);
      const drivers = [...new Set(names)].flatMap((name) => this.#drivers.get(name) ?? []);
      const curves = drivers.flatMap((driver) => this.#curvesOf(driver));
      this.hasMerged ||= drivers.some(({ link }) => link.parent !== this.#layers[0]);
      this.hasCropped ||= curves.some(({ keys: curve }) => {
        const { times, values } = curve.keys();
        return Array.from(times).some(
          (time, key) =>
            (time < begin || time > end) &&
            values[key] !== values[key - 1 < 0 ? Math.min(1, times.length - 1) : key - 1],
        );
      });
      for (const { link } of drivers) this.#editor.release(link);
      for (const name of names) this.#drivers.delete(name);
      if (!own.isNeeded && curves.length === 0) continue;
      this.#layers[0] ??= list.addTo(this.#id, 'AnimationLayer', 'BaseLayer', '', []);
      addCurves(list, this.#layers[0], own, clock);
    }
  }

  /** The properties that change in the take and that reading leaves out, such as visibility. */
  movingOthers(isCarried: (driver: Pick<Keyed, 'target' | 'property'>) => boolean): string[] {
    return [...this.#drivers.values()]
      .flat()
      .filter((driver) => !isCarried(driver) && this.#isNamed(driver) && this.#moves(driver))
      .map(({ property }) => property);
  }

  /** A layer's weight has been baked into the transforms. */
  #isNamed({ target }: Driver): boolean {
    return !this.#layers.includes(target);
  }

  #moves(driver: Driver): boolean {
    return this.#curvesOf(driver).some(({ keys }) =>
      Array.from(keys.keys().values).some((value, _, [first]) => value !== first),
    );
  }

  /**
   * Keys what is left on the clip's frames, from the second `from` of the file's clock. Without that, what changes is
   * removed. No key may stay outside the new range, since some importers go by the keys.
   */
  retimeOthers(sampler: Sampler, clock: Clock, from?: number): void {
    const editor = this.#editor;
    const seconds = Array.from(sampler.timeline.times, (time) => sampler.secondOf(time));
    for (const driver of [...this.#drivers.values()].flat()) {
      if (from === undefined && this.#moves(driver)) {
        editor.release(driver.link);
        continue;
      }
      for (const { link, keys } of this.#curvesOf(driver)) {
        // A little past each frame, so that a step on it has been taken.
        const values = keys.sample(seconds.map((second) => (from ?? 0) + second + 1e-9));
        if (!values) continue;
        const flags = Array.from(numbersOf(editor.objects.get(link.child), 'KeyAttrFlags'));
        const span = flags.every((own) => own & FLAGS.held) ? 'held' : 'linear';
        const curve: Curve = { seconds, values: [...values], spans: seconds.slice(1).map(() => span) };
        editor.release(link);
        editor.list.connect(
          editor.list.add('AnimationCurve', '', '', curveFields(curve, clock)),
          link.parent,
          link.property,
        );
      }
    }
  }

  /** Takes out the upper layers that have been left with nothing. */
  removeEmptyLayers(): void {
    const editor = this.#editor;
    for (const link of editor.below(this.#id, 'AnimationLayer').slice(1)) {
      const drivers = editor.below(link.child, 'AnimationCurveNode');
      const isOwn = ({ child }: Link): boolean => editor.above(child).every(({ parent }) => parent === link.child);
      if (drivers.every(isOwn)) editor.release(link);
    }
  }
}
