import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { MotionQcError } from '../../base/errors.js';
import type { Reading } from '../asset.js';
import type { Resources } from '../resources.js';
import { openContainer } from './container.js';
import { detachAnimations } from './detach.js';
import { translateExtensions, warnOfInstances } from './extensions.js';
import { guardGltf } from './guard.js';
import { createIO, DRACO, MESHOPT } from './io.js';
import { findPlayedScenes } from './scenes.js';
import { noteHumanoidRoles } from './vrm.js';

const CODECS = [DRACO, ...MESHOPT];

/** Reads .gltf, GLB, VRM and VRMA. The document comes back decoded, with no compression extension left on it. */
export async function readGltf(bytes: Uint8Array<ArrayBuffer>, files: Resources): Promise<Reading> {
  const { container, warnings } = openContainer(bytes, files);
  const { json } = container;
  guardGltf(json);
  translateExtensions(json);

  const known = (name: string): boolean => ALL_EXTENSIONS.some((extension) => extension.EXTENSION_NAME === name);
  const unknown = json.extensionsRequired?.find((name) => !known(name));
  if (unknown) {
    throw new MotionQcError(
      'GLTF_INVALID',
      `The file requires the extension ${unknown}, which motionqc cannot read.`,
      'Export it without that extension.',
    );
  }

  const io = createIO();
  const used = json.extensionsUsed ?? [];
  if (used.includes(DRACO)) {
    const { createDecoder } = await import('../../../../wasm/built/draco.js');
    io.registerDependencies({ 'draco3d.decoder': await createDecoder() });
  }
  if (used.some((name) => MESHOPT.includes(name))) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    io.registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  }

  const detached = detachAnimations(container);
  const document = await io.readJSON(container);
  const root = document.getRoot();
  const codecs = root.listExtensionsUsed().filter(({ extensionName }) => CODECS.includes(extensionName));
  for (const codec of codecs) codec.dispose();
  for (const texture of root.listTextures()) if (!texture.getImage()) texture.dispose();
  noteHumanoidRoles(json, document);
  const stored = detached(document);
  findPlayedScenes(document, stored.animations);
  const isVrma = json.extensions?.VRMC_vrm_animation !== undefined;
  return {
    document,
    ...stored,
    warnings: [...warnings, ...warnOfInstances(json)],
    compressed: codecs.length > 0,
    isVrma,
  };
}
