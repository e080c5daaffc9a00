import type { Inference } from '../base/inference.js';
import { declared, measured, SURE } from '../base/inference.js';
import { tidy } from '../base/series.js';
import { lowestOf } from '../measure/lowest.js';
import type { SampledClip } from '../measure/sampled-clip.js';
import { activityOf } from '../profile/activity.js';
import { floorOf } from '../profile/floor.js';
import { footstepsOf } from '../profile/footsteps.js';
import { kindOf } from '../profile/kind.js';
import { seamOf } from '../profile/seam.js';
import { slideSpeedOf } from '../profile/slide.js';
import { subjectOf } from '../profile/subject.js';
import { supportOf } from '../profile/support.js';
import { speedOf, travelOf } from '../profile/travel.js';
import { bodyOf } from '../rig/body.js';
import { feetOf } from '../rig/feet.js';
import { referenceOf } from '../rig/reference-pose.js';
import { sizeOf } from '../rig/size.js';
import { skeletonsOf } from '../rig/skeleton.js';
import type { OpenFile } from './open.js';
import type { ClipReport, FileReport } from './report.js';

const NO_CLIPS = { code: 'NO_CLIPS', message: 'The file holds no animation, so only the rules about files were run.' };

/** Games keep a character's clips in other files, and give it its textures in the engine. */
const ONLY_INFORMATION = ['NO_CLIPS', 'TEXTURE_MISSING'];

type Inferences = ClipReport['inferences'];

/** Each inference is overridden by the setting of its own name. */
export function stated(inferences: Record<string, Inference<string | number | string[]>>): Inferences {
  const entries = Object.entries(inferences).map(([setting, { value, evidence, confidence, source }]) => [
    setting,
    {
      value: typeof value === 'number' ? (tidy(value) ?? 0) : value,
      evidence,
      confidence: Math.floor(100 * confidence + 1e-6) / 100,
      source,
      setting,
      sure: confidence < SURE ? false : undefined,
    },
  ]);
  return Object.fromEntries(entries);
}

const measuredUnless = <Value>(isDeclared: unknown, value: Value): Inference<Value> =>
  isDeclared ? declared(value) : measured(value, '');

export function describeClip(clip: SampledClip): Pick<ClipReport, 'metrics' | 'inferences' | 'contacts'> {
  const { overall, heights } = lowestOf(clip);
  const feet = footstepsOf(clip);
  return {
    metrics: {
      lowestPoint: tidy(overall) ?? null,
      lowestBodyPoint: tidy(heights.reduce((least, height) => Math.min(least, height))),
      footSlide: feet.length > 0 ? tidy(slideSpeedOf(clip)) : undefined,
      seamGap: kindOf(clip).value === 'loop' ? tidy(seamOf(clip).furthest.distance) : undefined,
    },
    inferences: stated({
      activity: activityOf(clip),
      kind: kindOf(clip),
      support: supportOf(clip),
      travel: travelOf(clip),
      speed: speedOf(clip),
      floor: floorOf(clip),
    }),
    contacts: feet.map(({ joint, ranges }) => ({ joint: clip.jointName(joint), ranges })),
  };
}

export function describeFile({
  asset,
  model,
  character,
  others,
}: OpenFile): Pick<FileReport, 'format' | 'warnings' | 'skeletons' | 'inferences'> {
  const { props, joints } = bodyOf(character);
  const { names } = character.model.rig;
  const feet = feetOf(character).map(({ joint }) => names[joint]);
  const { family, evidence } = character.roles;
  const subject = subjectOf(character);
  const alsoJudged = others.map((other) => `${other.name} is judged too, as ${subjectOf(other).value}`);
  return {
    format: asset.format,
    warnings: [...asset.warnings, ...(model.clips.length === 0 ? [NO_CLIPS] : [])].map((notice) =>
      ONLY_INFORMATION.includes(notice.code) ? { ...notice, severity: 'info' as const } : notice,
    ),
    skeletons: skeletonsOf(model).map((skeleton) => ({
      signature: skeleton.signature,
      joints: skeleton.joints.length,
      root: skeleton.joints[0].name,
    })),
    inferences: stated({
      subject: {
        ...subject,
        evidence: [`${character.name && `${character.name}: `}${subject.evidence}`, ...alsoJudged].join('; '),
      },
      size: sizeOf(character),
      rigMap: {
        ...measuredUnless(character.facts.rigMap, family),
        evidence: `${evidence}; the reference pose is ${referenceOf(character).evidence}; ${joints.length} joints deform the body; feet: ${feet.join(', ') || 'none'}`,
      },
      props: {
        ...measuredUnless(character.facts.isProp, props),
        evidence: character.facts.isProp ? 'declared' : 'meshes that are held, named as props, or on no joint',
      },
      ...(asset.unit && {
        unit: {
          ...measuredUnless(asset.unit.evidence === 'declared', asset.unit.metres),
          evidence: asset.unit.evidence,
        },
      }),
    }),
  };
}
