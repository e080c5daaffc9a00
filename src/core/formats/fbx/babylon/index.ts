// The only door to Babylon.js. These modules are not its public API, so the version is pinned and bundled.
export {
  evaluateLayeredChannel,
  evaluateLayeredProperty,
  extractAnimations,
  FBX_TIME_UNIT,
  type FBXAnimationStackData,
  type FBXCurveNodeData,
} from '@babylonjs/loaders/FBX/interpreter/animation.js';
export { extractBlendShapes, type FBXBlendShapeChannelData } from '@babylonjs/loaders/FBX/interpreter/blendShapes.js';
export { type FBXObjectMap, getChildren, resolveConnections } from '@babylonjs/loaders/FBX/interpreter/connections.js';
export { extractGeometry, type FBXGeometryData } from '@babylonjs/loaders/FBX/interpreter/geometry.js';
export { isLegacyDocument, upgradeLegacyDocument } from '@babylonjs/loaders/FBX/interpreter/legacyDocument.js';
export { type FBXMaterialMap, isPbrShaderType } from '@babylonjs/loaders/FBX/interpreter/materialModel.js';
export {
  extractMaterial,
  extractTextureRef,
  type FBXMaterialData,
  type FBXTextureRef,
} from '@babylonjs/loaders/FBX/interpreter/materials.js';
export { extractNodeTransform, type FBXNodeTransformData } from '@babylonjs/loaders/FBX/interpreter/nodeTransform.js';
export {
  extractPropertyTemplates,
  type FBXPropertyTemplateMap,
  getPropertyEntries,
  getPropertyTemplate,
} from '@babylonjs/loaders/FBX/interpreter/propertyTemplates.js';
export { parseAsciiFBX } from '@babylonjs/loaders/FBX/parsers/fbxAsciiParser.js';
export { parseBinaryFBX } from '@babylonjs/loaders/FBX/parsers/fbxBinaryParser.js';
export { cleanFBXName, type FBXDocument, type FBXNode, getNodeArray } from '@babylonjs/loaders/FBX/types/fbxTypes.js';
