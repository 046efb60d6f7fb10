/** What ASP.NET Core logs when it is ready, in every language. */
export const listeningPattern = String.raw`\bNow listening on:\s+"?(https?://[^\s"]+)`;

/** The addresses at which this output says that the program listens. One for every address is none that can be visited. */
export const addressesIn = (output: string): string[] =>
  [...output.matchAll(new RegExp(listeningPattern, 'g'))].map(([, address = '']) =>
    address.replace(/\/\/(\[::\]|0\.0\.0\.0|[*+])/, '//localhost'),
  );
