import { Failure } from './failure';

/** Whether a key, or one around it, is for variables or headers. No message or log shows their values. */
export const holdsSecrets = (key: string): boolean => /(^|\.)(env|environment|pipeEnv|headers)($|[.[])/.test(key);

const kindOf = (value: unknown): string =>
  Array.isArray(value) ? 'a list' : typeof value === 'object' ? 'an object' : `a ${typeof value}`;

export function wrongType(key: string, expected: string, value: unknown): Failure {
  const subject = key ? `"${key}" in the configuration` : 'The configuration';
  const hidesValue = value !== null && (holdsSecrets(key) || typeof value === 'object');
  const found = hidesValue ? kindOf(value) : JSON.stringify(value);
  const shown = found.length > 60 ? `${found.slice(0, 60)}…` : found;
  return new Failure('user', `${subject} must be ${expected}, but it is ${shown}.`);
}

export function unknownKeyWarning(key: string, nearest: string | undefined): string {
  return `The configuration key "${key}" is unknown, and is ignored.${nearest ? ` Did you mean "${nearest}"?` : ''}`;
}

export function nothingToLaunch(): Failure {
  return new Failure(
    'user',
    'The configuration names nothing to launch. Set "program" to a built dll, or "project" to a project to build.',
  );
}

export function badVariableName(name: string): Failure {
  const shown = name.replace(/=.+/s, '=…');
  return new Failure('user', `"${shown}" cannot be the name of an environment variable: it is empty or holds "=".`);
}

export function unclosedQuote(source: string, commandLine: string): Failure {
  return new Failure('user', `${source} opens a quote that it does not close: ${commandLine}`);
}

export function programAndProject(): Failure {
  return new Failure('user', 'The configuration has both "program" and "project". Keep one: only a project is built.');
}

export function testsWithoutProject(): Failure {
  return new Failure('user', '"test" needs "project": the test project to build and run.');
}

export function fileUnusable(key: string, file: string, cause: NodeJS.ErrnoException): Failure {
  const reasons: Record<string, string> = { ENOENT: 'it does not exist', EISDIR: 'it is a directory' };
  const reason = reasons[cause.code ?? ''] ?? cause.message;
  return new Failure('user', `${file} cannot be opened: ${reason}. Correct "${key}".`, { cause });
}

/** A line of a settings file. */
export interface FileLine {
  file: string;
  line: number;
}

export const atLine = ({ file, line }: FileLine, message: string): string => `${file}:${line}: ${message}`;
const mistake = (place: FileLine, message: string): Failure => new Failure('user', atLine(place, message));

export function unknownEncoding(place: FileLine): Failure {
  return mistake(place, 'This line is neither UTF-8 nor UTF-16 with a byte order mark. Save the file as UTF-8.');
}

// The lines of an env file hold secrets, so no message quotes a value.
export function notAnAssignment(place: FileLine): Failure {
  return mistake(place, 'This line is not of the form NAME=value. Correct it, or start it with "#".');
}

export function badlyQuotedValue(place: FileLine, name: string): Failure {
  return mistake(place, `The value of ${name} opens a quote and does not end with it. Put the whole value in quotes.`);
}

export function setTwiceWarning(place: FileLine, name: string): string {
  return atLine(place, `${name} is set a second time, and this later value is used.`);
}

export function notExpandedWarning(place: FileLine, name: string): string {
  return atLine(place, `The value of ${name} is used as written: variables in it are not expanded.`);
}

export function malformedJson(place: FileLine, problem: string, advice: string): Failure {
  return mistake(place, `This is not valid JSON (${problem}). ${advice}`);
}

export function malformedXml(place: FileLine, problem: string): Failure {
  return mistake(place, `This is not valid XML (${problem}). In a value, write "&" as "&amp;" and "<" as "&lt;".`);
}

export function wrongSetting(place: FileLine, name: string, expected: string): Failure {
  return mistake(place, `${name} must be ${expected}.`);
}

export function profileMissing(name: string, file: string, present: string[]): Failure {
  const choice = present.length > 0 ? `Its profiles are ${present.map((it) => `"${it}"`).join(', ')}.` : 'It has none.';
  return new Failure('user', `${file} has no profile "${name}". ${choice}`);
}

export function noExecutablePath(place: FileLine, profile: string): Failure {
  return mistake(place, `The profile "${profile}" is an "Executable" one, and needs "executablePath".`);
}

export function noUsableProfileWarning(file: string, kinds: readonly string[]): string {
  return `${file} has no profile whose "commandName" is "${kinds.join('" or "')}", so none is used. "launchSettingsProfile" can name another.`;
}

export function noSettingsFileWarning(profile: string, file: string): string {
  return `The profile "${profile}" is ignored, as there is no ${file}.`;
}

export function executableNotRunWarning(profile: string, key: string): string {
  return `The "executablePath" of the profile "${profile}" is not run, as "${key}" says what to run.`;
}
