import type { SampledClip } from '../measure/sampled-clip.js';
import type { Character } from '../rig/character.js';

/**
 * A summary of a clip and its siblings, made once for the file. An edited clip stands in for the one of its name, so it
 * gets a summary of its own.
 */
export function perFile<Value>(summarise: (clips: SampledClip[]) => Value): (clip: SampledClip) => Value {
  const ofFiles = new WeakMap<Character, { value: Value }>();
  return (clip) => {
    const { character, motion } = clip;
    const isStored = character.model.clips.includes(motion.clip);
    const known = isStored ? ofFiles.get(character) : undefined;
    if (known) return known.value;
    const siblings = clip.siblings();
    const value = summarise([clip, ...siblings]);
    if (isStored && siblings.length > 0) ofFiles.set(character, { value });
    return value;
  };
}
