// Where the page is stands in its address, as #file=hero.glb&clip=Walk&finding=loop-seam. Names outlast a report, and
// places in a list do not.

/** What is open. `copy` tells apart a file's clips of one name, from 2. */
export interface Target {
  /** With no clip, the file's row in the list. */
  file?: string;
  clip?: string;
  copy?: string;
  finding?: string;
  frame?: string;
}

export interface Filter {
  q?: string;
  status?: string;
  rule?: string;
}

/** How the list stands. It is kept while a clip is open. */
export interface ListPlace extends Filter {
  /** How far it is scrolled. */
  at?: string;
  /** The state set that is played, and which of its states or transitions. */
  set?: string;
  part?: string;
}

export interface Place extends Target, ListPlace {}

function parse(hash: string): Place {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export function hashOf(place: Place): string {
  const given = Object.entries(place).filter(([name, value]) => value || (name === 'clip' && value === ''));
  return `#${String(new URLSearchParams(given)).replaceAll('%2F', '/')}`;
}

export function currentPlace(): Place {
  return parse(location.hash);
}

/** Changes the address, and adds nothing to the history. */
export function amendPlace(change: Place): void {
  history.replaceState(null, '', hashOf({ ...currentPlace(), ...change }));
}

/** Calls `route` whenever the place changes, and returns what goes to a target. The list's own place goes along. */
export function followAddress(route: () => void, beforeLeaving?: () => void): (target: Target) => void {
  const go = (target: Place): void => {
    beforeLeaving?.();
    const { file, clip, copy, q, status, rule, at, set, part } = currentPlace();
    // Back leaves a clip at once, however many of its findings were visited.
    const staysInClip = clip !== undefined && isAt(target, { file, clip, copy });
    // A link into the list brings its own filter, so that no other hides what it is to show.
    const isRow = target.clip === undefined && (target.file ?? target.set ?? target.q) !== undefined;
    const hash = hashOf(isRow ? target : { ...target, q, status, rule, at, set, part });
    history[staysInClip ? 'replaceState' : 'pushState'](null, '', hash);
    route();
  };
  history.scrollRestoration = 'manual';
  addEventListener('hashchange', route);
  addEventListener('click', (event) => {
    const href = (event.target as Element).closest('a')?.getAttribute('href');
    if (!href?.startsWith('#') || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(parse(href));
  });
  return go;
}

/** Calls `press` with each key that no control needs. It returns whether the key was one of the page's. */
export function followKeys(press: (event: KeyboardEvent) => boolean): void {
  // A button that was clicked would keep the focus, and take the Space that is meant for the player.
  addEventListener('click', ({ target, detail }) => detail > 0 && (target as Element).closest('button')?.blur());
  addEventListener('keydown', (event) => {
    const target = event.target as HTMLElement;
    const isTaken =
      target.matches('input[type=search], select') ||
      (event.key === ' ' && target.matches('button, summary, input[type=file]'));
    // On many keyboards a bracket is typed with AltGr, which Windows reports as Ctrl and Alt.
    const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
    if (!isTaken && !isChord && press(event)) event.preventDefault();
  });
}

/** Each clip's name, and which of that name it is. */
export function clipTargets(clips: { name: string }[]): Target[] {
  const seen = new Map<string, number>();
  return clips.map(({ name }) => {
    const copy = (seen.get(name) ?? 0) + 1;
    seen.set(name, copy);
    return { clip: name, copy: copy > 1 ? String(copy) : undefined };
  });
}

export function isAt(place: Target, { file, clip, copy }: Target): boolean {
  return place.file === file && place.clip === clip && place.copy === copy;
}

export function frameOf({ frame = '' }: Target): number | undefined {
  return /^\d+$/.test(frame) ? Number(frame) : undefined;
}
