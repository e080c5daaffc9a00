// Tracks that a clip from one file needs once it plays on the whole character, among clips from others.

import { highest } from '../base/series.js';
import { morphTrackFor } from '../edit/bind-morphs.js';
import { endsOf, heldTrack, restValue } from '../edit/keys.js';
import type { Clip, Track } from '../formats/clip.js';
import type { Model, Part, Rig } from '../motion/model.js';
import { targetOf } from './keys.js';

/**
 * Holds at rest the joints that `others` key and this clip does not, such as fingers that mocap never captured. Babylon.js
 * and others would leave them as the last clip did.
 */
export function holdUnkeyed(rig: Rig, clip: Clip, others: Clip[]): Clip {
  const keyed = new Set(clip.tracks.map(targetOf));
  const lacking = new Map(others.flatMap(({ tracks }) => tracks).map((track) => [targetOf(track), track]));
  const ends = endsOf(clip);
  const held = [...lacking].flatMap(([target, { node, path }]) =>
    path === 'weights' || keyed.has(target) ? [] : heldTrack(node, path, restValue(rig, node, path), ends),
  );
  return { ...clip, tracks: [...clip.tracks, ...held] };
}

/** Has each of `followers` take the weights that the clip gives to morph targets of the same names, as a beard must the jaw's. */
export function shareMorphTracks({ parts }: Model, clip: Clip, followers: Part[]): Clip {
  const driven = clip.tracks.flatMap((track) => {
    const part = track.path === 'weights' && parts.find(({ node }) => node === track.node);
    return part ? { track, part } : [];
  });
  const added = new Map<number, Track>();
  for (const follower of followers.filter(({ node }) => !driven.some(({ track }) => track.node === node))) {
    // A number is what a target without a name goes by.
    const names = follower.targetNames.filter((name) => !/^\d*$/.test(name));
    const shared = ({ part }: { part: Part }): number => names.filter((name) => part.targetNames.includes(name)).length;
    const leader = highest(driven, shared);
    const [track] = leader && shared(leader) > 0 ? morphTrackFor(follower, leader.track, leader.part) : [];
    if (track) added.set(follower.node, { ...track, attached: undefined });
  }
  return { ...clip, tracks: [...clip.tracks, ...added.values()] };
}
