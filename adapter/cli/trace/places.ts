import fs from 'node:fs';
import path from 'node:path';
import { ambiguousSource, linePastEnd, malformedPlace, sourceNotFound } from '../../errors/cli';
import { entriesOf } from './target';

export interface Place {
  path: string;
  line: number;
}

const holdsNoSources = /^(bin|obj|node_modules|\..*)$/;

// The current folder may be a home folder or the root. The search is by breadth, so the near folders are the ones seen.
const foldersToSearch = 20_000;

/** Reads `FILE:LINE`. The file is a path, or else the end of just one path in the first folder that has any. */
export function findPlace(text: string, sourceFolders: string[]): Place {
  const [, file, lineText] = /^(.+):([1-9]\d*)$/.exec(text) ?? [];
  if (file === undefined) throw malformedPlace(text);
  const place = { path: findSource(file, sourceFolders), line: Number(lineText) };
  const lineCount = sourceLines(place.path).length;
  if (place.line > lineCount) throw linePastEnd(file, place.line, lineCount);
  return place;
}

export function describePlace(place: Place): string {
  return `${path.basename(place.path)}:${place.line}`;
}

/** The lines of a file, or none if it is not on this machine. */
export function sourceLines(file: string): string[] {
  if (!isFile(file)) return [];
  const bytes = fs.readFileSync(file);
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  const lines = new TextDecoder(encoding).decode(bytes).split(/\r\n|[\r\n\u0085\u2028\u2029]/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

function isFile(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

function findSource(file: string, folders: string[]): string {
  if (isFile(file)) return path.resolve(file);
  if (path.isAbsolute(file)) throw sourceNotFound(path.basename(file), [path.dirname(file)]);
  for (const folder of folders) {
    if (isFile(path.join(folder, file))) return path.join(folder, file);
    const [match, ...others] = filesEndingIn(path.sep + path.normalize(file), folder);
    if (match === undefined) continue;
    if (others.length === 0) return match;
    throw ambiguousSource(file, [match, ...others].map((found) => path.relative('', found)).sort());
  }
  throw sourceNotFound(file, folders);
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
