import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { malformedJson } from '../../errors/configuration';
import { lineAt, readTextFile } from './text-file';

/** JSON as the SDK takes it, with comments and trailing commas. `advice` ends the message about a mistake. */
export function parseJson(text: string, file: string, advice = 'Correct it.'): Node | undefined {
  const problems: ParseError[] = [];
  const root = parseTree(text, problems, { allowTrailingComma: true, allowEmptyContent: true });
  const [problem] = problems;
  if (!problem) return root;
  const words = printParseErrorCode(problem.error).replace(/(?<=.)[A-Z]/g, ' $&');
  throw malformedJson({ file, line: lineAt(text, problem.offset) }, words.toLowerCase(), advice);
}

/** The value in a file that the launch key `key` has led to. */
export function readJsonFile(file: string, key: string): unknown {
  const root = parseJson(readTextFile(file, key), file);
  return root && getNodeValue(root);
}
