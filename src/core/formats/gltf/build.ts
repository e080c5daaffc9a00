import { type Accessor, Document, type GLTF, type TypedArray } from '@gltf-transform/core';
import { VERSION } from '../../base/version.generated.js';
import { SILENT } from './io.js';

/** An empty document with one buffer and a default scene. */
export function createDocument(): Document {
  const document = new Document().setLogger(SILENT);
  document.createBuffer();
  document.getRoot().setDefaultScene(document.createScene()).getAsset().generator = `motionqc ${VERSION}`;
  return document;
}

export function createAccessor(document: Document, type: GLTF.AccessorType, array: TypedArray): Accessor {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  return document.createAccessor('', buffer).setType(type).setArray(array);
}
