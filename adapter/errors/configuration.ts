import { Failure } from './failure';

export function wrongType(key: string, expected: string, value: unknown): Failure {
  const subject = key ? `"${key}" in the configuration` : 'The configuration';
  const found = JSON.stringify(value);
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
  return new Failure('user', `"${name}" cannot be the name of an environment variable: it is empty or holds "=".`);
}

export function unclosedQuote(source: string, commandLine: string): Failure {
  return new Failure('user', `${source} opens a quote that it does not close: ${commandLine}`);
}
