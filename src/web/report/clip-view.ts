import { count, rounded } from '../../core/base/text.js';
import type { ClipReport, Finding } from '../../core/gate/report.js';
import { badgeOf } from '../../core/pictures/captions.js';
import type { ClipReview, Ghost } from '../../core/pictures/review-data.js';
import { groupSkips } from '../../reporters/not-judged.js';
import { factTable } from '../studio/facts.js';
import { intendedAction } from '../studio/intended.js';
import { lastExportOf } from '../studio/last-export.js';
import { repairPanel } from '../studio/repair-panel.js';
import { repairButtons, type ShownRepair, shownRepair } from '../studio/repairs.js';
import { hashOf, type Target } from './address.js';
import { changeList } from './changes.js';
import { ClipLayout } from './clip-layout.js';
import { badge, type Child, h } from './dom.js';
import { blockOf, type Entry, fileFindings, sharedFindings } from './entries.js';
import { findingList, markCurrent, notJudgedList } from './findings.js';
import { findingNamed, linkTo, linkToFile } from './links.js';
import { markerOf } from './models.js';
import { picture, pictureLink } from './pictures.js';
import type { Scene } from './player.js';
import { readJson, type Source } from './source.js';
import type { Lane } from './timeline.js';
import { Viewer } from './viewer.js';

function lanesOf(entry: Entry): Lane[] {
  const { findings, contacts } = entry.clip;
  const findingLanes = findings.flatMap((finding): Lane[] => {
    const { rule, frame, ranges = [], severity } = finding;
    return frame === undefined
      ? []
      : [{ label: rule, tone: severity, ranges, pin: { frame, href: linkTo(entry, finding) } }];
  });
  return [...findingLanes, ...contacts.map(({ joint, ranges }) => ({ label: joint, tone: 'contact', ranges }))];
}

/** The clip as it was exported, under the ghost of the export before; or its repair, under the ghost of the export. */
async function sceneOf(entry: Entry, source: Source, repair?: ShownRepair): Promise<Scene | undefined> {
  const [review, ghost] = await Promise.all([
    readJson<ClipReview>(source, blockOf('review', entry)),
    readJson<Ghost>(source, blockOf('ghost', entry)),
  ]);
  if (!review) return undefined;
  const scene = { key: entry.key, clip: entry.index, travels: entry.clip.inferences.travel?.value === 'travelling' };
  if (!repair) return { ...scene, review, ghost };
  const { model, skeleton } = review;
  return {
    ...scene,
    clip: repair.index,
    review: { ...repair.reviews[repair.index], model: repair.model },
    ghost: { model, skeleton, clip: entry.index },
  };
}

/** One clip of a report: its player, findings, plots and sheet. A new report changes it in place. */
export class ClipView {
  readonly layout: ClipLayout;
  readonly #viewer: Viewer;
  #entry: Entry;
  #source: Source;
  /** The name of the finding that is shown, as its address has it. */
  #name?: string;

  constructor(entry: Entry, source: Source, go: (target: Target) => void) {
    this.#entry = entry;
    this.#source = source;
    this.#viewer = new Viewer(entry.clip);
    this.layout = new ClipLayout(this.#viewer, go);
    this.#render();
  }

  get entry(): Entry {
    return this.#entry;
  }

  update(entry: Entry, source: Source): void {
    [this.#entry, this.#source] = [entry, source];
    this.#render();
  }

  /** Goes to a finding's frame, or to `frame` if that is given, and marks its joint. */
  showFinding(name: string | undefined, frame?: number): void {
    this.#name = name;
    const finding = this.#finding;
    const { playhead, screen } = this.#viewer;
    playhead.showSeam(finding?.rule === 'loop-seam');
    playhead.home = finding?.frame ?? 0;
    playhead.seek(frame ?? playhead.home);
    this.#mark(true);
    if (finding) screen.scrollIntoView({ block: 'nearest' });
  }

  get #shownRepair(): ShownRepair | undefined {
    return shownRepair(this.#source, this.#entry.file, this.#entry.index);
  }

  get #clip(): ClipReport {
    const repair = this.#shownRepair;
    return repair?.report.clips[repair.index] ?? this.#entry.clip;
  }

  get #finding(): Finding | undefined {
    return findingNamed(this.#name, this.#shownRepair?.report ?? this.#entry.file, this.#clip);
  }

  #mark(inSight: boolean): void {
    const finding = this.#finding;
    markCurrent(this.layout.element, finding && hashOf({ ...this.#entry.target, finding: this.#name }));
    const label = finding?.joint ?? finding?.mesh ?? '';
    this.#viewer.mark(finding && { label, markerIn: (review) => markerOf(finding, review) }, inSight);
  }

  #render(): void {
    const [entry, source, clip, repair] = [this.#entry, this.#source, this.#clip, this.#shownRepair];
    const { file } = entry;
    const { text, tone } = repair ? { text: 'PREVIEW', tone: 'info' } : badgeOf(clip, file);
    const shared = sharedFindings(file, clip);
    const notes = fileFindings(file).filter(({ message }) => !shared.some((own) => own.message === message));
    const ofFile = {
      linkTo: (finding: Finding) => linkToFile(file, finding),
      actionsFor: (finding: Finding) => this.#actions(finding, true),
    };
    const ofClip = {
      linkTo: (finding: Finding) => linkTo({ ...entry, clip }, finding),
      actionsFor: (finding: Finding) => this.#actions(finding, false),
    };
    this.#viewer.playhead.retime(clip);
    this.layout.fill({
      title: [badge(tone, text), clip.name],
      about: [
        h('a', { href: linkToFile(file) }, file.path),
        file.character && ` · played on ${file.character}`,
        ` · ${clip.duration.toFixed(2)} s · ${rounded(clip.fps)} fps · ${count(clip.frames, 'frame')}`,
      ],
      lanes: lanesOf({ ...entry, clip }),
      beside: [
        repairPanel(source, file, entry.clip),
        !repair && (lastExportOf(source, entry) ?? changeList(file, entry.index)),
        clip.findings.length > 0
          ? findingList(clip.findings, ofClip)
          : h('p', { class: shared.length > 0 && !repair ? 'muted' : 'clean' }, 'No findings in this clip.'),
        !repair && shared.length > 0 && [h('h3', {}, 'In its file as a whole'), findingList(shared, ofFile)],
        notJudgedList(groupSkips([{ place: '', skipped: [...clip.skipped, ...file.skipped] }])),
      ],
      below: [
        picture('sheet', entry, source),
        h(
          'p',
          { class: 'links' },
          pictureLink(clip.sheet, 'Full-size sheet'),
          pictureLink(clip.preview, 'Animated preview'),
        ),
        h(
          'div',
          { class: 'columns' },
          h('div', {}, h('h3', {}, 'What was inferred'), factTable(source, entry)),
          notes.length > 0 && h('div', {}, h('h3', {}, 'About the file'), findingList(notes, ofFile)),
        ),
      ],
    });
    this.#mark(false);
    this.#viewer.show(source, sceneOf(entry, source, repair), repair ? 'before the repair' : 'previous export');
  }

  #actions(finding: Finding, isOfFile: boolean): Child {
    if (this.#shownRepair) return undefined;
    const [source, { file, index }] = [this.#source, this.#entry];
    const clip = isOfFile ? undefined : index;
    const actions = [...repairButtons(source, finding, file, clip), ...intendedAction(source, finding, file, clip)];
    return actions.length > 0 && h('div', { class: 'actions' }, actions);
  }
}
