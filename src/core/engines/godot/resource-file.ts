import { basename, join } from 'pathe';
import type { Unpack } from '../../base/zstd.js';
import type { ProjectFiles } from '../project-files.js';
import { isBinary, parseBinary } from './binary-format.js';
import { unpackNodes } from './packed-scene.js';
import { parseSections } from './text-format.js';
import { numberIn, type Section, textIn } from './values.js';

export const TEXT_RESOURCE = /\.(tscn|escn|tres)$/i;
export const BINARY_RESOURCE = /\.(scn|res|anim)$/i;

/** A scene or resource file, with its sections by their ids and its nodes by their paths from its root, ".". */
export interface ResourceFile {
  header: Section;
  isGodot3: boolean;
  main?: Section;
  internal: Map<string, Section>;
  external: Map<string, Section>;
  nodes: Map<string, Section>;
}

function sectionsOf(files: ProjectFiles, file: string, unpack?: Unpack, isPeek?: boolean): Section[] | string {
  const bytes = TEXT_RESOURCE.test(file) ? undefined : files.bytes(file);
  if (bytes && unpack && isBinary(bytes)) {
    const sections = parseBinary(files, file, bytes, unpack);
    if (typeof sections === 'string' || sections[0].tag !== 'gd_scene') return sections;
    return sections.flatMap((section) => (section.tag === 'resource' ? unpackNodes(files, section) : section));
  }
  if (isPeek) return 'is not binary';
  const text = files.text(file);
  if (text === undefined) return 'is a Git LFS pointer';
  if (text === '') return 'is empty';
  return bytes ? 'is no resource of Godot’s' : parseSections(files, file, text);
}

/** A file's content, or why it is not known. `unpack` is due for a binary file. A peek reads no other kind. */
export function readResourceFile(
  files: ProjectFiles,
  file: string,
  unpack?: Unpack,
  isPeek?: boolean,
): ResourceFile | string {
  const all = sectionsOf(files, file, unpack, isPeek);
  if (typeof all === 'string') return `${basename(file)} ${all}`;
  const [header, ...sections] = all;
  if (!header?.tag.startsWith('gd_'))
    throw files.invalid({ file, line: header?.line ?? 1 }, '[gd_scene] or [gd_resource] was expected');
  const format = numberIn(header.attributes.get('format')) ?? 3;
  if (format < 2) return `${basename(file)} is in the format of Godot 2`;
  const opened: ResourceFile = {
    header,
    isGodot3: format === 2,
    internal: new Map(),
    external: new Map(),
    nodes: new Map(),
  };
  for (const section of sections) {
    const { tag, attributes } = section;
    const [parent, name] = [textIn(attributes.get('parent')), textIn(attributes.get('name'))];
    if (tag === 'sub_resource') opened.internal.set(String(attributes.get('id')), section);
    if (tag === 'ext_resource') opened.external.set(String(attributes.get('id')), section);
    if (tag === 'node') opened.nodes.set(parent === undefined ? '.' : join(parent, name ?? ''), section);
    if (tag === 'resource') opened.main = { ...section, attributes: header.attributes };
  }
  if (header.tag === 'gd_resource') opened.main ??= header;
  else if (opened.nodes.size === 0)
    throw files.invalid(sections.at(-1) ?? header, 'the scene ends after this section, and has no node');
  return opened;
}
