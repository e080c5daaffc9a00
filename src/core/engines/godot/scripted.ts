import { type Edge, type MachineState, NOTHING, type Pose } from '../pose.js';
import { triples } from './machines.js';
import { machineOf, type Named, playsNothing } from './mixes.js';
import type { Player } from './player.js';
import type { ResourceFile } from './resource-file.js';
import { classOf, type Resources, type Target } from './resources.js';
import { callsIn, textsIn } from './scripts.js';
import { type Mixer, useOf } from './tree.js';
import { keyed, numberIn, textIn } from './values.js';

// AnimationPlayers that scripts drive, with no tree.

export interface Asked {
  /** Clips that a call names, and that the player must therefore have. */
  sure: Set<string>;
  /** Texts that may be the names of clips. */
  maybe: Set<string>;
}

function isPlayer(node: Target[], path: string): boolean {
  const [type, source] = [classOf(node), node.at(-1)];
  const isImported =
    source !== undefined && ('model' in source ? source.inner === 'AnimationPlayer' : 'reason' in source);
  return type ? type === 'AnimationPlayer' : isImported && path.endsWith('AnimationPlayer');
}

/** A script that plays something. One that is shared may ask for a clip that only some of its scenes have. */
export interface Script {
  source: string;
  isShared?: boolean;
}

/** What the scripts of a scene's nodes ask of each player, by its path. */
export function askedIn(
  resources: Resources,
  file: string,
  scene: ResourceFile,
  playing: Map<string, Script>,
): Map<string, Asked> {
  const asked = new Map<string, Asked>();
  for (const [path, section] of scene.nodes) {
    const script = resources.pathOf(section, section.properties.get('script'));
    const { source, isShared } = playing.get(script ?? '') ?? {};
    if (!script || !source) continue;
    resources.files.sources.add(script);
    const isGuarded = isShared || /has_animation|HasAnimation/.test(source);
    for (const { way, isExported, clips, isOpen } of callsIn(source)) {
      const stated = isExported ? textIn(section.properties.get(way)) : way;
      const target = stated ? resources.walk(file, path, stated) : '..';
      if (!isPlayer(resources.nodeAt(file, target), target)) continue;
      const own = asked.get(target) ?? { sure: new Set(), maybe: new Set() };
      asked.set(target, own);
      for (const clip of clips) (isGuarded ? own.maybe : own.sure).add(clip);
      for (const text of isOpen ? textsIn(source) : []) own.maybe.add(text);
    }
  }
  return asked;
}

/**
 * The clips that a player is asked for or starts with. Which follows which is the scripts' affair, so the only
 * transitions are those that the player states: a clip's next, and the pairs that have a blend time.
 */
export function scriptedGraph(named: Named, player: Player, mixer: Mixer, asked?: Asked): Pose {
  const has = new Set(player.names());
  const first = textIn(mixer.setting('autoplay'));
  const nexts = player.node.flatMap((part) =>
    'section' in part ? keyed(part.section.properties, /^next\/(.+)$/s) : [],
  );
  const maybe = [first ?? '', ...(asked?.maybe ?? [])].filter((name) => has.has(name));
  const wanted = new Set([...maybe, ...(asked?.sure ?? [])]);
  for (const name of wanted)
    for (const [from, to] of nexts) if (from === name && has.has(String(to))) wanted.add(String(to));
  wanted.delete('RESET');

  const speed = numberIn(mixer.setting('speed_scale') ?? mixer.setting('playback_speed')) || 1;
  const states = new Map<unknown, MachineState>();
  for (const name of wanted) {
    const pose = useOf(player.find(name), mixer, speed);
    if (!playsNothing(pose)) states.set(name, { name, pose });
  }
  const timed = triples(mixer.setting('blend_times'));
  const edge = (fromName: unknown, toName: unknown, exit: 'any' | 1): Edge[] => {
    const [from, to] = [states.get(fromName), states.get(toName)];
    const own = timed.find(([a, b]) => a === fromName && b === toName)?.[2];
    const crossfade = Math.max(numberIn(own ?? mixer.setting('playback_default_blend_time')) ?? 0, 0);
    return from && to ? [{ from, to, timing: { exit, crossfade } }] : [];
  };
  const edges = [
    ...nexts.flatMap(([from, to]) => edge(from, to, 1)),
    ...timed.flatMap(([from, to]) => (nexts.some(([a, b]) => a === from && b === to) ? [] : edge(from, to, 'any'))),
  ];
  return states.size > 0 ? machineOf(named, [...states.values()], edges) : NOTHING;
}
