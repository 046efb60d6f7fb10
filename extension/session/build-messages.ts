import path from 'node:path';

export interface BuildMessage {
  file: string;
  /** From 1. */
  line: number;
  column: number;
  severity: 'error' | 'warning';
  code: string | undefined;
  text: string;
}

// ORIGIN(LINE,COLUMN): error CODE: TEXT [PROJECT::PROPERTIES], of which only the origin and the text must be there.
const format =
  /^\s*(?<origin>\S.*?)(?:\((?<line>\d+)(?:-\d+)?(?:,(?<column>\d+))?[\d,-]*\))? ?: (?:\w+ )?(?<severity>error|warning) ?(?<code>\w+)? ?: (?<text>.*?)(?: \[(?<project>(?:[a-zA-Z]:)?[\\/][^[]*proj)(?:::[^[]*)?\])?\s*$/;

/** Reads a line of MSBuild's output. A message from a tool, and of no file, is put on the project. */
export function parseBuildMessage(output: string, builtProject: string): BuildMessage | undefined {
  const groups = format.exec(output)?.groups;
  if (!groups) return undefined;
  const { origin = '', line = 1, column = 1, severity, code, text = '', project = builtProject } = groups;
  return {
    file: path.extname(origin) ? path.resolve(path.dirname(project), origin) : path.resolve(project),
    line: Math.max(1, Number(line)),
    column: Math.max(1, Number(column)),
    severity: severity === 'error' ? 'error' : 'warning',
    code,
    text,
  };
}
