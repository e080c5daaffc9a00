/** Computes a value per subject on first use, and keeps it for as long as the subject lives. */
export function lazy<Subject extends object, Value>(compute: (subject: Subject) => Value): (subject: Subject) => Value {
  const values = new WeakMap<Subject, Value>();
  return (subject) => {
    if (!values.has(subject)) values.set(subject, compute(subject));
    return values.get(subject) as Value;
  };
}
