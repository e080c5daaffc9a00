import { isMainThread } from 'node:worker_threads';
import { Property } from '@gltf-transform/core';

/**
 * glTF-Transform announces every change of every property, for editors, and on a file of thousands of tracks that is
 * half the time of reading it. Nothing listens in motionqc's worker threads. A host program's own thread is left alone.
 */
export function silenceChangeEvents(): void {
  if (isMainThread) return;
  const { dispatchEvent } = Property.prototype;
  Property.prototype.dispatchEvent = function (event) {
    return event.type === 'change' ? this : dispatchEvent.call(this, event);
  };
}
