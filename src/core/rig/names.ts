import { remembered } from '../base/lazy.js';
import type { Side } from './roles.js';

/** Lower-case words of a name, split at punctuation, digits and changes of case. */
export function words(name: string): string[] {
  return name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu)?.map((word) => word.toLowerCase()) ?? [];
}

/** A joint's name without the namespaces that exporters put before it. */
export function withoutNamespace(name: string): string {
  return name.slice(Math.max(name.lastIndexOf(':'), name.lastIndexOf('|')) + 1);
}

/** A joint's name without namespace, letter case or punctuation, which vary between exports of one rig. */
export const plainName = remembered((name): string =>
  withoutNamespace(name)
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, ''),
);

export function sideOf(name: string): Side | undefined {
  const parts = words(withoutNamespace(name));
  if (parts.some((word) => word === 'l' || word.startsWith('left'))) return 'left';
  return parts.some((word) => word === 'r' || word.startsWith('right')) ? 'right' : undefined;
}

const CONTROL =
  /^(ik|fk|pole|target|ctrl|ctl|control|helper|mch|org|footsteps|camera|cam|interaction|mass|marker|locator|aim|lookat)$/;
const HOLDER = /(slot|socket|attach|attachment|holster|weapon|prop|item)$/;
const PROP =
  /^(sword|shield|weapon|axe|dagger|knife|spear|staff|wand|bow|crossbow|arrow|quiver|gun|rifle|pistol|hammer|mace|club|torch|prop)s?$/;

/** Named like an IK target or other control, which moves freely and deforms nothing. */
export function isControlName(name: string): boolean {
  return words(withoutNamespace(name)).some((word) => CONTROL.test(word));
}

/** Named like a carried object, or like the joint that holds one. */
export function isPropName(name: string): boolean {
  return words(withoutNamespace(name)).some((word) => PROP.test(word) || HOLDER.test(word));
}

/** Named like a joint that carries a limb's roll. A troll and a controller are not. */
export function isTwistName(name: string): boolean {
  return words(withoutNamespace(name)).some((word) => /twist|捩|(?<!^t|^sc|cont)roll/.test(word));
}
