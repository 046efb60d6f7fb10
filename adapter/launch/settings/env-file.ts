/**
 * dotenv decides what a value means, but passes over whatever it cannot read. So the file is cut into assignments here,
 * where a line that is none can be reported.
 */
import { parse } from 'dotenv';
import * as errors from '../../errors/configuration';
import type { Environment } from '../environment';
import { lineAt, readTextFile } from './text-file';

const blanksAndComments = /(?:\s+|#.*)*/y;
const assignment = /(?:export[^\S\n]+)?([^\s=#'"]+)[^\S\n]*=/y;
const quotedValue = /[^\S\n]*(("|'|`)(?:\\\2|(?!\2)[^])*\2)[^\S\n]*(?:#.*)?$/my;
const restOfLine = /.*/y;

export function readEnvFile(file: string, warn: (message: string) => void): Environment {
  const text = readTextFile(file, 'envFile');
  const variables = new Map<string, string>();
  let offset = 0;
  const take = (pattern: RegExp): string[] => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text) ?? [];
    offset += match[0]?.length ?? 0;
    return match;
  };

  for (take(blanksAndComments); offset < text.length; take(blanksAndComments)) {
    const place = { file, line: lineAt(text, offset) };
    const [, name] = take(assignment);
    if (name === undefined) throw errors.notAnAssignment(place);
    const [, quoted] = take(quotedValue);
    const value = quoted ? unquote(quoted) : bareValue(take(restOfLine)[0] ?? '');
    if (value === undefined) throw errors.badlyQuotedValue(place, name);

    if ((variables.get(name) ?? value) !== value) warn(errors.setTwiceWarning(place, name));
    if (!quoted?.startsWith("'") && /\$\{\w+[^}]*\}|^\$[A-Z_]+\b/.test(value))
      warn(errors.notExpandedWarning(place, name));
    variables.set(name, value);
  }
  return Object.fromEntries(variables);
}

function unquote(quoted: string): string {
  const value = parse(`VALUE=${quoted}`).VALUE ?? '';
  return quoted.startsWith('"') ? value.replaceAll('\\"', '"') : value;
}

/** As in a shell, and unlike in dotenv, `#` starts a comment only after a space: URLs and passwords hold it. */
function bareValue(rest: string): string | undefined {
  const value = rest.replace(/\s#.*/, '').trim();
  return /^["'`]/.test(value) ? undefined : value;
}
