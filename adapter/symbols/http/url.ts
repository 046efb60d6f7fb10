/** Nothing unless the text is an http or https URL. */
export function webUrl(text: string, base?: URL): URL | undefined {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/** Without the password and the query, where tokens live. */
export const shownUrl = ({ origin, pathname }: URL): string => origin + pathname;
