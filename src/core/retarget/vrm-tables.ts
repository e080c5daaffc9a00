import * as z from 'zod';
import type { Asset } from '../formats/asset.js';
import { storedJsonOf } from '../formats/gltf/stored-json.js';

// What VRM and VRMA files say about faces, in one shape for VRM 0.x and 1.0. Nodes have their indices in the glTF file.

export type Override = 'none' | 'block' | 'blend';

export interface Expression {
  /** `weight` is the morph target's when the expression is full. */
  binds: { node: number; index: number; weight: number }[];
  isBinary: boolean;
  /** Whether it also changes colours or textures. */
  bindsMaterials: boolean;
  overrides: Partial<Record<'blink' | 'lookAt' | 'mouth', Override>>;
}

/** A gaze of `input` degrees or more gives `output`: degrees of an eye joint, or the weight of an expression. */
export interface RangeMap {
  input: number;
  output: number;
}

export interface Face {
  /** By VRM 1.0 name. */
  expressions: Map<string, Expression>;
  gaze?: { by: 'bone' | 'expression' } & Record<'inner' | 'outer' | 'down' | 'up', RangeMap>;
  eyes: { left?: number; right?: number };
}

const index = z.int().nonnegative();
const atNode = z.object({ node: index });
/** A table that is absent or malformed is empty. */
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).catch([]);
const byName = <Item extends z.ZodType>(item: Item) => z.record(z.string(), item).catch({});
const optional = <Item extends z.ZodType>(item: Item) => item.optional().catch(undefined);
const presetAndCustom = <Item extends z.ZodType>(item: Item) =>
  z
    .object({ preset: byName(item), custom: byName(item) })
    .transform(({ preset, custom }) => Object.entries({ ...custom, ...preset }))
    .catch([]);

const override = z.enum(['none', 'block', 'blend']).catch('none');
const modernRange = optional(z.object({ inputMaxValue: z.number().optional(), outputScale: z.number().optional() }));
const MODERN = z.object({
  humanoid: optional(z.object({ humanBones: byName(atNode) })),
  expressions: presetAndCustom(
    z.object({
      morphTargetBinds: listOf(z.object({ node: index, index, weight: z.number() })),
      materialColorBinds: listOf(z.unknown()),
      textureTransformBinds: listOf(z.unknown()),
      isBinary: z.boolean().catch(false),
      overrideBlink: override,
      overrideLookAt: override,
      overrideMouth: override,
    }),
  ),
  lookAt: optional(
    z.object({
      type: z.enum(['bone', 'expression']).catch('bone'),
      rangeMapHorizontalInner: modernRange,
      rangeMapHorizontalOuter: modernRange,
      rangeMapVerticalDown: modernRange,
      rangeMapVerticalUp: modernRange,
    }),
  ),
});

const oldRange = optional(z.object({ xRange: z.number().optional(), yRange: z.number().optional() }));
const OLD = z.object({
  humanoid: optional(z.object({ humanBones: listOf(z.object({ bone: z.string(), node: z.int() })) })),
  blendShapeMaster: optional(
    z.object({
      blendShapeGroups: listOf(
        z.object({
          name: z.string().catch(''),
          presetName: z.string().catch('unknown'),
          binds: listOf(z.object({ mesh: index, index, weight: z.number().catch(100) })),
          materialValues: listOf(z.unknown()),
          isBinary: z.boolean().catch(false),
        }),
      ),
    }),
  ),
  firstPerson: optional(
    z.object({
      lookAtTypeName: z.string().catch('Bone'),
      lookAtHorizontalInner: oldRange,
      lookAtHorizontalOuter: oldRange,
      lookAtVerticalDown: oldRange,
      lookAtVerticalUp: oldRange,
    }),
  ),
});

