/** What `sharpstep lsp` adds to the Language Server Protocol. A client may import this file: it takes no code from others. */
import type { Range, TextDocumentIdentifier, TextDocumentPositionParams } from 'vscode-languageserver';

/** The commands of the code lenses. The client carries them out, as only it can start a debug session. */
export const lensCommands = { run: 'sharpstep.run', debug: 'sharpstep.debug' } as const;

/** The one argument of a lens's command. Without `test`, it means the program that the file belongs to. */
export interface LensTarget {
  uri: string;
  test?: { names: string[] };
}

export interface EvaluatableExpression {
  range: Range;
  expression: string;
}

export interface TestPosition {
  kind: 'class' | 'method';
  name: string;
  /** As runners report it, less any arguments: `Shop.CartTests+Empty.Adds`. */
  fullyQualifiedName: string;
  /** For the launch key `test.filter`. */
  filter: string;
  /** The whole declaration, with its attributes. That of an inherited method lies in its base class. */
  range: Range;
  /** The method runs once for each row of data. */
  isParameterized?: boolean;
  /** A class's methods, and then its nested classes. */
  children?: TestPosition[];
}

/** A class or a method, be it a test or not. */
export type Declaration = Pick<TestPosition, 'fullyQualifiedName' | 'range'>;

export interface SourceTests {
  tests: TestPosition[];
  /** Each class before its members. */
  declarations: Declaration[];
}

export const evaluatableExpressionRequest = 'sharpstep/evaluatableExpression';
export const testsRequest = 'sharpstep/tests';

export interface CustomRequests {
  [evaluatableExpressionRequest]: { params: TextDocumentPositionParams; result: EvaluatableExpression | null };
  /** A file that is not open is read from disk. */
  [testsRequest]: { params: { textDocument: TextDocumentIdentifier }; result: SourceTests };
}
