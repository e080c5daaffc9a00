import { join } from 'node:path';
import * as z from 'zod';
import { judgedIn } from '../../src/core/gate/occurrences.js';
import type { Report, SetReport } from '../../src/core/gate/report.js';
import { causesIn } from '../../src/reporters/causes.js';
import { readTable, WHOLE_FILE } from '../wild/lists.js';

const labelRow = z.object({
  game: z.string(),
  file: z.string(),
  clip: z.string(),
  rule: z.string(),
  label: z.enum(['real fault', 'unclear', 'false alarm']),
  reason: z.string(),
});

export type Label = z.infer<typeof labelRow>;

export const readLabels = (): Label[] => readTable(join(import.meta.dirname, 'labels.tsv'), labelRow);

type Share = [part: number, all: number];

export interface GameScore {
  states: number;
  /** Of the states that play a clip and whose files are present. */
  played: Share;
  /** Of the clips in files that have no mesh. */
  cast: Share;
  /** Those of them whose character is sure. */
  sure: number;
  /** Errors that only say that the checkout lacks a file. They are not among `errors`. */
  absent: number;
  errors: (Omit<Label, 'label' | 'reason'> & { message: string; label?: Label['label'] })[];
  /** Why each state was not played, and whether that leaves it out of the share. */
  unplayed: { reason: string; isCounted: boolean }[];
  /** The files whose clips found no character. */
  uncast: string[];
}

/** How the readers say that a file is not in the checkout, as when a bought pack was left out of the repository. */
const ABSENT = /is not in the project|no such file|Git LFS pointer|no asset in the project has this GUID/;

/** Whether a state has a clip to play, and all the files that hold its clips. */
function isCounted({ findings }: SetReport, { members, unknown = '' }: SetReport['states'][number]): boolean {
  const hasLostFile = findings.some(({ code, message }) => code?.startsWith('unreadable:') && ABSENT.test(message));
  const isAbsent = ABSENT.test(unknown) || (hasLostFile && members.some(({ file, unknown }) => !file && !unknown));
  return !isAbsent && (members.length > 0 || unknown !== 'the state plays no clip');
}

/** `isBare` tells the files of the report that hold clips for a character, and no mesh. Each cause counts as one error. */
export function scoreGame(
  game: string,
  report: Report,
  isBare: (file: Report['files'][number]) => boolean,
  labels: Label[],
): GameScore {
  const states = (report.sets ?? []).flatMap((set) =>
    set.states.map((own) => ({ ...own, isCounted: isCounted(set, own) })),
  );
  const counted = states.filter((state) => state.isCounted);
  const bare = report.files.filter(isBare);
  const clipsOf = (files: Report['files']): number => files.reduce((sum, { clips }) => sum + clips.length, 0);
  const cast = bare.filter(({ character }) => character);
  const errors = causesIn(judgedIn(report))
    .filter(({ finding }) => finding.severity === 'error')
    .map(({ file, clip, finding: { rule, message } }) => {
      const place = { game, file: file.path, clip: clip?.name ?? file.set ?? WHOLE_FILE, rule };
      const own = labels.find((label) =>
        Object.entries(place).every(([key, value]) => label[key as keyof Label] === value),
      );
      return { ...place, message, label: own?.label };
    });
  return {
    states: states.length,
    played: [counted.filter(({ unknown }) => !unknown).length, counted.length],
    cast: [clipsOf(cast), clipsOf(bare)],
    sure: clipsOf(cast.filter(({ inferences }) => inferences.mesh?.sure !== false)),
    errors: errors.filter(({ message }) => !ABSENT.test(message)),
    absent: errors.filter(({ message }) => ABSENT.test(message)).length,
    unplayed: states.flatMap(({ unknown, isCounted }) => (unknown ? { reason: unknown, isCounted } : [])),
    uncast: bare.filter(({ character, clips }) => !character && clips.length > 0).map(({ path }) => path),
  };
}
