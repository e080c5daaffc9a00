import { groupBy } from '../../../base/group.js';
import { count, listed, rounded } from '../../../base/text.js';
import { ticksPerSecond } from '../../../formats/fbx/clock.js';
import { RATES } from '../../../formats/fbx/scene.js';
import { readNotes } from '../../../formats/notes.js';
import { sceneNodes } from '../../../motion/extract.js';
import { type Draft, type Remarks, requirePlayable, type Source } from '../../draft.js';
import { Sampler } from '../../sampler.js';
import { plainName } from '../records.js';
import { clockFrom, isSameRate, noteOtherRates, rateOf } from '../takes.js';
import { Changes } from './changes.js';
import { channelStore } from './channels.js';
import { type Fit, pairByPath, restoreRest } from './fit.js';
import { addJoints, removeMeshes, updatePoses } from './hierarchy.js';
import { type Earlier, keysOf, type Rekeyed, type Rewriting } from './keys.js';
import { Listings } from './listings.js';
import { targetsOf } from './locals.js';
import type { Original } from './original.js';
import { extended } from './outside.js';
import { stackStore } from './stacks.js';
import { type StoredTake, TakeEditor, type TakeStore } from './take-editor.js';

// The original FBX with a result's clips. A take that has not changed, and in one that has, a property that has not,
// keeps its bytes, as does all that is no take.

/** A clip, and the take that is to hold it. With no `take`, a new one. */
interface Plan {
  sampler: Sampler;
  /** Its place in the file's order. */
  take?: number;
  earlier?: Earlier;
  keys: Rekeyed[];
}

/** Each clip goes to the take of its name; failing that, to one that is the same but for its name. */
function planTakes(rewriting: Rewriting, samplers: Sampler[]): Plan[] {
  const { takes, stacks, model, reading } = rewriting.original;
  const clipOf = (take: number): Sampler['clip'] | undefined => model.clips[takes[take].animation ?? -1];
  const free = new Set(takes.slice(0, stacks?.length).keys());
  const byName = groupBy(free, (take) => clipOf(take)?.name ?? takes[take].name);
  const named = samplers.map(({ clip }) => byName.get(clip.name)?.shift());
  for (const take of named) free.delete(take ?? -1);

  const read = new Map<number, Sampler>();
  const earlierOf = (sampler: Sampler, take: number): Earlier | undefined => {
    const clip = clipOf(take);
    if (!clip) return undefined;
    if (!read.has(take)) read.set(take, new Sampler({ asset: reading, model }, clip));
    const { layers, fileTimes } = takes[take];
    return {
      changes: new Changes(read.get(take) as Sampler, sampler),
      layers,
      span: [fileTimes[0], fileTimes[fileTimes.length - 1]],
    };
  };
  return samplers.map((sampler, at) => {
    for (const take of named[at] === undefined ? free : []) {
      const earlier = earlierOf(sampler, take);
      if (!earlier?.changes.isSame(rewriting.fit)) continue;
      free.delete(take);
      return { sampler, take, earlier, keys: [] };
    }
    const take = named[at];
    const earlier = take === undefined ? undefined : earlierOf(sampler, take);
    if (earlier?.changes.isSame(rewriting.fit)) return { sampler, take, earlier, keys: [] };
    requirePlayable(sampler.model, sampler.clip);
    return { sampler, take, earlier, keys: keysOf(rewriting, sampler, earlier) };
  });
}

/** Whether the take's keys are still in their places. */
const keepsTiming = ({ earlier }: Plan): boolean => earlier?.changes.isRetimed === false;

/** A take that only plays at another speed has the frames that it had. */
const keepsFrames = ({ earlier, sampler }: Plan): boolean =>
  earlier?.changes.before.timeline.times.length === sampler.timeline.times.length;

/** A take with no curve would be read as having no length, or as not being there. */
function withAnchor(keys: Rekeyed[]): Rekeyed[] {
  return keys.some(({ isNeeded }) => isNeeded) ? keys : keys.map((own, at) => ({ ...own, isNeeded: at === 0 }));
}

/** A take that gets another length still starts where it did, on a frame. */
function editTake({ original, fit }: Rewriting, stored: StoredTake, plan: Plan, { notes, warnings }: Remarks): void {
  const { sampler, earlier, keys } = plan;
  const { name } = sampler.clip;
  const [begin = 0] = earlier?.span ?? [];
  const start = keepsTiming(plan) || keepsFrames(plan) ? begin : Math.round(begin * sampler.fps) / sampler.fps;
  const clock = clockFrom(start, ticksPerSecond(original.scene.file));
  const take = new TakeEditor(stored);
  const stretch = keepsTiming(plan) ? 1 : earlier?.changes.isWhole && sampler.length / earlier.changes.before.length;
  const keyed = keys.map((own) =>
    own.outside && stretch ? { ...own, curves: extended(own.curves, own.outside, stretch), isNeeded: true } : own,
  );
  take.replace(keepsTiming(plan) ? keyed : withAnchor(keyed), clock);
  if (keys.some(({ outside }) => outside))
    notes.push(`${name} has keys outside its range, which ${stretch ? 'are kept, unedited' : 'are cut off too'}`);
  if (!keepsTiming(plan)) {
    const others = listed(take.movingOthers());
    const sources = others ? earlier?.changes.sources(fit.places)?.map((second) => begin + second) : undefined;
    if (others && !sources)
      warnings.push(
        `in ${name}, the curves of ${others} are left out, since it is not known which frames were kept; cut in one edit, and do the rest in another`,
      );
    take.retimeOthers([...sampler.seconds], clock, sources);
    stored.setSpan(sampler.length, clock);
  }
  if (take.hasMerged) {
    stored.removeEmptyLayers?.();
    notes.push(`in ${name}, the layers of what changed are merged into the base layer`);
  }
}

