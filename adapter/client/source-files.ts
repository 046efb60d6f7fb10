import { isUtf8 } from 'node:buffer';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import fs from 'node:fs';
import path from 'node:path';
import { ambiguousSource, sourceNotFound } from '../errors/cli';
import type { DapClient } from './dap-client';
import { entriesOf } from './target';

const holdsNoSources = /^(bin|obj|node_modules|\..*)$/;

const markedEncodings = new Map([
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
  ['efbb', 'utf-8'],
]);

// The current folder may be a home folder or the root. The search is by breadth, so the near folders are the ones seen.
const foldersToSearch = 20_000;

/** The lines of a file, or none if it is not on this machine. */
export function sourceLines(file: string): string[] {
  return splitLines(sourceText(file));
}

/** Decoded as the compiler does it: by the byte order mark, else as UTF-8, else as Latin-1. Empty if there is no such file. */
export function sourceText(file: string): string {
  if (!isFile(file)) return '';
  const bytes = fs.readFileSync(file);
  const encoding = markedEncodings.get(bytes.toString('hex', 0, 2)) ?? (isUtf8(bytes) ? 'utf-8' : 'latin1');
  return new TextDecoder(encoding).decode(bytes);
}

/** A source that the debugger serves, or a file. No lines if neither can be had. */
export async function linesOf(client: DapClient, source: Dap.Source | undefined): Promise<string[]> {
  const sourceReference = source?.sourceReference;
  if (!sourceReference) return sourceLines(source?.path ?? '');
  return client.request('source', { source, sourceReference }).then(
    ({ content }) => splitLines(content),
    () => [],
  );
}

/** A frame that has yet to be decompiled names its file, but no line. */
export const hasLine = ({ source, line }: Dap.StackFrame): boolean => source !== undefined && line > 0;

/** As the compiler counts them. */
function splitLines(text: string): string[] {
  const lines = text.split(/\r\n|[\r\n\u0085\u2028\u2029]/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

function isFile(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

/** The debugger makes these files up, and finds one by its path in any run. */
export const isDecompiled = (file: string): boolean => file.startsWith('/decompiled/');

/** The file is a path, or else the end of just one path in the first folder that has any. */
export function findSource(file: string, folders: string[]): string | undefined {
  if (isFile(file) || isDecompiled(file)) return path.resolve(file);
  if (path.isAbsolute(file)) throw sourceNotFound(path.basename(file), [path.dirname(file)]);
  for (const folder of folders) {
    if (isFile(path.join(folder, file))) return path.join(folder, file);
    const [match, ...others] = filesEndingIn(path.sep + path.normalize(file), folder);
    if (match === undefined) continue;
    if (others.length === 0) return match;
    throw ambiguousSource(file, [match, ...others].map((found) => path.relative('', found)).sort());
  }
  return undefined;
}

function filesEndingIn(suffix: string, root: string): string[] {
  const folders = [root];
  const matches: string[] = [];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const entryPath = path.join(folder, entry.name);
      if (!entry.isDirectory()) {
        if (entryPath.endsWith(suffix)) matches.push(entryPath);
      } else if (!holdsNoSources.test(entry.name) && folders.length < foldersToSearch) {
        folders.push(entryPath);
      }
    }
  }
  return matches;
}
