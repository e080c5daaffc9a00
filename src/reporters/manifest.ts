import { plain } from '../core/base/escape.js';
import { byteSize, count, length, listed, rounded } from '../core/base/text.js';
import type { Manifest, ManifestClip, ManifestFile } from '../core/commands/inspect/manifest.js';
import { errorLines, paint } from './terminal.js';

function clipLine({ name, duration, fps, kind, travel, speed, bounds }: ManifestClip, width: number): string {
  const moving = speed > 0 ? `${rounded(speed)} m/s${travel === 'in-place' ? ' in place' : ''}` : '';
  const box = bounds ? `${bounds.max.map((value, k) => rounded(value - bounds.min[k])).join(' x ')} m` : '';
  return `    ${plain(name).padEnd(width)}  ${duration.toFixed(2).padStart(6)} s  ${rounded(fps).padStart(4)} fps  ${kind.padEnd(8)}  ${moving.padEnd(18)}  ${paint.dim(box)}`;
}

function fileLines({ path, error, bytes, skeletons, clips, meshes, materials, textures }: ManifestFile): string[] {
  const heading = paint.underline(plain(path));
  if (error || !bytes) return [heading, ...(error ? errorLines(error) : [])];
  const { total, ...parts } = bytes;
  const morphs = meshes.flatMap(({ morphTargets }) => morphTargets);
  const width = Math.min(
    clips.reduce((most, { name }) => Math.max(most, name.length), 0),
    48,
  );
  const named = (noun: string, names: string[], plural?: string, extra = ''): string[] =>
    names.length > 0 ? [`  ${count(names.length, noun, plural)}${extra}: ${plain(listed(names, 6))}`] : [];
  return [
    `${heading}  ${byteSize(total)} (decoded: ${
      Object.entries(parts)
        .filter(([, size]) => size > 0)
        .map(([part, size]) => `${part} ${byteSize(size)}`)
        .join(', ') || 'nothing'
    })`,
    ...skeletons
      .slice(0, 5)
      .map(({ signature, family, joints, restPose, height }) =>
        [
          `  skeleton ${signature}: ${count(joints.length, 'joint')}`,
          `rig ${plain(family)}`,
          restPose && (restPose === 'other' ? 'rests in neither T nor A' : `${restPose}-pose`),
          height && `${length(height)} tall`,
        ]
          .filter(Boolean)
          .join(', '),
      ),
    ...named(
      'mesh',
      meshes.map(({ name, prop }) => (prop ? `${name} (prop)` : name)),
      'meshes',
      `, ${count(
        meshes.reduce((sum, { triangles }) => sum + triangles, 0),
        'triangle',
      )}`,
    ),
    ...named('material', materials),
    ...named(
      'texture',
      textures.map(({ name, size }) => `${name} ${size.join('x')}`.trim()),
    ),
    ...named('morph target', morphs),
    ...(clips.length > 0 ? [`  ${count(clips.length, 'clip')}:`, ...clips.map((clip) => clipLine(clip, width))] : []),
  ];
}

export function manifestText({ files, families, duplicates, sets = [] }: Manifest): string {
  const lines = files.flatMap((file) => [...fileLines(file), '']);
  const related = families.filter((family) => family.files.length > 1 || family.bindsByNameWith.length > 0);
  if (related.length > 0) lines.push(paint.bold('Skeleton families'));
  for (const { signature, files: members, bindsByNameWith } of related) {
    lines.push(
      `  ${signature}${bindsByNameWith.length > 0 ? `, which would bind by name with ${listed(bindsByNameWith)}` : ''}`,
      ...members.map((path) => `    ${plain(path)}`),
    );
  }
  if (duplicates.length > 0) lines.push(paint.bold('Clips with the same motion'));
  for (const group of duplicates)
    lines.push(...group.map(({ path, name }, at) => `  ${at === 0 ? '-' : ' '} ${plain(name)} in ${plain(path)}`));
  for (const { name, states, transitions } of sets)
    lines.push(
      paint.bold(
        `State set ${plain(name)}: ${count(states.length, 'state')}, ${count(transitions.length, 'transition')}`,
      ),
      ...states.map(
        ({ name, members }) =>
          `  ${plain(name)}: ${plain(members.map(({ clip, file }) => `${clip}${file ? '' : ' (not found)'}`).join(', '))}`,
      ),
    );
  return lines.join('\n').trimEnd();
}
