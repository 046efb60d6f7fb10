import type { Connection } from '../feature';

/** For what is no warning, as editors colour all the debugger's own lines as one. */
export const quiet = ({ client }: Connection, text: string): string =>
  client.supportsANSIStyling ? `\x1b[90m${text}\x1b[0m` : text;
