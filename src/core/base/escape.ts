/** Control characters, direction overrides and unpaired surrogates, none of which a name needs. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Users' text on one line, unable to move a cursor or break an XML parser. */
export function printable(text: string): string {
  return text.replace(/\r\n|[\r\n\t]/g, ' ').replace(UNPRINTABLE, '\ufffd');
}

/** For text and quoted attributes in XML, SVG and HTML. */
export function escapeXml(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** For running text, table cells and HTML blocks alike. The zero-width space stops mentions and automatic links. */
export function escapeMarkdown(text: string): string {
  return printable(text)
    .replace(/@|:(?=\/\/)|(?<=www)\.|#(?=\d)/gi, '$&\u200b')
    .replace(/[&<>"\\`*_[\]|~$!]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** At most `length` UTF-16 units, the ellipsis included, and never cut inside a surrogate pair. */
export function truncated(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : text;
}

/** A name that is a safe file name on every system, and as near the original as that allows. */
export function fileName(name: string): string {
  const safe = [
    ...name
      .normalize('NFC')
      // Marks are the vowels of Thai and Hindi. They go only if the sign that they sit on does.
      .replace(/(?:[^\p{L}\p{M}\p{N}_.-]\p{M}*)+/gu, '_')
      .replace(/^[._-]+|[._]+$/g, ''),
  ]
    .slice(0, 56)
    .join('');
  return /^(con|prn|aux|nul|com\d|lpt\d|)(\.|$)/i.test(safe) ? `_${safe}` : safe;
}

/** File names for a list of names, made distinct even on disks that ignore letter case. */
export function distinctFileNames(names: string[]): string[] {
  const taken = new Set<string>();
  return names.map(fileName).map((base) => {
    let name = base;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${base}-${copy}`;
    taken.add(name.toLowerCase());
    return name;
  });
}

/** Users' text for a terminal or a CI log, where "::" at the start of a line, or "##[" anywhere, is a command. */
export function plain(text: string): string {
  return printable(text)
    .replace(/^(\s*):(?=:)/, '$1:\u200b')
    .replaceAll('##[', '##\u200b[')
    .replaceAll('##vso[', '##\u200bvso[');
}
