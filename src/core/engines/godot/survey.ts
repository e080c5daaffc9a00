import { BINARY_RESOURCE, type ResourceFile, TEXT_RESOURCE } from './resource-file.js';
import type { Resources } from './resources.js';
import type { Script } from './scripted.js';
import { textIn, typeOf } from './values.js';

// One pass over a project's scenes and resources, most of which are not parsed.

const ANIMATES = /Animation(Tree|Node|Player)|^(tree_root|anim_player|libraries|libraries\/.*|anims\/.*) ?=/m;
const REFERENCE = /^\[ext_resource .*/gm;

/** Most of a project's scenes animate nothing, and are parsed only if their start or their end is lost. */
const looksWhole = (text: string): boolean =>
  /^\s*\[gd_resource[^\n]*\]/.test(text) || (/^\s*\[gd_scene[^\n]*\]/.test(text) && text.includes('\n[node '));

interface Glance {
  uid?: string;
  animates: boolean;
  references: { path?: string; uid?: string }[];
}

function glanceAtText(text: string): Glance {
  const attribute = (line: string, key: string): string | undefined =>
    new RegExp(` ${key}="([^"\\n]+)"`).exec(line)?.[1];
  return {
    uid: attribute(text.slice(0, text.indexOf('\n')), 'uid'),
    animates: ANIMATES.test(text) || !looksWhole(text),
    references: [...text.matchAll(REFERENCE)].map(([line]) => ({
      path: attribute(line, 'path'),
      uid: attribute(line, 'uid'),
    })),
  };
}

function glanceAtBinary({ header, external, nodes }: ResourceFile): Glance {
  const sections = [header, ...nodes.values()];
  return {
    uid: textIn(header.attributes.get('uid')),
    animates: sections.some((own) => ANIMATES.test([typeOf(own), ...own.properties.keys(), ''].join(' =\n'))),
    references: [...external.values()].map(({ attributes }) => ({
      path: textIn(attributes.get('path')),
      uid: textIn(attributes.get('uid')),
    })),
  };
}

export interface Survey {
  /** The files that hold a player, a tree or a graph, or have one of the scripts that play. */
  relevant: string[];
  /** All that any of them refers to; undefined if a scene cannot be read. */
  referenced?: Set<string>;
}

/** Also makes the files' uids known. It marks which of the scripts in `playing` are shared. */
export function survey(resources: Resources, playing: Map<string, Script>): Survey {
  const { files } = resources;
  const glances = new Map<string, Glance>();
  for (const file of files.matching(TEXT_RESOURCE)) glances.set(file, glanceAtText(files.peek(file)));
  for (const file of files.matching(BINARY_RESOURCE)) {
    const opened = resources.peek(file);
    if (opened) glances.set(file, glanceAtBinary(opened));
  }
  for (const [file, { uid }] of glances) resources.register(file, uid);

  const used = new Set<string>();
  const relevant = [...glances].filter(([file, { animates, references }]) => {
    const named = references.map(({ path, uid }) => resources.resolve(file, path, uid));
    for (const path of new Set(named)) {
      const script = playing.get(path);
      if (script) script.isShared = used.has(path);
      used.add(path);
    }
    return animates || named.some((path) => playing.has(path));
  });
  const unopened = files.matching(/\.scn$/i).filter((file) => !glances.has(file));
  return {
    relevant: [...relevant.map(([file]) => file), ...unopened],
    referenced: unopened.length > 0 ? undefined : used,
  };
}
