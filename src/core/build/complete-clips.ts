// Tracks that a clip from one file needs once it plays on the whole character, among clips from others.

import { followMorphs } from '../edit/bind-morphs.js';
import { endsOf, heldTrack, restValue } from '../edit/keys.js';
import type { Clip, Track } from '../formats/clip.js';
import type { Model, Part, Rig } from '../motion/model.js';
import { targetOf } from './keys.js';

/** A track for each thing that any of the clips keys. */
export function keyedIn(clips: Clip[]): Map<string, Track> {
  return new Map(clips.flatMap(({ tracks }) => tracks).map((track) => [targetOf(track), track]));
}

/**
 * Holds at rest what other clips key and this one does not, such as fingers that mocap never captured. Babylon.js
 * and others would leave them as the last clip did.
 */
export function holdUnkeyed(rig: Rig, clip: Clip, keyedInAny: Map<string, Track>): Clip {
  const keyed = new Set(clip.tracks.map(targetOf));
  const ends = endsOf(clip);
  const held = [...keyedInAny].flatMap(([target, { node, path }]) =>
    path === 'weights' || keyed.has(target) ? [] : heldTrack(node, path, restValue(rig, node, path), ends),
  );
  return { ...clip, tracks: [...clip.tracks, ...held] };
}

/** Has each of `followers` take the weights that the clip gives to morph targets of the same names, as a beard must the jaw's. */
export function shareMorphTracks({ parts }: Model, clip: Clip, followers: Part[]): Clip {
  const driven = clip.tracks.flatMap((track) => {
    const part = track.path === 'weights' && parts.find(({ node }) => node === track.node);
    return part ? { track, mesh: part } : [];
  });
  const added = new Map<number, Track>();
  for (const follower of followers.filter(({ node }) => !driven.some(({ track }) => track.node === node))) {
    const [track] = followMorphs(follower, driven);
    if (track) added.set(follower.node, { ...track, attached: undefined });
  }
  return { ...clip, tracks: [...clip.tracks, ...added.values()] };
}
