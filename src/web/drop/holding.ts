import type { Checked, Sorted } from './messages.js';

// What the page holds from one drop to the next.

export interface Held extends Sorted {
  /** It came with no model, and may be meant for the next one. */
  waits?: boolean;
  /** It took the place of a file of its name. */
  isUpdate?: boolean;
  /** Whether the last check read it. */
  isUsed?: boolean;
}

/** A team's settings, which outlast a change of models unless they came in the models' folder. */
function isSetting({ role, name, isUsed }: Held): boolean {
  return (
    !name.includes('/') && (role === 'config' || role === 'baseline' || (isUsed === true && /\.json$/i.test(name)))
  );
}

/**
 * A drop of settings, buffers or textures joins what is there. Any other is a new question, and the models before it go
 * with their files, so that no verdict on them is taken for its answer.
 */
export function combine(earlier: Held[], dropped: Sorted[]): Held[] {
  const joins = dropped.some(({ role }) => role !== 'other') && dropped.every(({ role }) => role !== 'model');
  const [names, roles] = [new Set(dropped.map(({ name }) => name)), new Set(dropped.map(({ role }) => role))];
  const isReplaced = ({ name, role }: Held): boolean =>
    names.has(name) || ((role === 'config' || role === 'baseline') && roles.has(role));
  const kept = earlier.filter((own) => !isReplaced(own) && (joins || own.waits || isSetting(own)));
  const before = new Set(earlier.map(({ name }) => name));
  const added = [...new Map(dropped.map((own) => [own.name, own])).values()];
  return [
    ...kept.map((own) => ({ ...own, waits: own.waits && !roles.has('model') })),
    ...added.map((own) => ({ ...own, waits: joins && own.role === 'side', isUpdate: before.has(own.name) })),
  ];
}

/** Notes what a check read. A file that a model was lacking is that model's, and waits for no other. */
export function afterCheck(held: Held[], { used }: Pick<Checked, 'used'>): Held[] {
  const read = new Set(used);
  return held.map((own) => {
    const isUsed = read.has(own.name);
    return { ...own, isUsed, waits: own.waits && (!isUsed || own.isUpdate) };
  });
}
