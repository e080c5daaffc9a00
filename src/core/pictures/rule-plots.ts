import { highest } from '../base/series.js';
import { seriesOf } from '../gate/findings.js';
import type { ClipReport, Finding } from '../gate/report.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { floorOf } from '../profile/floor.js';
import { frameSeries } from '../profile/frame-series.js';
import { footingOf } from '../profile/ground.js';
import { seamOf } from '../profile/seam.js';
import { slideLimit, slidesOf } from '../profile/slide.js';
import { furthestDownOf } from '../profile/stance.js';
import { scaleOf } from '../rig/size.js';
import { type Series, toPlot } from './plot.js';
import type { Plot } from './review-data.js';

// Each plot shows the quantity that its rule limits, so that the line on it is the limit that a finding states.

/** A rule's option as it is configured for the clip; undefined if the rule is off. */
export type OptionOf = (rule: string, option: string) => number | undefined;

interface Context {
  clip: SampledClip;
  /** The rule's finding in this clip. */
  found(rule: string): Finding | undefined;
  /**
   * The limit of the rule's finding, if that is in `unit` and of the rule's plain kind. With no finding, what `scaled`
   * makes of the option. A rule that did not run has none.
   */
  limit(rule: string, unit: string, option: string, scaled: (value: number) => number): number | undefined;
}

function heightSeries({ clip, found, limit }: Context, lowest: Float32Array): Series {
  const floor = floorOf(clip).value;
  const floats = found('floating') !== undefined;
  const [rule, option] = floats ? ['floating', 'maxGap'] : ['ground-penetration', 'maxDepth'];
  const most = limit(rule, 'm', option, (metres) => metres * scaleOf(clip.character) + (footingOf(clip)?.doubt ?? 0));
  return {
    title: 'Lowest point, from the floor',
    rule,
    unit: 'm',
    lines: [{ label: 'lowest', values: (floats ? furthestDownOf(clip) : lowest).map((height) => height - floor) }],
    limit: most === undefined || floats ? most : -most,
    isLowWorse: true,
  };
}

function headingSeries({ clip, limit }: Context, turn: Float32Array): Series {
  return {
    title: `Turn in ${clip.stride > 1 ? `${clip.stride} frames` : 'one frame'}`,
    rule: 'heading-jump',
    unit: 'deg',
    lines: [{ label: 'turn', values: turn }],
    limit: limit('heading-jump', 'deg', 'maxDegrees', (degrees) => (degrees * 30 * clip.stride) / clip.fps),
  };
}

/** A longer contact is allowed more, so the limit drawn is that of the contact which comes nearest its own. */
function slideSeries({ clip, limit }: Context): Series {
  const slides = slidesOf(clip);
  const feet = new Map(slides.map(({ joint }) => [joint, new Float32Array(clip.frames).fill(Number.NaN)]));
  for (const { joint, range, distance } of slides) feet.get(joint)?.fill(distance, range[0], range[1] + 1);
  const ofWorst = (metres: number): number => {
    const worst = highest(slides, (slide) => slide.distance / slideLimit(clip, slide, metres)) ?? slides[0];
    return slideLimit(clip, worst, metres);
  };
  return {
    title: 'Slide in each contact',
    rule: 'foot-slide',
    unit: 'm',
    lines: [...feet].map(([joint, values]) => ({ label: clip.jointName(joint), values })),
    limit: limit('foot-slide', 'm', 'maxDistance', ofWorst),
  };
}

/** Of the joint that a finding names, in the finding's unit; else of whichever joint is furthest. */
function seamSeries({ clip, found, limit }: Context, fromFirstPose: Float32Array): Series {
  const finding = found('loop-seam');
  const crossing =
    finding &&
    !finding.code &&
    seamOf(clip).crossings.find(({ signal }) => {
      const isNamed = clip.jointName(signal.node) === finding.joint;
      return isNamed && signal.isRotation && finding.unit === 'deg';
    });
  const unit = crossing ? 'deg' : 'm';
  const values = crossing ? fromFirstPose.map((_, frame) => crossing.signal.distance(0, frame)) : fromFirstPose;
  // The gap that is judged has the turn of the whole body taken out.
  if (crossing) values[clip.frames - 1] = crossing.gap;
  return {
    title: `Seam: ${crossing ? `turn of ${finding.joint}` : 'distance'} from the first pose`,
    rule: 'loop-seam',
    unit,
    lines: [{ label: 'gap', values }],
    limit: limit('loop-seam', unit, 'maxDistance', (metres) => metres * scaleOf(clip.character)),
  };
}

/** The codes of findings whose limit is on another quantity than the one plotted. */
const UNPLOTTED_CODES = ['speed', 'kink', 'half-cycle'];

/** A clip's plots, those of its findings first. */
export function rulePlots(clip: SampledClip, report: ClipReport, optionOf: OptionOf): Plot[] {
  const found: Context['found'] = (id) => report.findings.find(({ rule }) => rule === id);
  const limit: Context['limit'] = (id, unit, option, scaled) => {
    const finding = found(id);
    if (finding)
      return finding.unit === unit && !UNPLOTTED_CODES.includes(finding.code ?? '') ? finding.limit : undefined;
    const configured = report.skipped.some(({ rule }) => rule === id) ? undefined : optionOf(id, option);
    return configured === undefined ? undefined : scaled(configured);
  };
  const context = { clip, found, limit };
  const { lowest, turn, fromFirstPose } = frameSeries(clip);
  const hasContacts = report.contacts.length > 0 && slidesOf(clip).length > 0;
  const offered = report.findings.flatMap((finding): Series[] => {
    const own = seriesOf(finding);
    return own ? [{ ...own, rule: finding.rule, unit: finding.unit ?? '', limit: finding.limit }] : [];
  });
  const standing = [
    heightSeries(context, lowest),
    headingSeries(context, turn),
    ...(hasContacts ? [slideSeries(context)] : []),
    seamSeries(context, fromFirstPose),
  ];
  const series = [...offered, ...standing.filter(({ rule }) => !offered.some((own) => own.rule === rule))];
  const place = ({ rule = '' }: Series): number => {
    const finding = found(rule);
    return finding ? report.findings.indexOf(finding) : report.findings.length;
  };
  return series.sort((a, b) => place(a) - place(b)).map(toPlot);
}
