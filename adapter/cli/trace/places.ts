import path from 'node:path';
import { findSource, isDecompiled } from '../../client/find-source';
import { sourceLines } from '../../client/source-files';
import { linePastEnd, malformedPlace, sourceNotFound } from '../../errors/cli';

export interface Place {
  path: string;
  line: number;
}

/** Reads `FILE:LINE`. */
export function findPlace(text: string, sourceFolders: string[]): Place {
  const [, file, lineText] = /^(.+):([1-9]\d*)$/.exec(text) ?? [];
  if (file === undefined) throw malformedPlace(text);
  const found = findSource(file, sourceFolders);
  if (found === undefined) throw sourceNotFound(file, sourceFolders);
  const place = { path: found, line: Number(lineText) };
  const lineCount = sourceLines(place.path).length;
  if (place.line > lineCount && !isDecompiled(found)) throw linePastEnd(file, place.line, lineCount);
  return place;
}

export function describePlace(place: Place): string {
  return `${path.basename(place.path)}:${place.line}`;
}
