import { replaceBrokenKeys, smoothSpikes } from '../edit/glitches.js';
import { sliceClip } from '../edit/keys.js';
import { lockFeet } from '../edit/lock-feet.js';
import { appendClosingFrame, closeSeam, copyOtherEnd } from '../edit/loops.js';
import { holdInPlace, keepHeights, raise } from '../edit/placement.js';
import { tidyQuaternions } from '../edit/quaternions.js';
import { scaleOf } from '../measure/body.js';
import { footingOf, sunkAtEnds } from '../measure/ground.js';
import { kindOf } from '../measure/kind.js';
import { popsOf } from '../measure/pops.js';
import { seamOf } from '../measure/seam.js';
import { isMajor } from '../measure/signals.js';
import { slideSpeedOf } from '../measure/slide.js';
import { supportOf } from '../measure/stance.js';
import { STRAY_JUMP, strayFramesOf } from '../measure/stray-frames.js';
import type { Performance } from '../measure/subject.js';
import { timingOf } from '../measure/timing.js';
import { travelOf } from '../measure/travel.js';
import type { Clip } from '../motion/model.js';
import type { Finding } from '../report/schema.js';
import { clearPops } from '../rules/pose-pop.js';

export interface Patient {
  clip: Performance;
  /** The same clip on the lent mesh, if there is one: where it stands is measured there. */
  shown: Performance;
  findings: Finding[];
  measure(clip: Clip): Performance;
}

export interface Repair {
  name: string;
  /** The rules whose findings it mends. */
  rules: string[];
  /** Runs only when asked for by its flag. */
  onRequest?: boolean;
  /** Changes no pose, so whatever other rules say afterwards was only uncovered. */
  keepsMotion?: boolean;
  /** Undefined when there is nothing for it to do. */
  apply(patient: Patient): Clip | undefined;
}

function fixable({ findings }: Patient, rule: string, code?: string): Finding | undefined {
  return findings.find(
    (finding) => finding.rule === rule && finding.fixable && (code === undefined || finding.code === code),
  );
}

/** Contacts shift a little as feet are pinned, so a second pass catches what the first left. */
function pinFeet({ measure }: Patient, clip: Performance): Clip {
  const once = measure(lockFeet(clip));
  const twice = measure(lockFeet(once));
  return [clip, once, twice].reduce((best, next) => (slideSpeedOf(next) < 0.95 * slideSpeedOf(best) ? next : best))
    .motion.clip;
}

