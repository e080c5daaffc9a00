export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

/** Builds an element. Strings become text nodes, so a user's text can never become markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, children);
  return element;
}

/** Replaces an element's content. */
export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren();
  const add = (child: Child): void => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) element.append(child);
  };
  add(children);
}

/** A long name is never cut. It wraps, where it can, between its parts. */
export function breakable(name: string): Child {
  return name.split(/(?<=[|_/:.])/).map((part, at) => [at > 0 && h('wbr'), part]);
}

export function badge(tone: string, text = tone): HTMLElement {
  return h('span', { class: `badge ${tone}` }, text);
}

export function isDark(): boolean {
  return getComputedStyle(document.documentElement).getPropertyValue('--dark').trim() === '1';
}
