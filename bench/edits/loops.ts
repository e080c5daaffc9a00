import { basename } from 'node:path';
import { MotionQcError } from '../../src/core/base/errors.js';
import { retargetFiles } from '../../src/core/commands/retarget/retarget.js';
import { judgeFile } from '../../src/core/gate/judge-file.js';
import { openBytes } from '../../src/core/gate/open.js';
import type { Project } from '../../src/core/gate/project.js';
import { printTable } from '../corpus.js';
import { edited, nodeInRole, wrapOf } from '../oracles/edits.js';

const millimetres = (metres: number): string => `${(metres * 1000).toFixed(2)} mm`;

async function loopRow(project: Project, take: string, to: string): Promise<string[]> {
  const job = { sources: [take], to, sourceMaps: [], minQuality: 'fair' as const, targetClips: false, sheets: false };
  const { glb } = await retargetFiles(project, job);
  if (!glb) return ['not retargeted'];
  const source = await openBytes(project, new Uint8Array(glb), 'take.glb');
  const { file, player, clips } = await edited(project, source, { findLoop: true, rootMotion: 'remove' });
  const report = await judgeFile(project, file);
  const findings = report.clips[0].findings.filter(({ severity }) => severity !== 'info');
  const { gap, jolt } = wrapOf(player, file);
  player.seek(0, 0);
  const [left, right] = (['leftFoot', 'rightFoot'] as const).map((role) => player.position(nodeInRole(file, role)));
  const { from = 0, to: end = 0, mismatch = 0 } = clips[0].loop ?? {};
  return [
    `${from}:${end}, ${player.clips[0].duration.toFixed(2)} s`,
    `${Math.round(mismatch * 100)}%`,
    millimetres(gap),
    jolt.toFixed(2),
    `${Math.round((left.z - right.z) * 100)} cm`,
    [report.clips[0].verdict, ...findings.map(({ rule }) => rule)].join(', '),
  ];
}

/** Each take is retargeted onto each character, made a loop in place, played in three.js and judged afresh. */
export async function benchLoops(project: Project, takes: string[], characters: string[]): Promise<void> {
  const rows: string[][] = [];
  for (const take of takes)
    for (const character of characters) {
      const cells = await loopRow(project, take, character).catch((error) => {
        if (error instanceof MotionQcError) return [error.code];
        throw error;
      });
      rows.push([basename(take), basename(character), ...cells]);
    }
  printTable(['Take', 'On', 'Cycle', 'Mismatch', 'Gap at the wrap', 'Jolt', 'Left foot leads by', 'Verdict'], rows);
}
