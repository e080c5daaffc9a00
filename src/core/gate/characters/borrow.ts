import { dirname, resolve } from 'pathe';
import { isRunError } from '../../base/errors.js';
import { type Inference, SURE } from '../../base/inference.js';
import { lazy } from '../../base/lazy.js';
import type { FoundCharacter } from '../../config/config.js';
import { mergeLayers } from '../../config/settings.js';
import { type Binding, bindClip, hierarchyFault, planBinding } from '../../edit/bind.js';
import { withTracks } from '../../edit/keys.js';
import type { Asset } from '../../formats/asset.js';
import type { Clip } from '../../formats/clip.js';
import { firstBrokenKey } from '../../measure/keys.js';
import { bodiesOf } from '../../rig/bodies.js';
import { Character } from '../../rig/character.js';
import { type OpenFile, openAsset } from '../open.js';
import { type Project, readShared } from '../project.js';
import { fitOnto, RETARGETED, retargetedOnto } from '../set-skeleton.js';

/** A file of clips with the character that was found for it. */
export interface Borrowed {
  /** The character's path, with the chance that the game shows the clips on it as they are shown here. */
  mesh: Inference<string>;
  body: OpenFile;
  /** The file on the character, with its clips in their order. Undefined if they cannot be played there. */
  lent?: OpenFile;
  /** The chance that a difference between the two skeletons is a fault. Undefined where the engine retargets. */
  mustMatch?: number;
  /** The clips play on it as they are. */
  isExact: boolean;
  /** Declaring the character would make it sure. */
  isGuess: boolean;
}

/** For a character that the clips do not fit as they are: a large fault on it warns. */
const MISFIT = 0.6;
/** For differences that a state set's wider limits allow, or that are from a guess: they are only information. */
const SLIGHT = 0.3;

const bodies = new WeakMap<Asset, Promise<OpenFile>>();

async function openBody(project: Project, path: string): Promise<OpenFile> {
  const { asset } = await readShared(project, path);
  const body = bodies.get(asset) ?? openAsset(project, asset);
  bodies.set(asset, body);
  return body;
}

function clipsOn(
  file: OpenFile,
  body: OpenFile,
  binding: Binding | undefined,
  retargets?: boolean,
): Clip[] | undefined {
  const clips = file.character.model.clips.map((clip) =>
    binding
      ? bindClip(file.model, clip, body.model, binding)
      : retargets
        ? retargetedOnto(file, clip, body)
        : undefined,
  );
  return clips.every((clip) => clip !== undefined) ? clips.map((clip) => withTracks(clip, clip.tracks)) : undefined;
}

function lend(file: OpenFile, body: OpenFile, clips: Clip[]): OpenFile {
  // What is declared of the clips' file comes before what is declared of the character.
  const declared = Object.entries(file.character.facts).filter(([, value]) => value !== undefined);
  const facts = { ...body.character.facts, ...Object.fromEntries(declared) };
  const [character, ...others] = bodiesOf({ ...body.model, clips }).map(
    (own, at) => new Character(own.model, file.asset.path, at === 0 ? facts : { isProp: facts.isProp }, own.name),
  );
  return { ...file, character, others, body: body.asset };
}

function borrow(file: OpenFile, body: OpenFile, { chance, evidence, source, retargets }: FoundCharacter): Borrowed {
  const fit = fitOnto(file, body, { retargets });
  const planned = typeof fit === 'string' ? planBinding(file.model, body.model) : fit;
  const binding = hierarchyFault(planned, body.model, '', '') ? undefined : planned;
  const isExact = typeof fit !== 'string' && !(retargets && (fit.resized.length > 0 || fit.otherAxes));
  const confidence = isExact ? chance : Math.min(chance, MISFIT);
  const but = retargets ? RETARGETED.evidence : 'its clips do not play on that skeleton as they are';
  const clips = clipsOn(file, body, binding, retargets);
  // A misfit that breaks the game fails the set that plays it, once. Against a guess, a misfit is more likely to mean
  // that it is the wrong character.
  const ifMisfit = chance >= SURE ? MISFIT : SLIGHT;
  return {
    mesh: {
      value: body.asset.path,
      evidence: confidence < chance ? `${evidence}, but ${but}` : evidence,
      confidence,
      source,
    },
    body,
    lent: clips && lend(file, body, clips),
    mustMatch: retargets ? undefined : typeof fit === 'string' ? ifMisfit : SLIGHT,
    isExact,
    isGuess: source !== 'engine' && binding !== undefined,
  };
}

const borrowing = lazy((project: Project) =>
  lazy(async (file: OpenFile): Promise<Borrowed | undefined> => {
    const { character: found } = mergeLayers(file.layers);
    const { model, asset } = file;
    const isBare = file.body === asset && model.parts.length === 0 && model.clips.length > 0;
    if (!found || !isBare || model.clips.some(firstBrokenKey)) return undefined;
    const path = resolve(dirname(resolve(project.config.cwd, asset.path)), found.path);
    // A character that cannot be read fails by itself.
    const body = await openBody(project, path).catch((error) =>
      isRunError(error) ? Promise.reject(error) : undefined,
    );
    return body?.model.parts.length ? borrow(file, body, found) : undefined;
  }),
);

/** Undefined for a file that has a mesh, is lent one by its settings, or has no character. */
export const borrowedBy = (project: Project, file: OpenFile): Promise<Borrowed | undefined> => borrowing(project)(file);

/** The file as it is judged and drawn. */
export async function onItsCharacter(project: Project, file: OpenFile): Promise<OpenFile> {
  return (await borrowedBy(project, file))?.lent ?? file;
}
