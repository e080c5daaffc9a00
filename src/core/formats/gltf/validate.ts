import { messageOf } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import type { Asset } from '../asset.js';
import type { Resources } from '../resources.js';
import type { ClipsOnRig } from '../write.js';
import { splitContainer } from './container.js';
import { harmlessIn } from './validate-effect.js';

const SEVERITIES = ['error', 'warning', 'info', 'info'] as const;

/** All of the Khronos validator's messages that share one code. */
export interface ValidatorIssue {
  code: string;
  severity: (typeof SEVERITIES)[number];
  count: number;
  /** Whether the data shows that none of them changes what is played. */
  harmless?: boolean;
  /** The first message, and the JSON pointer that it is about. */
  message: string;
  pointer?: string;
}

/** The validator reads from the start of an array's buffer, and Node keeps small files side by side in one. */
function alone(bytes: Uint8Array): Uint8Array {
  return bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}

/** The specification lets a reader skip a byte-order mark, and runtimes do. The validator stops at it. */
function withoutMark(bytes: Uint8Array): Uint8Array {
  return [0xef, 0xbb, 0xbf].every((byte, at) => bytes[at] === byte) ? bytes.subarray(3) : bytes;
}

export async function validateGltf(bytes: Uint8Array, files?: Resources): Promise<ValidatorIssue[]> {
  const { validateBytes } = await import('gltf-validator');
  const issues = new Map<string, ValidatorIssue>();
  try {
    // No `maxIssues`: it stops validation, so a flood of one harmless message would hide every later error.
    const report = await validateBytes(alone(withoutMark(bytes)), {
      writeTimestamp: false,
      externalResourceFunction: files && (async (uri) => alone(files.readUri(uri))),
    });
    const jsonOf = lazy((own: Uint8Array) => splitContainer(own as Uint8Array<ArrayBuffer>).json);
    const isHarmless = harmlessIn(report.issues.messages, () => jsonOf(bytes));
    for (const { code, severity, message, pointer } of report.issues.messages) {
      // A missing image and a missing buffer share a code, but only one of them stops a model from loading.
      const key = code === 'IO_ERROR' && pointer?.startsWith('/images') ? 'IMAGE_IO_ERROR' : code;
      const issue = issues.get(key) ?? {
        code: key,
        severity: SEVERITIES[severity],
        count: 0,
        message,
        pointer,
        harmless: true,
      };
      // The message that is shown is the first that matters.
      if (issue.harmless && !isHarmless({ code, message, pointer }))
        Object.assign(issue, { message, pointer, harmless: false });
      issue.count++;
      issues.set(key, issue);
    }
  } catch (error) {
    return [{ code: 'VALIDATOR_REJECTED', severity: 'error', count: 1, message: messageOf(error) }];
  }
  return [...issues.values()];
}

/** Validates what ships: a glTF file as stored, and the GLB that any other format converts to. */
export async function validateAsset(
  asset: Asset,
  model: ClipsOnRig,
  alreadyFound?: ValidatorIssue[],
): Promise<ValidatorIssue[]> {
  // An engine's own file never becomes glTF.
  if (asset.format === 'godot' || asset.format === 'unity') return [];
  const stored = alreadyFound ?? (asset.bytes ? await validateGltf(asset.bytes, asset.resources) : []);
  if (asset.bytes && !asset.compressed) return stored;
  const { writeAsset } = await import('../write.js');
  // Warnings about bytes that motionqc wrote are not the user's to mend; errors come from the data.
  const written = (await validateGltf(await writeAsset(asset, model, { fromDocument: true }))).filter(
    ({ severity }) => severity === 'error',
  );
  return [...stored, ...written.filter(({ code }) => !stored.some((issue) => issue.code === code))];
}
