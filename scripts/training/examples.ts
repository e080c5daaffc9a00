import { basename } from 'node:path';
import { seedDefect, takes } from '../../bench/seeding.js';
import { SEEDS, type Seed } from '../../bench/seeds.js';
import { seededRandom } from '../../fixtures/random.js';
import type { OpenFile } from '../../src/core/gate/open.js';
import { openClip } from '../../src/core/gate/open.js';
import { firstBrokenKey } from '../../src/core/measure/keys.js';
import type { Support } from '../../src/core/measure/sampled-clip.js';
import { formOf } from '../../src/core/profile/activity.js';
import type { Movement, Named } from '../../src/core/profile/clip-name.js';
import { namedMovements, namedSupports, nameOf } from '../../src/core/profile/clip-name.js';
import type { Features } from '../../src/core/profile/features.js';
import { featuresOf } from '../../src/core/profile/features.js';
import { subjectOf } from '../../src/core/profile/subject.js';
import { isHumanoid } from '../../src/core/rig/roles.js';

/** A clip whose name says what it is. The models never see that name. */
export interface Example extends Features {
  /** The pack or repository that it is from. */
  source: string;
  clip: string;
  isHumanoid: boolean;
  /** The defect that was put into it, if any: a broken walk must still be known for a walk. */
  defect?: string;
  labels: { movement?: Movement; support?: Support };
}

/** These leave least of a gait's rhythm, so every gait gets each. */
const DISGUISING = ['cutShort', 'legStuck'];
/** Nothing is left of the motion after these. */
const RUINOUS = ['frozen', 'nanKey', 'componentsShifted', 'restLost', 'clipUnit', 'hipsUnit', 'scaled'];
/** After these the body is no longer carried as it was. */
const TIPPING = ['tipped', 'hipsTipped', 'legsFlipped'];

const only = <Value>({ values }: Named<Value>): Value | undefined => (values.length === 1 ? values[0] : undefined);

export function examplesIn(file: OpenFile, source: string): Example[] {
  const { character } = file;
  if (['prop', 'arms', 'head'].includes(subjectOf(character).value)) return [];
  return character.model.clips.flatMap((keys, index) => {
    if (firstBrokenKey(keys)) return [];
    const { clip } = openClip(file, keys);
    const name = nameOf(clip);
    const { value: form } = formOf(clip);
    if (form === 'additive' || name.says.pose) return [];
    const labels = {
      movement: form === 'pose' ? undefined : only(namedMovements(name)),
      support: only(namedSupports(name)),
    };
    if (!labels.movement && !labels.support) return [];
    const base = {
      source,
      clip: `${basename(file.asset.path)} ${keys.name}`,
      isHumanoid: isHumanoid(character.roles),
      labels,
    };
    const random = seededRandom(index + keys.tracks.length);
    const seeds = SEEDS.filter((seed) => !RUINOUS.includes(seed.defect) && clip.frames < 300 && takes(seed, clip));
    // Defects that only gaits and idles take are the likeliest to hide what they are.
    const particular = seeds.filter(({ on }) => on.length > 0);
    const pick = (choices: Seed[]): Seed[] => choices.slice(Math.floor(random() * choices.length)).slice(0, 1);
    const chosen = [
      ...pick(seeds),
      ...pick(particular),
      ...pick(particular),
      ...seeds.filter(({ defect }) => DISGUISING.includes(defect)),
    ];
    const copies = chosen.map((seed, copy): Example[] => {
      try {
        const broken = seedDefect(seed, seed.amounts[Math.floor(random() * 3)], clip, index + copy).clip;
        const support = TIPPING.includes(seed.defect) ? undefined : labels.support;
        return [
          { ...base, ...featuresOf(openClip(file, broken).clip), defect: seed.defect, labels: { ...labels, support } },
        ];
      } catch {
        // The body has no limb that the defect could go into.
        return [];
      }
    });
    return [{ ...base, ...featuresOf(clip) }, ...copies.flat()];
  });
}
