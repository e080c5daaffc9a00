import type { Document, vec4 } from '@gltf-transform/core';
import { primitivesOf, removeAttribute } from './vertices.js';

/** "#rgb" or "#rrggbb", in sRGB, as the linear factors that glTF stores. */
function linearColour(hex: string): number[] {
  const digits = hex.length === 4 ? hex.replace(/\w/g, '$&$&') : hex;
  return [1, 3, 5].map((at) => {
    const value = Number.parseInt(digits.slice(at, at + 2), 16) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  });
}

/** `color` takes the place of each material's colours and its transparency. `tint` multiplies them. */
export function paint(document: Document, { tint, color }: { tint?: string; color?: string }): void {
  if (!tint && !color) return;
  const plain = document.createMaterial().setMetallicFactor(0);
  for (const primitive of primitivesOf(document)) {
    if (!primitive.getMaterial()) primitive.setMaterial(plain);
    if (color) removeAttribute(primitive, 'COLOR_0');
  }
  for (const material of document.getRoot().listMaterials()) {
    if (color)
      material
        .setBaseColorTexture(null)
        .setAlphaMode('OPAQUE')
        .setBaseColorFactor([...linearColour(color), 1] as vec4);
    const factors = tint ? linearColour(tint) : [];
    material.setBaseColorFactor(material.getBaseColorFactor().map((value, at) => value * (factors[at] ?? 1)) as vec4);
  }
}
