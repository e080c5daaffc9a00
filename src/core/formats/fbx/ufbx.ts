import type { Document } from '@gltf-transform/core';
import { MotionQcError, messageOf } from '../../base/errors.js';
import type { Platform } from '../../base/platform.js';
import { animationsOf, removeAnimations } from '../animations.js';
import type { Reading } from '../asset.js';
import { keepInHemisphere } from '../baked-clip.js';
import { SILENT } from '../gltf/io.js';
import { parseRecords } from './parse/index.js';

interface UfbxScene {
  textures: { filename: string; relative: string; absolute: string; size: number }[];
}

/** The two functions used from `lecodes-assets`, whose own types are TypeScript sources that need Bun. */
interface UfbxPackage {
  readFbx(bytes: Uint8Array): Promise<UfbxScene>;
  toDocument(scene: UfbxScene, options: { warn(warning: { message: string }): void }): Promise<{ doc: Document }>;
}

const PACKAGE = 'lecodes-assets';

async function loadUfbx(platform: Platform): Promise<UfbxPackage> {
  try {
    return (await platform.importModule(PACKAGE)) as UfbxPackage;
  } catch (error) {
    throw new MotionQcError(
      'READER_MISSING',
      `The ufbx reader needs the optional package ${PACKAGE}: ${messageOf(error).split('\n')[0]}`,
      `Run "npm install ${PACKAGE}@0.2.1" (it states no licence), or leave out --fbx-reader.`,
    );
  }
}

/** A second opinion on an FBX file, from ufbx compiled to wasm. */
export async function readFbxWithUfbx(bytes: Uint8Array, platform: Platform): Promise<Reading> {
  const ufbx = await loadUfbx(platform);
  // This build accepts some truncated files.
  parseRecords(bytes);
  const scene = await ufbx.readFbx(bytes);
  // The package would open any path that the file names, inside the project or not.
  for (const texture of scene.textures) Object.assign(texture, { filename: '', relative: '', absolute: '' });
  const warnings = [
    { code: 'UFBX_READER', message: 'Read by ufbx, which leaves out blend shapes, texture files and the frame rate.' },
  ];
  const { doc } = await ufbx.toDocument(scene, {
    warn: ({ message }) => warnings.push({ code: 'UFBX_READER', message }),
  });
  const animations = animationsOf(doc);
  removeAnimations(doc);
  for (const channel of animations.flatMap(({ channels }) => channels)) {
    if (!channel.values || channel.path !== 'rotation') continue;
    channel.values = channel.values.slice();
    keepInHemisphere(channel.values);
  }
  return { document: doc.setLogger(SILENT), animations, warnings };
}
