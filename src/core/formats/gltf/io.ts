import { type Document, Logger, WebIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { MotionQcError, messageOf } from '../../base/errors.js';

export const DRACO = 'KHR_draco_mesh_compression';
export const MESHOPT = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];

/** glTF-Transform logs to stdout, which belongs to results. */
export const SILENT = new Logger(Logger.Verbosity.SILENT);

/** It is only ever given bytes, so it fetches nothing. */
export function createIO(): WebIO {
  return new WebIO().setLogger(SILENT).registerExtensions(ALL_EXTENSIONS);
}

/** A GLB holds one buffer, so this moves all of the document's accessors into one. */
export async function writeGlb(document: Document): Promise<Uint8Array<ArrayBuffer>> {
  const root = document.getRoot();
  const [first, ...others] = root.listBuffers();
  const hasData = root.listAccessors().length > 0 || root.listTextures().length > 0;
  const buffer = hasData ? (first ?? document.createBuffer()) : undefined;
  for (const accessor of root.listAccessors()) if (accessor.getBuffer() !== buffer) accessor.setBuffer(buffer ?? null);
  for (const other of hasData ? others : root.listBuffers()) other.dispose();

  const io = createIO();
  if (root.listExtensionsUsed().some((extension) => MESHOPT.includes(extension.extensionName))) {
    const { MeshoptEncoder } = await import('meshoptimizer/encoder');
    await MeshoptEncoder.ready;
    io.registerDependencies({ 'meshopt.encoder': MeshoptEncoder });
  }
  // glTF-Transform reads values of any type, and only stumbles over them here.
  return io.writeBinary(document).catch((error) => {
    throw new MotionQcError(
      'GLTF_INVALID',
      `The model holds a value of the wrong type (${messageOf(error)}).`,
      'Export the file again; it breaks the glTF specification.',
    );
  });
}
