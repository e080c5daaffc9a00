import type { DefectName } from '../fixtures/defects.js';
import type { Severity } from '../src/core/rules/api/finding.js';
import type { Condition } from './seeding.js';

export interface Seed {
  defect: DefectName;
  title: string;
  rule: string;
  /** The least that counts. */
  severity: Severity;
  /** All of these hold of a clip that takes it. */
  on: Condition[];
  /** Three strengths, or three extents of a defect that has no strength. All count. */
  amounts: [number, number, number];
  /** The frame that the finding must name, within one, if the defect has one. */
  frame?: 'site' | 'first' | 'last';
  repairable?: 'exactly' | 'closely' | 'lossy';
}

type Row = [DefectName, title: string, Severity, on: Condition[], Seed['amounts'], Pick<Seed, 'frame' | 'repairable'>?];

const lossyAt = (frame: Seed['frame']) => ({ frame, repairable: 'lossy' }) as const;
const [EXACTLY, CLOSELY] = [{ repairable: 'exactly' }, { repairable: 'closely' }] as const;

// biome-ignore format: one row a defect
const BY_RULE: Record<string, Row[]> = {
  'loop-seam': [
    ['seamOff', 'limb off at the wrap (degrees)', 'error', ['loop'], [35, 45, 60], lossyAt('last')],
    ['cutShort', 'end of a gait cut off (share)', 'error', ['gait'], [0.3, 0.35, 0.4], lossyAt('last')],
  ],
  'ground-penetration': [['sunk', 'sunk (of height)', 'error', ['grounded'], [0.06, 0.12, 0.25], CLOSELY]],
  floating: [['hovering', 'hovering (of height)', 'error', ['grounded'], [0.08, 0.16, 0.3], CLOSELY]],
  'scale-drift': [
    ['scaleRamp', 'scale ramp (to)', 'error', [], [1.15, 1.5, 0.5]],
    ['scaled', 'scale (at)', 'error', [], [1.15, 100, 0.01]],
  ],
  'heading-jump': [['headingStep', 'heading step (degrees)', 'error', [], [60, 90, 180], { frame: 'site' }]],
  'pose-pop': [
    ['limbSpin', 'limb spun for a frame (degrees)', 'error', [], [90, 120, 150], lossyAt('site')],
    ['limbExcursion', 'limb thrown 150° and back (frames)', 'error', [], [2, 3, 4], { repairable: 'lossy' }],
    ['rootSpike', 'root displaced for a frame (of height)', 'error', [], [0.12, 0.25, 1], lossyAt('site')],
  ],
  'rest-pose-frame': [['restFrame', 'rest pose at the start (frames)', 'error', ['leavesRest'], [1, 2, 3], { repairable: 'lossy' }]],
  'gltf-validator': [['nanKey', 'NaN keys', 'error', [], [1, 2, 3], lossyAt('site')]],
  'frozen-clip': [['frozen', 'gait frozen (on key)', 'error', ['gait'], [1, 4, 8]]],
  'quaternion-flip': [['negatedKeys', 'negated quaternions (every nth)', 'info', [], [1, 2, 3], EXACTLY]],
  'clip-timing': [
    ['lateStart', 'late start (frames)', 'warning', [], [5, 10, 30], EXACTLY],
    ['stillTail', 'motionless tail (seconds)', 'warning', [], [1, 2, 4], EXACTLY],
    ['doubledFirstKey', 'first key stored again (times)', 'warning', ['gait'], [1, 2, 3], EXACTLY],
    ['doubledLastKey', 'last key stored again (times)', 'warning', ['gait'], [1, 2, 3], EXACTLY],
  ],
  jitter: [['noise', 'noise on one limb (degrees)', 'warning', [], [3, 4, 6]]],
  'foot-slide': [['skating', 'skating idle (of height)', 'warning', ['idle'], [0.1, 0.15, 0.3]]],
  posture: [
    ['tipped', 'wrong up axis (degrees)', 'error', ['upright'], [90, -90, 180], EXACTLY],
    ['hipsTipped', 'hips tipped (degrees)', 'error', ['upright', 'humanoid'], [90, -90, 180], EXACTLY],
    ['hipsUnit', 'hips in another unit (ratio)', 'error', ['upright', 'humanoid', 'keysHipHeight'], [100, 39.37, 0.01], EXACTLY],
    ['clipUnit', 'all translations in another unit (ratio)', 'error', ['upright', 'keysHipHeight'], [100, 39.37, 0.01], EXACTLY],
    ['spineBent', 'spine bent throughout (degrees)', 'warning', ['plain', 'humanoid'], [75, 90, -90]],
    ['feetTilted', 'feet tilted throughout (degrees)', 'warning', ['plain', 'humanoid'], [90, 110, -90]],
    ['armsRaised', 'arms raised throughout (degrees)', 'warning', ['plain', 'humanoid'], [120, 135, 150]],
    ['hovering', 'far off the floor (heights)', 'error', ['grounded'], [0.5, -1, 50]],
  ],
  'joint-limit': [
    ['kneesBackward', 'knees backwards (of their bend)', 'error', ['stepping', 'humanoid'], [1, 1.25, 1.5]],
    ['elbowsBackward', 'elbows backwards (of their bend)', 'warning', ['stepping', 'humanoid'], [1, 1.25, 1.5]],
    ['forearmRolled', 'forearm rolled (degrees)', 'error', ['upright', 'humanoid', 'skinned'], [170, 180, 190]],
    ['thighRolled', 'thigh or limb rolled (degrees)', 'error', ['upright', 'legged', 'skinned'], [170, 180, 190]],
    ['headTurned', 'head turned (degrees)', 'error', ['upright', 'humanoid'], [150, 180, 210]],
    ['feetTurned', 'feet turned (degrees)', 'error', ['upright', 'humanoid'], [120, 180, 240]],
    ['legsFlipped', 'legs flipped up (degrees)', 'error', ['upright', 'humanoid'], [160, 180, 200]],
    ['foreignAxes', 'keys for other bone axes (legs, limbs, all)', 'error', ['stepping', 'humanoid'], [1, 2, 3]],
    ['inverted', 'rotations inverted (legs, limbs, all)', 'error', ['stepping', 'humanoid'], [1, 2, 3]],
    ['restLost', 'rest rotations lost (legs, limbs, all)', 'error', ['upright', 'humanoid', 'restsTurned'], [1, 2, 3]],
    ['componentsShifted', 'quaternions read w last (legs, limbs, all)', 'error', ['upright', 'humanoid'], [1, 2, 3]],
  ],
  'stuck-limb': [
    ['armStuck', 'arm at rest (no tracks, keyed, both)', 'error', ['upright', 'humanoid', 'restsSpread'], [1, 2, 3]],
    ['legStuck', 'leg at rest (no tracks, keyed, both)', 'error', ['stepping', 'legged'], [1, 2, 3]],
  ],
  tempo: [
    ['retimed', 'gait too slow (times)', 'error', ['stepping'], [10, 24, 30]],
    ['retimed', 'gait too fast (times)', 'error', ['stepping'], [0.1, 0.04, 0.033]],
    ['retimed', 'any clip too slow (times)', 'warning', ['humanoid', 'short'], [10, 24, 30]],
  ],
  'root-motion': [
    ['creeping', 'loop creeps (of height)', 'warning', ['grounded', 'inPlace'], [0.02, 0.05, 0.09], EXACTLY],
    ['offset', 'clip plays away (of height)', 'warning', ['grounded', 'inPlace'], [0.4, 1, 10]],
    ['turnedAway', 'clip faces away (degrees)', 'warning', ['plain', 'hasSiblings'], [90, -90, 180]],
    ['travellingUp', 'travel on the up axis (heights a second)', 'error', ['gait', 'inPlace'], [0.7, 1.5, 3]],
    ['travellingAhead', 'travel far too fast (heights a second)', 'error', ['gait', 'inPlace'], [20, 50, 100]],
    ['travellingAcross', 'travel across the steps (heights a second)', 'warning', ['gait', 'ahead', 'inPlace'], [0.5, 1, 2]],
  ],
};

export const SEEDS: Seed[] = Object.entries(BY_RULE).flatMap(([rule, rows]) =>
  rows.map(([defect, title, severity, on, amounts, more]) => ({ defect, title, rule, severity, on, amounts, ...more })),
);

/** The seeds whose defect or rule is among the comma-separated `names`; with none, all. */
export function seedsNamed(names?: string): Seed[] {
  const wanted = names?.split(',');
  const unknown = wanted?.find((name) => !SEEDS.some(({ defect, rule }) => name === defect || name === rule));
  if (unknown) throw new Error(`No defect or rule is called "${unknown}". bench/seeds.ts lists them.`);
  return SEEDS.filter(({ defect, rule }) => !wanted || wanted.includes(defect) || wanted.includes(rule));
}
