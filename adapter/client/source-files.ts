import { isUtf8 } from 'node:buffer';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import fs from 'node:fs';
import type { DapClient } from './dap-client';
import { isFile } from './files';

const markedEncodings = new Map([
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
  ['efbb', 'utf-8'],
]);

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
