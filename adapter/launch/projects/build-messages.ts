import fs from 'node:fs';
import path from 'node:path';

export interface BuildMessage {
  /** The name of the project that it is about, which may be one that the built project refers to. */
  projectName: string;
  file: string;
  /** From 1. */
  line: number;
  column: number;
  severity: 'error' | 'warning';
  code: string | undefined;
  text: string;
}

export interface BuiltAssembly {
  projectName: string;
  path: string;
  /** It stays the same when the project was up to date. The compiler has then not repeated its warnings. */
  modifiedMs: number;
}

/** The body of `sharpstep/build`. */
export interface BuildReport {
  project: string;
  succeeded: boolean;
  messages: BuildMessage[];
  assemblies: BuiltAssembly[];
}

/** A file that runs alone is built as a project of its name, with or without its extension. */
export const nameOf = (project: string): string => path.basename(project).replace(/(\.cs)?(\.\w*proj)?$/i, '');

// ORIGIN(LINE,COLUMN): error CODE: TEXT [PROJECT::PROPERTIES], of which only the origin and the text must be there.
const format =
  /^\s*(?<origin>\S.*?)(?:\((?<line>\d+)(?:-\d+)?(?:,(?<column>\d+))?[\d,-]*\))? ?: (?:\w+ )?(?<severity>error|warning) ?(?<code>\w+)? ?: (?<text>.*?)(?: \[(?<project>(?:[a-zA-Z]:)?[\\/][^[]*proj)(?:::[^[]*)?\])?\s*$/;

/** Reads a line of MSBuild's output. A message from a tool, and of no file, is put on the project. */
export function parseBuildMessage(output: string, builtProject: string): BuildMessage | undefined {
  const groups = format.exec(output)?.groups;
  if (!groups) return undefined;
  const { origin = '', line = 1, column = 1, severity, code, text = '', project = builtProject } = groups;
  return {
    projectName: nameOf(project),
    file: path.extname(origin) ? path.resolve(path.dirname(project), origin) : path.resolve(project),
    line: Math.max(1, Number(line)),
    column: Math.max(1, Number(column)),
    severity: severity === 'error' ? 'error' : 'warning',
    code,
    text,
  };
}

function parseAssembly(output: string): BuiltAssembly | undefined {
  const [, name, file] = /^ {2}(\S.*?) -> (.+\.(?:dll|exe))\s*$/.exec(output) ?? [];
  const stats = file === undefined ? undefined : fs.statSync(file, { throwIfNoEntry: false });
  return name && file && stats ? { projectName: nameOf(name), path: file, modifiedMs: stats.mtimeMs } : undefined;
}

export function buildReport(project: string, succeeded: boolean, lines: readonly string[]): BuildReport {
  // MSBuild prints each message twice.
  const messages = new Map(
    lines.flatMap((line) => parseBuildMessage(line, project) ?? []).map((each) => [JSON.stringify(each), each]),
  );
  const assemblies = lines.flatMap((line) => parseAssembly(line) ?? []);
  return { project, succeeded, messages: [...messages.values()], assemblies };
}
