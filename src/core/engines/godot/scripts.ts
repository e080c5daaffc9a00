// What a script asks of AnimationPlayers, as far as its text shows. Scripts are not run.

/** The calls on one node. */
export interface Calls {
  /** The NodePath from the script's node; or with `isExported`, the property of that node which holds one. */
  way: string;
  isExported?: boolean;
  /** The clips that are named in the call itself. */
  clips: Set<string>;
  /** Some call works its clip's name out, so any text in the script may be one. */
  isOpen: boolean;
}

const TEXT = String.raw`[&^@]?(?:"([^"\n]*)"|'([^'\n]*)')`;
/** $Path, $"Path", %Unique, get_node("Path") and GetNode<Type>("Path"). */
const NODE = String.raw`\$([\w/%]+)|(%[A-Za-z_][\w/]*)|(?:\$|(?<![.\w])(?:get_node(?:_or_null)?|GetNode(?:OrNull)?<\w+>)\(\s*)${TEXT}\s*\)?`;
const ASSIGNED = new RegExp(String.raw`\b(\w+)[ \t]*(?::[ \t]*(?:\w+[ \t]*)?)?=[ \t]*(?:${NODE})(?![\w./])`, 'g');
const CALLED = new RegExp(
  String.raw`(?:${NODE}|(?<![.\w])(?:self\.)?(\w+))\.(?:[pP]lay(?:_backwards|Backwards)?|[qQ]ueue)\(\s*(?:${TEXT}\s*(?=[,)]))?`,
  'g',
);

export const PLAYS = /\.([pP]lay(_backwards|Backwards)?|[qQ]ueue)\(/;

const withoutComments = (source: string): string =>
  source.replace(/"[^"\n]*"|'[^'\n]*'|(?:#|\/\/).*/g, (part) => (/^["']/.test(part) ? part : ''));

export function textsIn(source: string): Set<string> {
  return new Set([...withoutComments(source).matchAll(new RegExp(TEXT, 'g'))].map(([, a, b]) => a ?? b));
}

export function callsIn(source: string): Calls[] {
  const code = withoutComments(source);
  const ways = new Map<string, string | undefined>();
  for (const [, name, ...forms] of code.matchAll(ASSIGNED)) {
    const way = forms.find(Boolean);
    // A variable that is given two nodes may be either.
    ways.set(name, ways.has(name) && ways.get(name) !== way ? undefined : way);
  }
  const found = new Map<string, Calls>();
  for (const [, short, unique, double, single, name, ...texts] of code.matchAll(CALLED)) {
    const isExported = name !== undefined && !ways.has(name);
    const way = short ?? unique ?? double ?? single ?? (isExported ? name : ways.get(name));
    if (!way) continue;
    const calls = found.get(`${isExported} ${way}`) ?? { way, isExported, clips: new Set(), isOpen: false };
    found.set(`${isExported} ${way}`, calls);
    const clip = texts.find(Boolean);
    if (clip) calls.clips.add(clip);
    else calls.isOpen = true;
  }
  return [...found.values()];
}
