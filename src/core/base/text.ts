/** At most three significant digits, and no exponent: what is under a millionth is 0. */
export function rounded(value: number): string {
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(Number(value.toPrecision(3)).toFixed(6)));
}

export function degrees(value: number): string {
  return `${Math.abs(value) >= 10 ? Math.round(value) : Number(value.toFixed(1))}°`;
}

/** A length in metres, in the unit that reads best. */
export function length(metres: number): string {
  const size = Math.abs(metres);
  if (size >= 1) return `${rounded(metres)} m`;
  return size >= 0.01
    ? `${Number((metres * 100).toFixed(1))} cm`
    : `${Number(Number((metres * 1000).toPrecision(2)).toFixed(3))} mm`;
}

export function amount({ value, unit }: { value: number; unit?: string }): string {
  if (unit === 'ratio') return `${rounded(value)} times`;
  return unit === 'deg' ? degrees(value) : unit === 'm' ? length(value) : `${rounded(value)}${unit ? ` ${unit}` : ''}`;
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  // The first use of a locale costs some 20 ms.
  return `${number < 1000 ? number : number.toLocaleString('en-US')} ${number === 1 ? noun : plural}`;
}

export function listed(items: readonly string[], most = 5): string {
  return items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
}

export function byteSize(bytes: number): string {
  if (bytes >= 1e9) return `${rounded(bytes / 1e9)} GB`;
  return bytes >= 1e6 ? `${rounded(bytes / 1e6)} MB` : `${rounded(bytes / 1e3)} kB`;
}
