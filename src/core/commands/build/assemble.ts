import { account, EMPTY_TAKE, ledgerOf } from '../../account/account.js';
import { isEmptyTake } from '../../account/keep.js';
import type { ModelFile } from '../../account/model-file.js';
import { remarkOn } from '../../account/omission.js';
import { addPart } from '../../build/add-part.js';
import { bodyFrom } from '../../build/body.js';
import { draftOf, writeDraft } from '../../build/draft.js';
import { mergeSkins } from '../../build/merge-skins.js';
import { nameTargets } from '../../build/morph-names.js';
import { vetMorphs } from '../../build/morphs.js';
import { atKey, recipeFault } from '../../build/recipe-fault.js';
import type { Remarks } from '../../build/results.js';
import type { MorphSettings, PartEntry } from '../../build/settings.js';
import { readOptionsFor } from '../../config/settings.js';
import { normalizeWeights } from '../../edit/weights.js';
import type { Asset } from '../../formats/asset.js';
import type { Clip } from '../../formats/clip.js';
import { readAsset } from '../../formats/read.js';
import { openAsset, openBytes } from '../../gate/open.js';
import { type Project, withoutSettings } from '../../gate/project.js';
import { extractModel } from '../../motion/extract.js';
import { withRootJoint } from '../edit/edit-clips.js';

/** A file that the recipe names. */
export interface Input {
  /** Its place in the recipe, such as "parts.0". */
  key: string;
  /** From the working folder, and from the recipe's. */
  path: string;
  shown: string;
  /** The list of its morph targets' names that lies beside it. */
  morphList?: string;
}

/** The other files that each input read, by its path, as `Resources.used` lists them. */
export type ResourceLists = Record<string, [name: string, hash: string | null][]>;

export interface AssemblyJob {
  body: Input;
  parts: (Input & { entry: PartEntry })[];
  morphs?: MorphSettings;
  /** Whether a clip will move its travel to a root joint, which all clips must then share. */
  needsRoot: boolean;
  /** The paths of the body and the parts that an entry of the recipe's clips takes from. */
  clipSources: string[];
}

export interface Assembly {
  /** The body with its parts, all of their morph targets, and its own clips. */
  glb: Uint8Array<ArrayBuffer>;
  bodyNodes: number;
  inputs: Remarks[];
  resources: ResourceLists;
}

export function remarksOn({ key, shown }: Input, asset: Asset): Remarks {
  return { key, path: shown, notes: [], warnings: asset.warnings.map(({ message }) => message) };
}

export async function assemble(given: Project, job: AssemblyJob): Promise<Assembly> {
  const project = withoutSettings(given, 'mesh');
  const [inputs, resources]: [Remarks[], ResourceLists] = [[], {}];
  const read = ({ key, path, shown, morphList }: Input): Promise<Asset> =>
    atKey(key, shown, async () => {
      const asset = await readAsset(project.platform, path, readOptionsFor(project.config, path));
      nameTargets(project.platform, asset, key, morphList);
      resources[path] = [...asset.resources.used];
      return asset;
    });

  const noteUntaken = ({ path }: Input, file: ModelFile, remarks: Remarks): void => {
    if (job.clipSources.includes(path)) return;
    const reason = (clip: Clip): string =>
      isEmptyTake(file.model, clip) ? EMPTY_TAKE : 'the file is not under "clips"';
    remarkOn(remarks, account([ledgerOf(file, reason)])[0]);
  };

  const asset = await read(job.body);
  const { model, character } = await atKey('body', job.body.shown, () => openAsset(project, asset));
  if (model.parts.length === 0 && job.parts.length === 0)
    throw recipeFault(
      'body',
      `${job.body.shown} has no mesh, and there is no part.`,
      'Name the character’s own model.',
    );
  const draft = draftOf(asset);
  const body = bodyFrom(asset.document, character);
  mergeSkins(body);
  const bodyNodes = asset.document.getRoot().listNodes().length;
  inputs.push(remarksOn(job.body, asset));
  // Its clips are taken from what is written here, so they must all come through.
  const whole = ledgerOf({ asset, model: extractModel(asset) });
  noteUntaken(job.body, { asset, model }, inputs[0]);

  for (const part of job.parts) {
    const own = await read(part);
    const remarks = remarksOn(part, own);
    noteUntaken(part, { asset: own, model: extractModel(own) }, remarks);
    draft.foreign.push(
      await atKey(part.key, part.shown, () =>
        addPart(body, own, { ...part.entry, file: part.shown }, part.key, remarks),
      ),
    );
    inputs.push(remarks);
  }
  vetMorphs(asset.document, job.morphs ?? {});
  normalizeWeights(asset.document);

  // Parts have renumbered the rig's nodes.
  const glb = await writeDraft({ ...draft, clips: extractModel(asset).clips });
  remarkOn(inputs[0], account([whole], glb)[0]);
  if (!job.needsRoot) return { glb, bodyNodes, inputs, resources };
  const rooted = await withRootJoint(project, await openBytes(project, glb, job.body.path));
  return { glb: rooted.asset.bytes ?? glb, bodyNodes, inputs, resources };
}
