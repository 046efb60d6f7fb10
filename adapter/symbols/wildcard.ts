/** `*` stands for any text, and case does not count. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const parts = pattern.split('*').map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, 'is').test(text);
}

/** Patterns of URLs, and whether each may be fetched. */
export type UrlRules = Readonly<Record<string, { readonly enabled: boolean }>>;

/** The longest pattern that fits decides. A URL that none fits is allowed. */
export function isAllowed(url: string, rules: UrlRules): boolean {
  const fitting = Object.entries(rules).filter(([pattern]) => matchesWildcard(pattern, url));
  return fitting.sort(([one], [other]) => other.length - one.length)[0]?.[1].enabled ?? true;
}
