/** Computes a value per subject on first use, and keeps it for as long as the subject lives. */
export function lazy<Subject extends object, Value>(compute: (subject: Subject) => Value): (subject: Subject) => Value {
  const values = new WeakMap<Subject, Value>();
  return (subject) => {
    const known = values.get(subject);
    if (known !== undefined || values.has(subject)) return known as Value;
    const value = compute(subject);
    values.set(subject, value);
    return value;
  };
}

/** The same for a function of a short text, such as a name. It forgets all when it holds many. */
export function remembered<Value>(compute: (text: string) => Value): (text: string) => Value {
  const values = new Map<string, Value>();
  return (text) => {
    if (values.size > 5000) values.clear();
    if (!values.has(text)) values.set(text, compute(text));
    return values.get(text) as Value;
  };
}
