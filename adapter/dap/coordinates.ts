import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { BreakpointStatus, SourceFile, SourceRange } from '../engine/messages/events';
import { badArgument } from '../errors/protocol';

type Span = Omit<SourceRange, keyof SourceFile>;

function pathOf(uri: string): string {
  try {
    return fileURLToPath(uri);
  } catch {
    throw badArgument('source.path', 'a path, or the URI of a file on this machine');
  }
}

/** Converts lines, columns and paths between the client's conventions and the engine's: 1-based, with plain paths. */
export class Coordinates {
  private readonly lineShift: number;
  private readonly columnShift: number;
  private readonly usesUris: boolean;

  constructor(client: DebugProtocol.InitializeRequestArguments) {
    this.lineShift = client.linesStartAt1 === false ? 1 : 0;
    this.columnShift = client.columnsStartAt1 === false ? 1 : 0;
    this.usesUris = client.pathFormat === 'uri';
  }

  /** A source that the debugger serves may be named by its reference alone. */
  file(source: DebugProtocol.Source | undefined): SourceFile {
    // In a remote window, VS Code leaves the source of a hover as it names it itself.
    const file = typeof source?.path === 'string' ? source.path.replace(/^vscode-remote:\/\/[^/]*/, 'file://') : '';
    const reference = source?.sourceReference || undefined;
    if (file === '' && !reference) throw badArgument('source.path', 'the path of a file');
    return { path: file.startsWith('file://') ? pathOf(file) : file, reference };
  }

  line(line: unknown): number {
    if (typeof line !== 'number' || !Number.isInteger(line)) throw badArgument('line', 'a whole number');
    return line + this.lineShift;
  }

  column(column: unknown): number | undefined {
    return typeof column === 'number' ? column + this.columnShift : undefined;
  }

  source({ path: file, reference, origin }: SourceFile): DebugProtocol.Source {
    const name = path.win32.basename(file);
    return { name, path: this.usesUris ? pathToFileURL(file).href : file, sourceReference: reference, origin };
  }

  range(range: SourceRange): Span & { source: DebugProtocol.Source } {
    return { source: this.source(range), ...this.span(range) };
  }

  span(range: SourceRange): Span {
    return {
      line: range.line - this.lineShift,
      column: range.column - this.columnShift,
      endLine: range.endLine - this.lineShift,
      endColumn: range.endColumn - this.columnShift,
    };
  }

  breakpoint({ id, state, message, range, codeAddress }: BreakpointStatus): DebugProtocol.Breakpoint {
    const verified = state === 'bound';
    const place = { instructionReference: codeAddress, ...(range && this.range(range)) };
    return { id, verified, message, reason: verified ? undefined : state, ...place };
  }
}
