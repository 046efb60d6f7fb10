import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import fs from 'node:fs';
import { undecodedLine } from '../errors/client';
import type { DapClient } from './dap-client';
import { isFile } from './files';

/** The lines of a file, or none if it is not on this machine. */
export function sourceLines(file: string): string[] {
  return splitLines(sourceText(file));
}

/** Empty if there is no such file. A byte that is not valid in its encoding becomes U+FFFD. */
export const sourceText = (file: string): string => (isFile(file) ? legacyHookDecode(fs.readFileSync(file)) : '');

/** The lines to show of a source that the debugger serves, or of a file. None if neither can be had. */
export async function linesOf(client: DapClient, source: Dap.Source | undefined): Promise<string[]> {
  const lines = await plainLinesOf(client, source);
  return lines.map((line) => (line.includes('\uFFFD') ? undecodedLine(line) : line));
}

async function plainLinesOf(client: DapClient, source: Dap.Source | undefined): Promise<string[]> {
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
