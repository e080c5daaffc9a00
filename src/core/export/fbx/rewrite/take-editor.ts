import { groupBy } from '../../../base/group.js';
import type { Curve as ReadCurve } from '../../../formats/fbx/curves.js';
import type { Curve } from '../curves.js';
import type { Clock, Keyed } from '../takes.js';
import type { Rekeyed } from './keys.js';

// What is done to a take's curves, whichever way the file stores them.

export interface StoredCurve {
  keys: ReadCurve;
  replace(curve: Curve, clock: Clock): void;
}

/** The curves of one property, in one layer. */
export interface Driver extends Pick<Keyed, 'target' | 'property'> {
  /** Reading has it in the clip: a transform, a blend shape, or a layer's weight. */
  isCarried: boolean;
  isOnUpperLayer?: boolean;
  curves: StoredCurve[];
  remove(): void;
}

export interface StoredTake {
  drivers(): Driver[];
  /** Onto the base layer. */
  add(keyed: Keyed[], clock: Clock): void;
  removeEmptyLayers?(): void;
  setSpan(length: number, clock: Clock): void;
  rename(name: string): void;
  remove(): void;
}

/** A file's takes. */
export interface TakeStore {
  /** By its place in the file's order. */
  open(take: number): StoredTake;
  create(name: string, length: number, keyed: Keyed[], clock: Clock): void;
  /** Undefined if the file has no place for its rate. */
  setRate?(fps: number): void;
}

const keyOf = ({ target, property }: Pick<Keyed, 'target' | 'property'>): string => `${target} ${property}`;

const moves = ({ curves }: Driver): boolean =>
  curves.some(({ keys }) => Array.from(keys.keys().values).some((value, _, [first]) => value !== first));

export class TakeEditor {
  /** Whether a property that was keyed on several layers now is on one. */
  hasMerged = false;
  readonly #take: StoredTake;
  /** Those that have not been replaced. */
  readonly #drivers: Map<string, Driver[]>;

  constructor(take: StoredTake) {
    this.#take = take;
    this.#drivers = groupBy(take.drivers(), keyOf);
  }

  /** Puts each property's new curves on the base layer, in place of those on every layer. */
  replace(keys: Rekeyed[], clock: Clock): void {
    const added = keys.filter((own) => {
      const names = [...new Set([own, ...own.aliases].map(keyOf))];
      const drivers = names.flatMap((name) => this.#drivers.get(name) ?? []);
      this.hasMerged ||= drivers.some(({ isOnUpperLayer }) => isOnUpperLayer);
      for (const driver of drivers) driver.remove();
      for (const name of names) this.#drivers.delete(name);
      return own.isNeeded || drivers.some(({ curves }) => curves.length > 0);
    });
    this.#take.add(added, clock);
  }

  /** The properties that change in the take and that reading leaves out, such as visibility. */
  movingOthers(): string[] {
    const others = [...this.#drivers.values()].flat().filter((driver) => !driver.isCarried && moves(driver));
    return [...new Set(others.map(({ property }) => property))];
  }

  /**
   * Keys what is left at `seconds`, with the values that it had at `sources` on the file's clock. Without those, what
   * changes is removed. No key may stay outside the new range, since some importers go by the keys.
   */
  retimeOthers(seconds: number[], clock: Clock, sources?: number[]): void {
    for (const driver of [...this.#drivers.values()].flat()) {
      if (!sources && moves(driver)) driver.remove();
      else
        for (const { keys, replace } of driver.curves) {
          // A little past each frame, so that a step on it has been taken.
          const values = keys.sample((sources ?? seconds).map((second) => second + 1e-9));
          if (!values) continue;
          // A switch, or a choice among whole numbers, has no values in between.
          const isWhole = values.every((value) => Math.abs(value - Math.round(value)) < 1e-5);
          const spans = seconds.slice(1).map(() => (isWhole ? 'held' : 'linear'));
          replace({ seconds, values: [...(isWhole ? values.map(Math.round) : values)], spans }, clock);
        }
    }
  }
}