const RENAMED_PRESETS = new Map(
  Object.entries({
    ...{ a: 'aa', i: 'ih', u: 'ou', e: 'ee', o: 'oh', joy: 'happy', sorrow: 'sad', fun: 'relaxed' },
    ...{ lookup: 'lookUp', lookdown: 'lookDown', lookleft: 'lookLeft', lookright: 'lookRight' },
    ...{ blink_l: 'blinkLeft', blink_r: 'blinkRight' },
  }),
);

/** Takes the inner, outer, down and up ranges, and gives what is left out the format's defaults. */
function gazeOf(by: 'bone' | 'expression', ranges: Partial<RangeMap>[]): Face['gaze'] {
  const [inner, outer, down, up] = ranges.map(({ input = 90, output = by === 'bone' ? 10 : 1 }) => ({ input, output }));
  return { by, inner, outer, down, up };
}

function modernFace({ humanoid, expressions, lookAt }: z.infer<typeof MODERN>): Face {
  const ranges = (['HorizontalInner', 'HorizontalOuter', 'VerticalDown', 'VerticalUp'] as const)
    .map((way) => lookAt?.[`rangeMap${way}`])
    .map((range) => ({ input: range?.inputMaxValue, output: range?.outputScale }));
  return {
    expressions: new Map(
      expressions.map(([name, own]) => [
        name,
        {
          binds: own.morphTargetBinds,
          isBinary: own.isBinary,
          bindsMaterials: own.materialColorBinds.length + own.textureTransformBinds.length > 0,
          overrides: { blink: own.overrideBlink, lookAt: own.overrideLookAt, mouth: own.overrideMouth },
        },
      ]),
    ),
    gaze: lookAt && gazeOf(lookAt.type, ranges),
    eyes: { left: humanoid?.humanBones.leftEye?.node, right: humanoid?.humanBones.rightEye?.node },
  };
}

function oldFace({ humanoid, blendShapeMaster, firstPerson }: z.infer<typeof OLD>, nodes: { mesh?: number }[]): Face {
  const ranges = (['HorizontalInner', 'HorizontalOuter', 'VerticalDown', 'VerticalUp'] as const)
    .map((way) => firstPerson?.[`lookAt${way}`])
    .map((range) => ({ input: range?.xRange, output: range?.yRange }));
  const [left, right] = ['leftEye', 'rightEye'].map(
    (eye) => humanoid?.humanBones.find(({ bone }) => bone === eye)?.node,
  );
  return {
    expressions: new Map(
      blendShapeMaster?.blendShapeGroups.map(({ name, presetName, binds, materialValues, isBinary }) => [
        presetName === 'unknown' ? name : (RENAMED_PRESETS.get(presetName) ?? presetName),
        {
          // VRM 0.x names a mesh and not its nodes, and counts weights in percent.
          binds: binds.flatMap((bind) =>
            nodes.flatMap(({ mesh }, node) =>
              mesh === bind.mesh ? { node, index: bind.index, weight: bind.weight / 100 } : [],
            ),
          ),
          isBinary,
          bindsMaterials: materialValues.length > 0,
          overrides: {},
        },
      ]),
    ),
    gaze: firstPerson && gazeOf(firstPerson.lookAtTypeName === 'BlendShape' ? 'expression' : 'bone', ranges),
    eyes: { left, right },
  };
}

/** Undefined for a file that is no VRM. */
export function faceOf(asset: Asset): Face | undefined {
  const json = storedJsonOf(asset);
  const [modern, old] = [MODERN.safeParse(json?.extensions?.VRMC_vrm), OLD.safeParse(json?.extensions?.VRM)];
  if (modern.success) return modernFace(modern.data);
  return old.success ? oldFace(old.data, json?.nodes ?? []) : undefined;
}

const ANIMATION = z.object({ expressions: presetAndCustom(atNode), lookAt: optional(atNode) });

/** The nodes on which a VRMA keys each expression's weight, and the gaze. Undefined for any other file. */
export function faceNodesOf(asset: Asset): z.infer<typeof ANIMATION> | undefined {
  return ANIMATION.safeParse(storedJsonOf(asset)?.extensions?.VRMC_vrm_animation).data;
}
