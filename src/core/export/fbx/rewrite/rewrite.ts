import { groupBy } from '../../../base/group.js';
import { count, listed, rounded } from '../../../base/text.js';
import type { FBXNode } from '../../../formats/fbx/babylon/index.js';
import { ticksPerSecond } from '../../../formats/fbx/clock.js';
import { child, kindOf, textOf } from '../../../formats/fbx/records.js';
import { RATES } from '../../../formats/fbx/scene.js';
import { readNotes } from '../../../formats/notes.js';
import { sceneNodes } from '../../../motion/extract.js';
import { type Draft, type Remarks, requirePlayable, type Source } from '../../draft.js';
import { Sampler } from '../../sampler.js';
import { block, field, objectRecord, plainName, property } from '../records.js';
import {
  addTake,
  clockFrom,
  isSameRate,
  type Keyed,
  NODE_NAMES,
  noteOtherRates,
  rateOf,
  rateProperties,
  spanFields,
  spanProperties,
  takeFileName,
} from '../takes.js';
import { Changes } from './changes.js';
import { type Fit, pairByPath, restoreRest } from './fit.js';
import { addJoints, removeMeshes, updatePoses } from './hierarchy.js';
import { type Earlier, keysOf, type Rekeyed, type Rewriting } from './keys.js';
import { targetsOf } from './locals.js';
import type { Original } from './original.js';
import { StackEditor } from './stack.js';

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
  const free = new Set(takes.slice(0, stacks.length).keys());
  const byName = groupBy(free, (take) => clipOf(take)?.name ?? takes[take].name);
  const named = samplers.map(({ clip }) => byName.get(clip.name)?.shift());
  for (const take of named) free.delete(take ?? -1);

  const read = new Map<number, Sampler>();
  const earlierOf = (sampler: Sampler, take: number): Earlier | undefined => {
    const clip = clipOf(take);
    if (!clip) return undefined;
    if (!read.has(take)) read.set(take, new Sampler({ asset: reading, model }, clip));
    const { layers, fileTimes } = takes[take];
    return { changes: new Changes(read.get(take) as Sampler, sampler), layers, start: fileTimes[0] };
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

/** A take with no curve would be read as having no length, or as not being there. */
function withAnchor(keys: Rekeyed[]): Rekeyed[] {
  return keys.some(({ isNeeded }) => isNeeded) ? keys : keys.map((own, at) => ({ ...own, isNeeded: at === 0 }));
}

class TakeWriter {
  readonly remarks: Remarks = { notes: [], warnings: [] };
  readonly #rewriting: Rewriting;
  readonly #original: Original;
  readonly #ticks: number;
  /** For each stack, the record that lists it under Takes. */
  readonly #listings: (FBXNode | undefined)[];

  constructor(rewriting: Rewriting) {
    const { editor, takes, scene } = rewriting.original;
    [this.#rewriting, this.#original, this.#ticks] = [rewriting, rewriting.original, ticksPerSecond(scene.file)];
    const listed = groupBy(editor.section('Takes')?.children.filter(({ name }) => name === 'Take') ?? [], (own) =>
      textOf(own),
    );
    this.#listings = takes.map(({ name }) => listed.get(name)?.shift());
  }

  #stackOf(take: number): { id: bigint; record: FBXNode; listing?: FBXNode } {
    const id = this.#original.stacks[take];
    return { id, record: this.#original.editor.objects.get(id) as FBXNode, listing: this.#listings[take] };
  }

  /** Whether reading carries a property over: a transform, or a blend shape. */
  readonly #isCarried = ({ target, property: name }: Pick<Keyed, 'target' | 'property'>): boolean => {
    const record = this.#original.editor.objects.get(target);
    return (
      NODE_NAMES.has(name) ||
      record?.name === 'Geometry' ||
      (record !== undefined && kindOf(record) === 'BlendShapeChannel')
    );
  };

  add({ sampler: { clip, length }, keys }: Plan): void {
    const { editor } = this.#original;
    const needed = withAnchor(keys).filter(({ isNeeded }) => isNeeded);
    this.added.push(addTake(editor.list, plainName(clip.name), length, needed, clockFrom(0, this.#ticks)));
  }

  readonly added: ReturnType<typeof addTake>[] = [];

  rename(take: number, name: string): void {
    const { editor } = this.#original;
    const { id, record, listing } = this.#stackOf(take);
    editor.replace(record, objectRecord(record.name, id, name, kindOf(record), record.children));
    if (!listing) return;
    editor.replace(listing, block('Take', listing.children, name));
    const file = child(listing, 'FileName');
    if (file) editor.replace(file, takeFileName(name));
  }

  /** Returns the properties that change in it, and that no clip has taken over. */
  drop(take: number): string[] {
    const { editor } = this.#original;
    const { id, listing } = this.#stackOf(take);
    const others = new StackEditor(editor, id).movingOthers(this.#isCarried);
    editor.remove(id);
    if (listing) editor.replace(listing);
    return others;
  }

  /** A take that gets another length still starts where it did, on a frame. */
  edit(take: number, plan: Plan): void {
    const { sampler, earlier, keys } = plan;
    const { editor, takes, scene } = this.#original;
    const { id, record, listing } = this.#stackOf(take);
    const { name, fileTimes } = takes[take];
    const [begin, end] = [fileTimes[0], fileTimes[fileTimes.length - 1]];
    const clock = clockFrom(keepsTiming(plan) ? begin : Math.round(begin * sampler.fps) / sampler.fps, this.#ticks);
    const stack = new StackEditor(editor, id);
    stack.replace(keepsTiming(plan) ? keys : withAnchor(keys), clock, [begin - 1 / scene.fps, end + 1 / scene.fps]);

    const { notes, warnings } = this.remarks;
    const others = listed([...new Set(stack.movingOthers(this.#isCarried))]);
    const offset = others ? earlier?.changes.offset(this.#rewriting.fit.places) : undefined;
    if (keepsTiming(plan)) {
      if (others && offset === undefined)
        warnings.push(`in ${name}, the curves of ${others} stay as they were, whatever the edit did to the motion`);
    } else {
      if (others && offset === undefined)
        warnings.push(`in ${name}, the curves of ${others} are left out, since the take has been retimed`);
      stack.retimeOthers(sampler, clock, offset === undefined ? undefined : begin + offset);
      editor.setProperties(record, spanProperties(sampler.length, clock));
      if (listing) editor.setFields(listing, spanFields(sampler.length, clock));
    }
    if (stack.hasMerged) {
      stack.removeEmptyLayers();
      notes.push(`in ${name}, the layers of what changed are merged into the base layer`);
    }
    if (stack.hasCropped)
      warnings.push(`in ${name}, the curves that changed have lost their keys outside the take’s range`);
  }

  /** The take that is shown on opening must be one that is there. */
  finish(gone: Set<string>, first = ''): void {
    const { editor } = this.#original;
    const current = child(editor.section('Takes'), 'Current');
    if (current && gone.has(textOf(current))) editor.replace(current, field('Current', first));
    editor.addToSection(
      'Takes',
      editor.section('Takes') || this.added.length === 0 ? this.added : [field('Current', first), ...this.added],
    );
    for (const document of editor.section('Documents')?.children ?? []) {
      const active = child(document, 'Properties70')?.children.find((own) => textOf(own) === 'ActiveAnimStackName');
      if (active && gone.has(textOf(active, 4))) editor.replace(active, property(textOf(active), 'KString', first));
    }
  }
}

/** A take that only plays at another speed has the frames that it had. */
const keepsFrames = ({ earlier, sampler }: Plan): boolean =>
  earlier?.changes.before.timeline.times.length === sampler.timeline.times.length;

/** The file's rate changes only if every take has been keyed anew, at a usual rate. */
function settleRate({ editor, scene }: Original, plans: Plan[], remarks: Remarks): void {
  const samplers = plans.map(({ sampler }) => sampler);
  const settings = editor.section('GlobalSettings');
  const wanted = rateOf(samplers) ?? scene.fps;
  const fps =
    settings && !plans.some(keepsFrames) && RATES.some((rate) => isSameRate(rate, wanted)) ? wanted : scene.fps;
  if (settings && !isSameRate(fps, scene.fps)) {
    editor.setProperties(settings, rateProperties(fps));
    remarks.notes.push(`the file’s frame rate is now ${rounded(fps)} fps, and was ${rounded(scene.fps)}`);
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
  const writer = new TakeWriter(rewriting);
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
      writer.add(plan);
      done.added.push(name);
    } else if (keys.length > 0 || !keepsTiming(plan)) {
      writer.edit(take, plan);
      done.changed.push(name);
    } else if (earlier?.changes.before.clip.name !== name) {
      writer.rename(take, plainName(name));
      gone.add(takes[take].name);
      done.renamed.push(`${takes[take].name} to ${name}`);
    }
  }
  const { remarks } = writer;
  const held = new Set(plans.map(({ take }) => take));
  for (const [take, { name, animation }] of takes.slice(0, stacks.length).entries()) {
    if (animation === undefined || held.has(take)) continue;
    const others = [...new Set(writer.drop(take))];
    gone.add(name);
    done.dropped.push(name);
    if (others.length > 0 && done.added.length > 0)
      remarks.warnings.push(`the curves of ${listed(others)} have gone with ${name}, and no new take has them`);
  }
  const names = model.clips.map(({ name }, at) =>
    plans[at].earlier?.changes.before.clip.name === name ? name : plainName(name),
  );
  writer.finish(gone, names[0]);
  settleRate(original, plans, remarks);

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
