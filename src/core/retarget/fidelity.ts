import { DEGREES, Vector3 } from '../base/algebra.js';
import { mean, quantile } from '../base/series.js';
import { plantsOf } from '../infer/slide.js';
import { isHumanoid, LIMB_SEGMENTS, SIDES } from '../rig/roles.js';
import { scaleOf } from '../rig/size.js';
import type { Fidelity } from './outcome.js';
import type { Pairing } from './pairing.js';
import { lyingOf } from './rises.js';
import { clearancesOf, solesOf } from './soles.js';

function limbError(pair: Pairing, [part, next]: (typeof LIMB_SEGMENTS)[number]): { mean: number; worst: number } {
  const angles = SIDES.flatMap((side) =>
    Array.from({ length: pair.source.frames }, (_, frame) => {
      const bones = pair.bones(`${side}${part}`, `${side}${next}`, frame);
      return bones ? bones[0].angleTo(bones[1]) * DEGREES : 0;
    }),
  );
  return { mean: mean(angles), worst: quantile(angles, 1) };
}

export function measureFidelity(pair: Pairing): Fidelity {
  const { source, result, placement } = pair;
  const limbs = Object.fromEntries(LIMB_SEGMENTS.map((segment) => [segment[0], limbError(pair, segment)]));
  const fidelity = { limbs: limbs as Fidelity['limbs'], contactSlide: 0, floorError: 0 };
  if (![source, result].every(({ character }) => isHumanoid(character.roles))) return fidelity;

  for (const [foot, { ranges }] of plantsOf(source).entries()) {
    for (const [frame, clearance] of clearancesOf(source)[foot].entries()) {
      // A thick body that lies on its back holds its heels off the floor, and should.
      const isLying = !pair.isAlike && lyingOf(source)[frame] > 0.1;
      if (isLying || Math.abs(clearance) > 0.005 * scaleOf(source.character)) continue;
      fidelity.floorError = Math.max(
        fidelity.floorError,
        Math.abs(solesOf(result)[foot].heights[frame] - clearance * placement.scale),
      );
    }
    for (const [from, to] of ranges) {
      const drift = new Vector3();
      for (let frame = from + 1; frame <= to; frame++) {
        const [own, other] = pair.both((clip) => solesOf(clip)[foot].shifts[frame]);
        fidelity.contactSlide = Math.max(fidelity.contactSlide, drift.add(other).sub(own).length());
      }
    }
  }
  return fidelity;
}
