import { dirname, resolve } from 'pathe';
import { isRunError } from '../../base/errors.js';
import { displayPath } from '../../base/paths.js';
import { highest } from '../../base/series.js';
import { activeRules } from '../../config/active-rules.js';
import type { SkinFault } from '../../config/config.js';
import { mergeLayers } from '../../config/settings.js';
import { SEVERITY_RANK } from '../../rules/api/finding.js';
import { isAboutFile } from '../findings.js';
import { judgeCharacters } from '../judge-characters.js';
import { type OpenFile, openFile } from '../open.js';
import type { Project } from '../project.js';
import type { Finding } from '../report.js';
import { borrowedBy } from './borrow.js';
import { assume, isSkinFault, playedOn } from './weigh.js';

// A skin shows its faults only in motion, and a character's own file often has none. So it is tried in a few of the clips
// that borrow it, and what is the skin's is reported once, on the character.

/** Of each file. */
const MOST_CLIPS = 2;

interface Sighting {
  finding: Finding;
  /** The clip and its file. */
  place: string;
}

/** For each clip that is tried, what the rules about skin find in it. */
async function sightingsIn(project: Project, path: string): Promise<Sighting[][]> {
  const file = await openFile(project, path);
  const borrowed = await borrowedBy(project, file);
  const lent = borrowed?.lent ?? file;
  const skinRules = { ...project, rules: project.rules.filter(({ judgesSkin }) => judgesSkin) };
  return lent.character.model.clips.slice(0, MOST_CLIPS).map((keys) =>
    judgeCharacters(skinRules, lent, keys)
      .findings.filter(({ severity }) => severity !== 'info')
      .map((finding) => {
        if (borrowed) assume(finding, playedOn(borrowed), false);
        return { finding, place: `${keys.name} of ${path}` };
      }),
  );
}

/** A fault is the skin's if its rule says so, or if at least two clips, and half of those tried, show it at one joint. */
async function faultsOf(project: Project, { asset, layers }: OpenFile): Promise<(Sighting & { fault: SkinFault })[]> {
  const { cwd } = project.config;
  const clips: Sighting[][] = [];
  for (const way of mergeLayers(layers).borrowers ?? []) {
    const path = displayPath(cwd, resolve(dirname(resolve(cwd, asset.path)), way));
    // A file that cannot be played fails by itself.
    clips.push(
      ...(await sightingsIn(project, path).catch((error) => (isRunError(error) ? Promise.reject(error) : []))),
    );
  }
  const found: (Sighting & { fault: SkinFault })[] = [];
  const all = clips.flat().sort((a, b) => Number(isAboutFile(b.finding)) - Number(isAboutFile(a.finding)));
  for (const { finding } of all) {
    if (found.some(({ fault }) => isSkinFault(finding, fault))) continue;
    const { rule, code, mesh, joint } = finding;
    const misleads = isAboutFile(finding) && finding.severity === 'error';
    const fault = { rule, code, mesh, joint: isAboutFile(finding) ? undefined : joint, misleads };
    const isIt = (own: Sighting): boolean => isSkinFault(own.finding, fault);
    const showing = clips.filter((clip) => clip.some(isIt)).length;
    const worst = highest(all.filter(isIt), (own) => SEVERITY_RANK[own.finding.severity]);
    if (worst && (isAboutFile(finding) || showing >= Math.max(2, clips.length / 2))) found.push({ ...worst, fault });
  }
  return found;
}

/** What the files that borrow this character are to leave to it. */
export async function skinFaultsOf(project: Project, path: string): Promise<SkinFault[]> {
  const file = await openFile(project, path).catch(() => undefined);
  return file ? (await faultsOf(project, file)).map(({ fault }) => fault) : [];
}

/** The faults of a character's skin that other files' clips show, and that its own, which gave `known`, did not. */
export async function shownByBorrowers(project: Project, file: OpenFile, known: Finding[]): Promise<Finding[]> {
  const active = activeRules(project.rules, mergeLayers(file.layers));
  return (await faultsOf(project, file)).flatMap(({ finding, place, fault }) => {
    const setting = active.find(({ rule }) => rule.id === fault.rule);
    const isKnown = known.some(
      (own) => isSkinFault(own, fault) && SEVERITY_RANK[own.severity] >= SEVERITY_RANK[finding.severity],
    );
    if (!setting || isKnown) return [];
    const unplaced = {
      frame: undefined,
      sourceFrame: undefined,
      time: undefined,
      ranges: undefined,
      position: undefined,
      causedBy: undefined,
    };
    const severity = finding.waived?.id === 'unsure' ? finding.severity : (setting.forced ?? finding.severity);
    return { ...finding, ...unplaced, severity, message: `${finding.message}, in ${place}` };
  });
}
