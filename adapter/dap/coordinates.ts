import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { BreakpointStatus, SourceRange } from '../engine/events';
import { badArgument } from '../errors/protocol';

type Span = Omit<SourceRange, 'path'>;

/** Converts places between the client's way of counting and the engine's, which is from 1, with plain paths. */
export class Coordinates {
  private readonly lineShift: number;
  private readonly columnShift: number;
  private readonly usesUris: boolean;

  constructor(client: DebugProtocol.InitializeRequestArguments) {
    this.lineShift = client.linesStartAt1 === false ? 1 : 0;
    this.columnShift = client.columnsStartAt1 === false ? 1 : 0;
    this.usesUris = client.pathFormat === 'uri';
  }

  path(source: DebugProtocol.Source | undefined): string {
    if (typeof source?.path !== 'string' || source.path === '') throw badArgument('source.path', 'the path of a file');
    return source.path.startsWith('file://') ? fileURLToPath(source.path) : source.path;
  }

  line(line: unknown): number {
    if (typeof line !== 'number' || !Number.isInteger(line)) throw badArgument('line', 'a whole number');
    return line + this.lineShift;
  }

  column(column: unknown): number | undefined {
    return typeof column === 'number' ? column + this.columnShift : undefined;
  }

  source(file: string): DebugProtocol.Source {
    return { name: path.win32.basename(file), path: this.usesUris ? pathToFileURL(file).href : file };
  }

  range(range: SourceRange): Span & { source: DebugProtocol.Source } {
    return { source: this.source(range.path), ...this.span(range) };
  }

  span(range: SourceRange): Span {
    return {
      line: range.line - this.lineShift,
      column: range.column - this.columnShift,
      endLine: range.endLine - this.lineShift,
      endColumn: range.endColumn - this.columnShift,
    };
  }

  breakpoint({ id, state, message, range }: BreakpointStatus): DebugProtocol.Breakpoint {
    const verified = state === 'bound';
    return { id, verified, message, reason: verified ? undefined : state, ...(range && this.range(range)) };
  }
}
