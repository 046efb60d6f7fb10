import { fileURLToPath } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  createConnection,
  type TextDocumentIdentifier,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { version } from '../../package.json';
import { sourceText } from '../client/source-files';
import { undecodedSource } from '../errors/symbols';
import { evaluatableExpression } from './hover';
import { inlineValues } from './inline-values';
import { lensesOf } from './lenses';
import { type CustomRequests, evaluatableExpressionRequest, testsRequest } from './protocol';
import { CSharpParser, type Syntax } from './syntax';
import { Tests } from './tests';

/** Serves one client on stdin and stdout. The library ends the process when that client goes away. */
export async function serveLsp(): Promise<void> {
  const parser = await CSharpParser.load();
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);

  /** Empty if there is no such file: it may have been deleted since the client saw it. */
  const fromDisk = (uri: string): TextDocument => {
    const file = uri.startsWith('file:') ? fileURLToPath(uri) : '';
    const text = sourceText(file);
    if (text.includes('\uFFFD')) connection.console.warn(undecodedSource(file));
    return TextDocument.create(uri, 'csharp', 0, text);
  };

  const about =
    <Params extends { textDocument: TextDocumentIdentifier }, Result>(
      answer: (syntax: Syntax, params: Params) => Result,
      nothing: Result,
    ) =>
    (params: Params): Result => {
      const { uri } = params.textDocument;
      const syntax = parser.parse(documents.get(uri) ?? fromDisk(uri));
      return syntax ? answer(syntax, params) : nothing;
    };
  const onCustom = <Method extends keyof CustomRequests>(
    method: Method,
    handler: (params: CustomRequests[Method]['params']) => CustomRequests[Method]['result'],
  ): unknown => connection.onRequest<unknown, void>(method, handler);

  connection.onInitialize(() => ({
    serverInfo: { name: 'sharpstep', version },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
      codeLensProvider: { resolveProvider: false },
      inlineValueProvider: true,
    },
  }));
  connection.onCodeLens(about(lensesOf, []));
  connection.languages.inlineValue.on(about(inlineValues, []));
  onCustom(
    evaluatableExpressionRequest,
    about((syntax, { position }) => evaluatableExpression(syntax, position), null),
  );
  onCustom(
    testsRequest,
    about(
      (syntax) => {
        const tests = new Tests(syntax);
        return { tests: tests.positions(), declarations: tests.declarations() };
      },
      { tests: [], declarations: [] },
    ),
  );

  documents.listen(connection);
  connection.listen();
}
