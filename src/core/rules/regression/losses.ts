import { highest } from '../../base/series.js';
import { listed } from '../../base/text.js';
import type { Compared } from '../../compare/compare.js';
import type { Item } from '../../compare/comparison.js';
import { counted, groupedBy, itemName } from '../../compare/describe.js';
import type { ChangeContext, ChangeFault, Mention } from '../api/change-rule.js';
import { BROKEN, SEEN, UNSEEN } from '../api/fault.js';

/** A mesh that has lost this share of its vertices along with its name is gone, and was not joined to another. */
const WHOLE_MESH = 0.9;

const CAUSES: Record<Item['kind'], string> = {
  file: 'Restore the file.',
  clip: 'Export again with every action; in Blender, each needs an NLA track or a fake user.',
  joint: 'Export again with every bone; "Only Deform Bones" and optimisers leave some out.',
  socket: 'Export again with empties, and tell any optimiser to keep named nodes.',
  node: 'Export again with that node.',
  mesh: 'Export again with every object selected and visible.',
  morph: 'Export again with shape keys; in Blender, "Apply Modifiers" drops them.',
  material: 'Export again with that material.',
  event: 'Export again with custom properties, which hold the events.',
  pointer: 'Export again with KHR_animation_pointer, and tell any optimiser to keep it.',
};

/** Undefined for what is not worth a word. */
function sizeOf({ kind, use }: Item, isNamed: boolean, hasProject: boolean): number | undefined {
  if (use === 'leftover') return UNSEEN;
  if (isNamed) return use === 'none' && kind !== 'file' ? SEEN : BROKEN;
  if (use === 'none') return undefined;
  if (use === 'unlikely') return hasProject ? UNSEEN : SEEN;
  return hasProject ? SEEN : BROKEN;
}

/** A mesh's name is of little use to a game, but a player misses its shape. */
function withMeshesWeighed({ comparison: { inventory = [], surface }, after }: Compared): Item[] {
  const isGone = (name: string): boolean =>
    surface?.reshaped?.some(({ mesh, share }) => mesh === name && share > WHOLE_MESH) === true;
  return inventory.map((item) => {
    if (item.kind !== 'mesh' || item.change !== 'lost') return item;
    return { ...item, use: after.model.parts.length === 0 ? undefined : isGone(item.name) ? 'unlikely' : item.use };
  });
}

function factsOf(items: Item[], compared?: Compared): string {
  const [{ kind, change, use, newName }] = items;
  if (kind === 'file')
    return change === 'lost' ? 'the file was deleted' : `the file was moved from ${items[0].name} to ${newName}`;
  const isEvery = kind === 'clip' && items.length > 1 && items.length === compared?.before.model.clips.length;
  const things = `${isEvery ? 'all ' : ''}${counted(kind, items.length)}${use === 'leftover' ? ', left over,' : ''}`;
  const verbs = { lost: ['is gone', 'are gone'], emptied: ['moves nothing now', 'move nothing now'] };
  const verb = (change === 'lost' || change === 'emptied' ? verbs[change] : ['was renamed', 'were renamed'])[
    Number(items.length > 1)
  ];
  return `${things} ${verb}: ${listed(items.map(itemName), change === 'renamed' ? 4 : 8)}`;
}

function whoNames(mentions: Mention[], hasProject: boolean, several: boolean): string {
  const places = mentions.map(({ name, file, line }) => `${file}:${line} names ${name}`);
  if (places.length > 0) return `; ${listed(places, 3)}`;
  return hasProject ? `; nothing in the game’s project names ${several ? 'them' : 'it'}` : '';
}

function shownFor({ kind, name, change }: Item, compared?: Compared): ChangeFault['shown'] {
  // Another name looks the same.
  if (change === 'renamed' || kind === 'event' || kind === 'pointer') return undefined;
  if (kind === 'morph') return { morph: name };
  if (kind === 'joint') {
    // At rest a body looks the same without a joint.
    const moved = [...(compared?.clips.entries() ?? [])].filter(([, own]) => own.change.status === 'moved');
    return { node: name, clip: highest(moved, ([, { distance }]) => distance?.joints.distance ?? 0)?.[0] };
  }
  if (kind !== 'clip') return kind === 'socket' ? { node: name } : {};
  return { clip: compared?.clips.findIndex(({ change: own }) => own.status === 'removed' && own.name === name) };
}

/** One fault for each kind of thing that is gone or renamed, with those that matter less apart. */
export function losses({ compared, file, mentionsOf }: ChangeContext<unknown>): ChangeFault[] {
  const items = [...(file ? [file] : []), ...(compared ? withMeshesWeighed(compared) : [])].filter(
    ({ change }) => change !== 'added',
  );
  const mentions = items.length > 0 ? mentionsOf?.(items) : undefined;
  const weighed = items.flatMap((item) => {
    const mention = mentions?.get(item);
    const size = sizeOf(item, mention !== undefined, mentions !== undefined);
    return size === undefined ? [] : { item, mention, size };
  });
  const groups = groupedBy(weighed, ({ item, mention, size }) => [
    item.kind,
    item.change,
    size,
    !mention,
    item.use === 'leftover',
  ]);
  return groups.map((group) => {
    const [{ item, size }] = group;
    const own = group.map((member) => member.item);
    const namedIn = group.flatMap(({ mention }) => mention ?? []);
    const isRenamed = item.change === 'renamed';
    return {
      size,
      code: `${item.kind}-${item.change}`,
      joint: item.kind === 'joint' ? item.name : undefined,
      value: own.length,
      limit: 0,
      unit: 'names',
      message: factsOf(own, compared) + whoNames(namedIn, mentions !== undefined, own.length > 1),
      hint: isRenamed ? 'Restore the old name, or have the game ask for the new one.' : CAUSES[item.kind],
      // A file's path depends on the working folder.
      names: item.kind === 'file' ? [] : own.map(itemName),
      namedIn: namedIn.length > 0 ? namedIn : undefined,
      shown: shownFor(item, compared),
    };
  });
}

export function reclassification({ reclassified }: ChangeContext<unknown>): ChangeFault[] {
  if (!reclassified) return [];
  const { was, now, roles, unchecked } = reclassified;
  const facts = [
    roles.length > 0 ? `the ${was} has lost its ${listed(roles)}` : `the joints of the ${was} are no longer known`,
    now !== was && `alone it would be taken for a ${now}, and it is judged as what it was`,
    unchecked.length > 0 && `${listed(unchecked)} can no longer check it`,
  ];
  return [
    {
      size: roles.length > 0 ? BROKEN : SEEN,
      code: 'reclassified',
      message: facts.filter(Boolean).join('; '),
      hint: `Restore the joints. Or declare its "subject" and "rigMap", so that later changes are still checked as a ${was}’s.`,
      names: [was, now, ...roles],
    },
  ];
}
