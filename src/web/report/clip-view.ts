import { messageOf } from '../../core/base/errors.js';
import { count, rounded } from '../../core/base/text.js';
import type { ClipReport, Finding } from '../../core/gate/report.js';
import { badgeOf } from '../../core/pictures/captions.js';
import type { ClipReview, Ghost } from '../../core/pictures/review-data.js';
import { groupSkips } from '../../reporters/not-judged.js';
import type { RepairPreview } from '../../reporters/studio-state.js';
import { lastExportOf } from '../studio/last-export.js';
import { hashOf, type Target } from './address.js';
import { changeList } from './changes.js';
import { ClipLayout } from './clip-layout.js';
import { badge, type Child, h } from './dom.js';
import { blockOf, type Entry, fileFindings, sharedFindings } from './entries.js';
import { findingList, inferenceTable, markCurrent, notJudgedList } from './findings.js';
import { intendedAction } from './intended.js';
import { findingNamed, linkTo, linkToFile } from './links.js';
import { markerOf } from './models.js';
import { picture, pictureLink } from './pictures.js';
import type { Scene } from './player.js';
import { changesAnything, hasRepair, repairPanel } from './repair.js';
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
async function sceneOf(entry: Entry, source: Source, repair?: RepairPreview): Promise<Scene | undefined> {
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
    review: { ...repair.reviews[entry.index], model: repair.model },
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
  #repair?: { preview: RepairPreview; panel: HTMLElement };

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
    const exported = (own: Source): string | undefined =>
      own.exports.find(({ path }) => path === entry.file.path)?.version;
    // A repair is of one export.
    if (exported(source) !== exported(this.#source)) this.#repair = undefined;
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

  get #shownRepair(): RepairPreview | undefined {
    return this.#repair && changesAnything(this.#repair.preview) ? this.#repair.preview : undefined;
  }

  get #clip(): ClipReport {
    return this.#shownRepair?.report.clips[this.#entry.index] ?? this.#entry.clip;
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
    const { text, tone } = repair ? { text: 'REPAIRED', tone: 'info' } : badgeOf(clip, file);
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
        this.#repair?.panel ?? lastExportOf(source, entry) ?? changeList(file, entry.index),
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
          h('div', {}, h('h3', {}, 'What was inferred'), inferenceTable({ ...clip.inferences, ...file.inferences })),
          notes.length > 0 && h('div', {}, h('h3', {}, 'About the file'), findingList(notes, ofFile)),
        ),
      ],
    });
    this.#mark(false);
    this.#viewer.show(source, sceneOf(entry, source, repair), repair ? 'before the repair' : 'previous export');
  }

  #actions(finding: Finding, isOfFile: boolean): Child {
    if (this.#shownRepair) return undefined;
    const { file, clip } = this.#entry;
    const onclick = ({ currentTarget }: Event): Promise<void> =>
      this.#preview(finding, isOfFile, currentTarget as HTMLElement);
    const actions = [
      this.#source.repairs && hasRepair(finding)
        ? [
            h(
              'button',
              { type: 'button', class: 'preview-repair', 'data-key': `repair ${finding.rule}`, onclick },
              'Preview the repair',
            ),
          ]
        : [],
      intendedAction(this.#source, finding, file, isOfFile ? undefined : clip.name),
    ].flat();
    return actions.length > 0 && h('div', { class: 'actions' }, actions);
  }

  async #preview({ rule }: Finding, isOfFile: boolean, button: HTMLElement): Promise<void> {
    const { repairs } = this.#source;
    const { file, index } = this.#entry;
    if (!repairs || button.ariaBusy === 'true') return;
    Object.assign(button, { ariaBusy: 'true', textContent: 'Repairing…' });
    try {
      const preview = await repairs.preview({ path: file.path, rule, clip: isOfFile ? undefined : index });
      if (!this.layout.element.isConnected) return;
      const discard = (): void => {
        this.#repair = undefined;
        this.#render();
        this.layout.enter();
      };
      this.#repair = { preview, panel: repairPanel(preview, index, repairs, discard) };
      this.#render();
      this.#repair.panel.focus();
    } catch (error) {
      Object.assign(button, { ariaBusy: 'false', textContent: 'Try the repair again' });
      button.parentElement?.append(h('p', { class: 'notice', role: 'alert' }, messageOf(error)));
    }
  }
}
