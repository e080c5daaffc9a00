import { highest } from '../base/series.js';
import type { Clip } from '../formats/clip.js';
import type { JudgedSet } from '../gate/judge-states.js';
import type { Project } from '../gate/project.js';
import { Character } from '../rig/character.js';
import { pointOf } from '../states/blend-space.js';
import { type Moment, momentsOf } from '../states/crossfade.js';
import { type OpenState, whyUnplayable } from '../states/open-set.js';
import { type Playback, playbacksOf } from '../states/playback.js';
import type { PictureOptions } from './file-pictures.js';
import { frameClip, skeletonViewOf } from './framing.js';
import type { Framing } from './plan.js';
import type { PlayedClip, SetReview } from './set-review-data.js';
import { planSetSheets, type SetSheet } from './set-sheets.js';
import { viewerModel } from './viewer-model.js';

export interface SetPictures {
  /** The set's character, with every clip that its sheets and its review play. */
  model?: Uint8Array;
  sheets: SetSheet[];
  review?: SetReview;
}

/** The camera is set by so many of a set's clips. */
const MOST_FRAMED = 12;

const playbacksIn = (state?: OpenState): Playback[] =>
  state && !whyUnplayable(state) ? state.members.map((member) => playbacksOf(member)[0]) : [];

/** One camera for all of them. */
function frameAll(playbacks: Playback[]): Framing {
  const framings = playbacks
    .slice(0, MOST_FRAMED)
    .map(({ clip }) => frameClip(clip, [...new Set([0, clip.frames >> 1, clip.frames - 1])]));
  const most = (side: (framing: Framing) => number): number => Math.max(...framings.map(side));
  return {
    ...framings[0],
    top: most(({ top }) => top),
    bottom: -most(({ bottom }) => -bottom),
    halfWidths: [most(({ halfWidths }) => halfWidths[0]), most(({ halfWidths }) => halfWidths[1])],
  };
}

function reviewSet({ set, found }: JudgedSet, add: (keys: Clip) => number): SetReview | undefined {
  const states = [...set.states.values()];
  const playbacks = states.flatMap(playbacksIn);
  if (playbacks.length === 0) return undefined;
  const played = ({ member, clip }: Playback): PlayedClip => ({
    ...member.clock,
    clip: add(clip.motion.clip),
    name: member.stored.label,
    at: pointOf(member.use.at),
  });
  const reported = new Map(
    [...found.values()].flatMap(({ transition, shown }) =>
      shown && 'moment' in shown ? [[transition, shown.moment]] : [],
    ),
  );
  const transitions = set.definition.transitions.map((transition) => {
    const [sources, targets] = [transition.from, transition.to].map((name) => playbacksIn(set.states.get(name)));
    const widest = (): Moment | undefined =>
      highest(momentsOf(transition, sources, targets), ({ gap }) => gap.pose + gap.height);
    const moment = reported.get(transition) ?? widest();
    return moment
      ? {
          from: played(moment.from),
          to: played(moment.to),
          exit: moment.exit,
          entry: moment.entry,
          seconds: moment.seconds,
        }
      : null;
  });
  return {
    skeleton: skeletonViewOf(playbacks[0].clip.character),
    framing: frameAll(playbacks),
    states: states.map((state) => {
      const members = playbacksIn(state).map(played);
      return members.length > 0 ? { members, isSynced: state.definition.sync !== 'none' } : null;
    }),
    transitions,
  };
}

/** Plans the pictures of a state set that has been judged. */
export async function planSetPictures(
  project: Project,
  judged: JudgedSet,
  wants: PictureOptions,
): Promise<SetPictures> {
  const { body, set } = judged;
  if (!body || !set.character) return { sheets: [] };
  const clips: Clip[] = [];
  const add = (keys: Clip): number => (clips.includes(keys) ? clips.indexOf(keys) : clips.push(keys) - 1);
  const review = wants.reviews && wants.model ? reviewSet(judged, add) : undefined;
  const sheets = wants.sheets ? planSetSheets(judged, add) : [];
  if (clips.length === 0) return { sheets };
  const character = new Character(
    { ...set.character.model, clips: clips.map((keys) => ({ ...keys, otherTracks: [] })) },
    body.asset.path,
  );
  // Another asset than the body's says that these are not the clips that it has stored.
  return { sheets, review, model: await viewerModel(project, { ...body, asset: { ...body.asset }, character }) };
}