/** In the order that they are tried: keys, then timing, then what is measured from sound motion. */
export const REPAIRS: Repair[] = [
  {
    name: 'broken-keys',
    rules: ['gltf-validator'],
    apply: (patient) => fixable(patient, 'gltf-validator', 'broken-key') && replaceBrokenKeys(patient.clip.motion.clip),
  },
  {
    name: 'rest-frame',
    rules: ['rest-pose-frame'],
    apply(patient) {
      const { clip, measure } = patient;
      const stray = fixable(patient, 'rest-pose-frame') && strayFramesOf(clip).find(({ jump }) => jump > STRAY_JUMP);
      if (!stray) return undefined;
      const { times } = clip.motion.timeline;
      const trimmed = measure(
        stray.frame === 0
          ? sliceClip(clip.motion.clip, times[stray.inner], clip.motion.clip.duration)
          : sliceClip(clip.motion.clip, 0, times[stray.inner]),
      );
      // A stray frame that overwrote one end of a loop is restored from the other; any other is cut off.
      const overwrote =
        kindOf(trimmed).value === 'loop' &&
        seamOf(trimmed).closing < 0.5 &&
        Math.abs(stray.inner - stray.frame) <= 1 + clip.motion.timeline.firstKeyed;
      return overwrote ? copyOtherEnd(clip, trimmed, stray.frame, stray.inner) : trimmed.motion.clip;
    },
  },
  {
    name: 'spikes',
    rules: ['pose-pop', 'quaternion-flip', 'heading-jump'],
    apply(patient) {
      // A spike that only warns may be a deliberate flick, so it is left to the animator.
      const frames = patient.findings.filter(
        (finding) =>
          finding.fixable && finding.severity === 'error' && !finding.code && this.rules.includes(finding.rule),
      );
      const clear =
        frames.length > 0
          ? clearPops(patient.clip).filter(
              ({ shape, signal, size, beside }) =>
                shape === 'spike' &&
                isMajor(signal) &&
                (size > 4 * beside || frames.some(({ value = 0 }) => signal.express(size).value >= 0.9 * value)),
            )
          : [];
      // Whatever else jumps on the same frame is part of the same glitch.
      const spikes = popsOf(patient.clip).filter(
        (pop) =>
          pop.shape === 'spike' &&
          clear.some(({ frame }) => frame === pop.frame) &&
          (clear.includes(pop) || pop.size > 2.5 * pop.beside),
      );
      return spikes.length > 0 ? smoothSpikes(patient.clip, spikes) : undefined;
    },
  },
  {
    name: 'timing',
    rules: ['clip-timing'],
    keepsMotion: true,
    apply(patient) {
      const { motion } = patient.clip;
      const { firstKey, lastMoving } = timingOf(patient.clip);
      const code = fixable(patient, 'clip-timing')?.code;
      if (code === 'late-start') return sliceClip(motion.clip, firstKey, motion.clip.duration);
      return code ? sliceClip(motion.clip, 0, motion.timeline.times[lastMoving]) : undefined;
    },
  },
  {
    name: 'seam',
    rules: ['loop-seam'],
    apply(patient) {
      const { clip, measure } = patient;
      if (!fixable(patient, 'loop-seam')) return undefined;
      if (seamOf(clip).lacksClosingFrame) return appendClosingFrame(clip);
      if (supportOf(clip).value !== 'grounded') return closeSeam(clip);
      // Bending legs to close the gap moves the feet, so they are put back on the floor and pinned there.
      const closed = measure(keepHeights(clip, measure(closeSeam(clip))));
      const slides = slideSpeedOf(closed) > 1.1 * slideSpeedOf(clip) + 0.02 * scaleOf(clip.character);
      const pinned = slides ? measure(pinFeet(patient, closed)) : closed;
      return (clearPops(pinned).length > clearPops(closed).length ? closed : pinned).motion.clip;
    },
  },
  {
    name: 'ground',
    rules: ['ground-penetration', 'floating'],
    apply(patient) {
      const { clip, shown } = patient;
      if (!fixable(patient, 'ground-penetration') && !fixable(patient, 'floating')) return undefined;
      return raise(clip, supportOf(shown).value === 'grounded' ? -(footingOf(shown)?.level ?? 0) : sunkAtEnds(shown));
    },
  },
  {
    name: 'lock-feet',
    rules: ['foot-slide'],
    onRequest: true,
    apply: (patient) =>
      supportOf(patient.clip).value === 'grounded' &&
      slideSpeedOf(patient.clip) > 0.01 * scaleOf(patient.clip.character)
        ? pinFeet(patient, patient.clip)
        : undefined,
  },
  {
    name: 'in-place',
    rules: [],
    onRequest: true,
    apply: ({ clip }) => (travelOf(clip).value === 'travelling' ? holdInPlace(clip) : undefined),
  },
  {
    name: 'quaternions',
    rules: ['quaternion-flip'],
    apply(patient) {
      const { clip } = patient.clip.motion;
      const tidy = tidyQuaternions(clip);
      const resized = tidy.tracks.some(({ values }, at) =>
        values.some((value, k) => Math.abs(value) !== Math.abs(clip.tracks[at].values[k])),
      );
      return resized || (fixable(patient, 'quaternion-flip')?.code ?? false) ? tidy : undefined;
    },
  },
];
