// The only door to Babylon.js. These modules are not its public API, so the version is pinned and bundled.
export { extractLegacyTakes } from '@babylonjs/loaders/FBX/interpreter/animation.js';
export {
  buildKeyframes,
  combineLayerValue,
  evaluateCurve,
  FBX_TIME_UNIT,
  type FBXCurveData,
  type FBXLayerBlend,
  parseExtrapolation,
} from '@babylonjs/loaders/FBX/interpreter/animationCurve.js';
export { extractBlendShapes, type FBXBlendShapeChannelData } from '@babylonjs/loaders/FBX/interpreter/blendShapes.js';
export { type FBXObjectMap, getChildren, resolveConnections } from '@babylonjs/loaders/FBX/interpreter/connections.js';
export { extractGeometry } from '@babylonjs/loaders/FBX/interpreter/geometry.js';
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
export {
  cleanFBXName,
  type FBXDocument,
  type FBXNode,
  type FBXProperty,
  getNodeArray,
} from '@babylonjs/loaders/FBX/types/fbxTypes.js';
