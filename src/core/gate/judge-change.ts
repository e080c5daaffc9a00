import { basename } from 'pathe';
import { sha256 } from '../base/hash.js';
import type { Compared } from '../compare/compare.js';
import type { Version } from '../compare/version.js';
import { activeRules } from '../config/active-rules.js';
import { layersFor, mergeLayers, readOptionsFor } from '../config/settings.js';
import { readAsset } from '../formats/read.js';
import { subjectOf } from '../profile/subject.js';
import { Character } from '../rig/character.js';
import { CRITICAL_ROLES, isHumanoid, type Role } from '../rig/roles.js';
import type { ChangeContext, ChangeFault, Reclassified } from '../rules/api/change-rule.js';
import { toFinding } from './findings.js';
import type { Earlier } from './history.js';
import { ruleFailure } from './judge.js';
import { judgeFile } from './judge-file.js';
import { judgeWholeFile } from './judge-stores.js';
import { type OpenFile, openAsset, openClip, openFile } from './open.js';
import { applyPolicy } from './policy.js';
import type { Project } from './project.js';
import type { FileReport, Finding } from './report.js';

export function versionOf(file: OpenFile): Version {
  const { asset, model, character } = file;
  return { asset, model, character, sample: (clip) => openClip(file, clip).clip };
}

/** Opens what was at `formerPath` in the past, under the name and settings that the file has today. */
export async function openEarlier(past: Project, formerPath: string, path: string): Promise<OpenFile> {
  if (formerPath === path) return openFile(past, path);
  const asset = await readAsset(past.platform, formerPath, readOptionsFor(past.config, path));
  return openAsset(past, { ...asset, path });
}

function withClipNames(file: OpenFile, names: string[]): OpenFile {
  const clips = file.character.model.clips.map((clip, at) => ({ ...clip, name: names[at] }));
  const [character, ...others] = [file.character, ...file.others].map(
    ({ model, path, facts, name }) => new Character({ ...model, clips }, path, facts, name),
  );
  return { ...file, character, others };
}

/** Judges the earlier version with the rules of today. */
export async function judgeEarlier(past: Project, file: OpenFile, { clips, comparison }: Compared): Promise<Earlier> {
  const report = await judgeWholeFile(past, file);
  const places = clips.flatMap(({ old, now }) => (now ? [old?.index] : []));
  const names = report.clips.map(({ name }, at) => comparison.clips[places.indexOf(at)]?.name ?? name);
  if (names.every((name, at) => name === report.clips[at].name)) return { report, places, comparison };
  const renamed = await judgeFile(past, withClipNames(file, names), Promise.resolve([]));
  return { report, renamed, places, comparison };
}

/** A body is the same one if it keeps this share of its joints. */
const SAME_BODY = 0.5;

/**
 * A body that loses or renames joints may be taken for another kind, to which fewer rules apply. This gives it back the
 * kind that it was, and the roles of the joints that it keeps.
 */
export function keepKind(
  file: OpenFile,
  { before, pairing, comparison }: Compared,
): { file: OpenFile; reclassified?: Omit<Reclassified, 'unchecked'> } {
  const { model, path, facts, name, roles } = file.character;
  const [was, now] = [before.character, file.character].map((character) => subjectOf(character).value);
  const { joints } = before.character.model.rig;
  const old = before.character.roles;
  const successors = new Set(pairing.nodes.values());
  // With its forearm gone, an arm's roles may each pass to the joint above. A joint that is new may well take one.
  const isMistaken = (role: Role): boolean => {
    const joint = roles.joints.get(role);
    return joint === undefined || (successors.has(joint) && !pairing.nodes.has(old.joints.get(role) ?? -1));
  };
  const isUnknown = isHumanoid(old) && CRITICAL_ROLES.some(isMistaken);
  const hasLostJoints = comparison.inventory?.some(
    ({ kind, change, use }) => kind === 'joint' && change !== 'added' && !use,
  );
  const isSameBody = joints.filter((joint) => pairing.nodes.has(joint)).length >= SAME_BODY * joints.length;
  if (!hasLostJoints || !isSameBody || (was === now && !isUnknown)) return { file };

  const kept = (pairs: [number, Role][]): [string, Role][] =>
    pairs.flatMap(([node, role]) =>
      pairing.nodes.has(node) ? [[model.rig.names[pairing.nodes.get(node) ?? -1], role]] : [],
    );
  const known = kept([...old.joints].map(([role, node]) => [node, role]));
  const rigMap = { name: old.family, marks: [], joints: known, twist: kept([...old.twists]), restCorrection: [] };
  const inherited = { ...facts, subject: was, rigMap: facts.rigMap ?? (isUnknown ? rigMap : undefined) };
  const character = new Character(model, path, inherited, name);
  const missing = isUnknown ? CRITICAL_ROLES.filter((role) => !character.roles.joints.has(role)) : [];
  return { file: { ...file, character }, reclassified: { was, now, roles: missing } };
}

/** The rules that judged some clip of the earlier version, and can judge none of the later. */
export function uncheckedRules(before: FileReport, after: FileReport): string[] {
  const isSkipped = ({ clips }: FileReport, id: string): boolean =>
    clips.every(({ skipped }) => skipped.some(({ rule }) => rule === id));
  const ids = after.clips[0]?.skipped.map(({ rule }) => rule) ?? [];
  return ids.filter((id) => isSkipped(after, id) && !isSkipped(before, id));
}

/** Tells one export from the next, whatever a checkout does to the ends of its lines. */
function outlineOf({ model: { rig, clips, parts } }: Version): unknown {
  const keys = clips.map(({ name, tracks }) => [name, tracks.reduce((sum, { times }) => sum + times.length, 0)]);
  return [rig.names, keys, parts.map(({ triangles }) => triangles)];
}

/**
 * The entry of the config's "accepted" that allows a fault. Its hash is of just these things, lost from just this
 * version of the file, so that it allows no later loss.
 */
function acceptanceOf({ code, names }: ChangeFault, path: string, before?: Version): string {
  const hash = sha256(JSON.stringify([code, names, basename(path), before && outlineOf(before)])).slice(0, 8);
  return `${basename(path).replace(/[^\w.-]+/g, '_')} ${code} ${hash}`;
}

/** Runs the rules about a change on the file at `path`. `before` is its earlier version, if that could be read. */
export async function judgeChange(
  { rules, config }: Project,
  path: string,
  context: Omit<ChangeContext<unknown>, 'options'>,
  before?: Version,
): Promise<Map<Finding, ChangeFault>> {
  const found = new Map<Finding, ChangeFault>();
  for (const { rule, options, forced } of activeRules(rules, mergeLayers(layersFor(config, path)))) {
    if (rule.scope !== 'change') continue;
    const faults = await rule.check({ ...context, options }).catch((error) => {
      throw ruleFailure(rule, 'the change', error);
    });
    for (const fault of faults) {
      const accept = acceptanceOf(fault, path, before);
      const finding: Finding = { ...toFinding(rule.id, applyPolicy(fault), forced), namedIn: fault.namedIn, accept };
      if (finding.severity === 'info') finding.hint = 'Nothing needs doing.';
      else if (!config.accepted.includes(accept))
        finding.hint = `${finding.hint} If it is meant, add { "accepted": ["${accept}"] } to motionqc.config.json.`;
      else {
        finding.waived = { id: 'accepted', from: finding.severity, evidence: 'the config accepts it' };
        finding.severity = 'info';
      }
      found.set({ ...finding, status: 'new' }, fault);
    }
  }
  return found;
}