/** The file's rate changes only if every take has been keyed anew, at a usual rate. */
function settleRate(stated: number, { setRate }: TakeStore, plans: Plan[], remarks: Remarks): void {
  const samplers = plans.map(({ sampler }) => sampler);
  const wanted = rateOf(samplers) ?? stated;
  const fps = setRate && !plans.some(keepsFrames) && RATES.some((rate) => isSameRate(rate, wanted)) ? wanted : stated;
  if (!isSameRate(fps, stated)) {
    setRate?.(fps);
    remarks.notes.push(`the file’s frame rate is now ${rounded(fps)} fps, and was ${rounded(stated)}`);
  }
  noteOtherRates(remarks, fps, samplers);
}

export function rewriteFbx(original: Original, fit: Fit, { asset, model }: Source): Draft {
  const { editor, takes, stacks, morphed, nodes } = original;
  restoreRest(original, fit, model.rig);
  const joints = addJoints(original, fit, model.rig);
  if (fit.isClipsOnly) removeMeshes(original, fit);
  updatePoses(original, joints);

  const rewriting = { original, fit, targets: targetsOf(original, fit, joints) };
  const plans = planTakes(
    rewriting,
    model.clips.map((clip) => new Sampler({ asset, model }, clip)),
  );
  const listings = new Listings(
    editor,
    takes.map(({ name }) => name),
  );
  const store = stacks ? stackStore(editor, stacks, listings) : channelStore(original, joints, listings);
  const remarks: Remarks = { notes: [], warnings: [] };
  const done: Record<'changed' | 'added' | 'renamed' | 'dropped', string[]> = {
    changed: [],
    added: [],
    renamed: [],
    dropped: [],
  };
  const gone = new Set<string>();
  for (const plan of plans) {
    const { take, earlier, keys } = plan;
    const { name } = plan.sampler.clip;
    if (take === undefined) {
      const needed = withAnchor(keys).filter(({ isNeeded }) => isNeeded);
      store.create(plainName(name), plan.sampler.length, needed, clockFrom(0, ticksPerSecond(original.scene.file)));
      done.added.push(name);
    } else if (keys.length > 0 || !keepsTiming(plan)) {
      editTake(rewriting, store.open(take), plan, remarks);
      done.changed.push(name);
    } else if (earlier?.changes.before.clip.name !== name) {
      store.open(take).rename(plainName(name));
      gone.add(takes[take].name);
      done.renamed.push(`${takes[take].name} to ${name}`);
    }
  }
  const held = new Set(plans.map(({ take }) => take));
  for (const [take, { name, animation }] of takes.entries()) {
    if (animation === undefined || held.has(take)) continue;
    const stored = store.open(take);
    const others = new TakeEditor(stored).movingOthers();
    stored.remove();
    gone.add(name);
    done.dropped.push(name);
    if (others.length > 0 && done.added.length > 0)
      remarks.warnings.push(`the curves of ${listed(others)} have gone with ${name}, and no new take has them`);
  }
  const names = model.clips.map(({ name }, at) =>
    plans[at].earlier?.changes.before.clip.name === name ? name : plainName(name),
  );
  listings.finish(gone, names[0]);
  settleRate(original.scene.fps, store, plans, remarks);

  const summary = Object.entries(done).flatMap(([what, own]) =>
    own.length > 0 ? `${what} ${count(own.length, 'take')} (${listed(own, 3)})` : [],
  );
  if (joints.length > 0) summary.push(`added the joint ${listed(joints.map(({ node }) => model.rig.names[node]))}`);
  if (fit.isClipsOnly && nodes.some((node) => node.getMesh())) summary.push('left out the meshes');
  remarks.notes.unshift(
    summary.length > 0
      ? `${summary.join(', ')}; the rest is the input’s own, unchanged`
      : 'no take has changed, so it is a copy of the input',
  );

  const hasInBetweens = (node: number): boolean =>
    morphed.get(nodes[node])?.some(({ shapes, id }) => shapes.length > 1 || Number.isNaN(id)) ?? false;
  const own = sceneNodes(asset.document);
  return {
    ...remarks,
    bytes: editor.finish(),
    pair: (back) =>
      pairByPath(model.rig, back.model.rig).map((place, node) => (readNotes(own[node]).helper ? undefined : place)),
    takes: names,
    remixed: new Set(fit.places.filter((_, node) => hasInBetweens(node))),
  };
}
