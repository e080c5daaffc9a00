import type { MeshEdit } from '../../formats/gltf/mesh-edits.js';
import type { Finding } from '../../gate/report.js';
import type { FileSubject } from '../../rules/api/file-subject.js';
import type { ChosenRepair } from './choose-repairs.js';
import type { RepairOutcome } from './result.js';

/**
 * Applies each repair of the meshes that leaves its rule with less to say. `judge` gives the file rules' findings on the
 * file as it would be written with some edits.
 */
export async function fixMeshes(
  file: FileSubject,
  repairs: ChosenRepair[],
  findings: Finding[],
  judge: (edits: MeshEdit[]) => Promise<Finding[]>,
): Promise<{ edits: MeshEdit[]; outcomes: RepairOutcome[] }> {
  const [edits, outcomes]: [MeshEdit[], RepairOutcome[]] = [[], []];
  for (const { name, rules, reshape } of repairs) {
    const isOwn = ({ rule, severity }: Finding): boolean => rule === rules[0] && severity !== 'info';
    const faults = findings.filter((finding) => isOwn(finding) && finding.fixable);
    const own = (faults.length > 0 && reshape?.(file, faults)) || [];
    if (own.length === 0) continue;
    const remaining = (await judge([...edits, ...own])).filter(isOwn);
    const droppedFor = remaining.find(({ code, value = 0 }) =>
      findings.every((old) => old.code !== code || (faults.includes(old) && value >= (old.value ?? 0))),
    );
    if (!droppedFor) edits.push(...own);
    for (const before of faults) {
      const after = remaining.find(({ code }) => code === before.code);
      outcomes.push({ repair: name, before, after, moved: 0, droppedFor, sideEffects: [] });
    }
  }
  return { edits, outcomes };
}
