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
