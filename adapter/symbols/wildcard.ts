/** `*` stands for any text, and case does not count. */
export function matchesWildcard(pattern: string, text: string): boolean {
  // A regular expression could backtrack for very long on a pattern with many stars.
  const [first = '', ...rest] = pattern.toLowerCase().split('*');
  const [last, whole] = [rest.pop(), text.toLowerCase()];
  if (last === undefined || !whole.startsWith(first)) return whole === first;
  let position = first.length;
  for (const part of rest) {
    const found = whole.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return whole.slice(position).endsWith(last);
}

/** Patterns of URLs, and whether each may be fetched. */
export type UrlRules = Readonly<Record<string, { readonly enabled: boolean }>>;

/** The longest pattern that fits decides. A URL that none fits is allowed. */
export function isAllowed(url: string, rules: UrlRules): boolean {
  const fitting = Object.entries(rules).filter(([pattern]) => matchesWildcard(pattern, url));
  return fitting.sort(([one], [other]) => other.length - one.length)[0]?.[1].enabled ?? true;
}

/** Whether the user has allowed this very host, and not only hosts at large. */
export function isHostAllowed(url: URL, rules: UrlRules): boolean {
  const named = Object.entries(rules).filter(([pattern]) => pattern.toLowerCase().startsWith(`${url.origin}/`));
  return named.some(([pattern, { enabled }]) => enabled && matchesWildcard(pattern, url.href));
}
