import { unclosedQuote } from '../errors/configuration';

/**
 * Splits a command line as .NET does for `ProcessStartInfo.Arguments`, and so as `dotnet run` does for a profile: double
 * quotes group, backslashes are special only before a quote, and nothing is expanded. `source` names it in a failure.
 */
export function splitCommandLine(commandLine: string, source: string): string[] {
  const args: string[] = [];
  let current: string | undefined;
  let quoted = false;
  const append = (text: string): void => void (current = (current ?? '') + text);

  for (let index = 0; index < commandLine.length; index++) {
    const character = commandLine.charAt(index);
    const backslashes = character === '\\' ? /^\\+(?=")/.exec(commandLine.slice(index))?.[0].length : undefined;
    if (backslashes) {
      const escapesQuote = backslashes % 2 === 1;
      append('\\'.repeat(Math.floor(backslashes / 2)) + (escapesQuote ? '"' : ''));
      index += escapesQuote ? backslashes : backslashes - 1;
    } else if (character === '"' && quoted && commandLine[index + 1] === '"') {
      append('"');
      index++;
    } else if (character === '"') {
      append('');
      quoted = !quoted;
    } else if (quoted || !/[ \t\r\n]/.test(character)) {
      append(character);
    } else if (current !== undefined) {
      args.push(current);
      current = undefined;
    }
  }
  if (quoted) throw unclosedQuote(source, commandLine);
  return current === undefined ? args : [...args, current];
}
