import * as vscode from 'vscode';
import { CodeLensRequest, LanguageClient } from 'vscode-languageclient/node';
import {
  evaluatableExpressionRequest,
  testsRequest,
  type CustomRequests,
  type LensTarget,
  type SourceTests,
} from '../adapter/lsp/protocol';
import type { AdapterCommands } from './adapter-commands';
import { activeSession, settings } from './names';

// Source that the debugger downloads or decompiles has the scheme `debug`.
const documentSelector = ['file', 'debug'].map((scheme) => ({ language: 'csharp', scheme }));

/** `sharpstep lsp`. It starts with the first C# document, or the first request. */
export class LanguageServer implements vscode.Disposable {
  private readonly client: LanguageClient;
  private readonly subscriptions: vscode.Disposable[];
  private hovers: vscode.Disposable | undefined;

  constructor(commands: AdapterCommands) {
    const { command, args, env } = commands.bundled('lsp');
    this.client = new LanguageClient(
      'sharpstep',
      'Sharpstep',
      { command, args, options: { env: { ...process.env, ...env } } },
      {
        documentSelector,
        middleware: {
          provideCodeLenses: (document, token, next) =>
            document.uri.scheme === 'file' && settings(document).get('codeLens') ? next(document, token) : [],
          provideInlineValues: (document, range, context, token, next) =>
            activeSession() ? next(document, range, context, token) : [],
        },
      },
    );
    this.subscriptions = [
      vscode.workspace.onDidOpenTextDocument((document) => this.startFor(document)),
      vscode.debug.onDidChangeActiveDebugSession(() => this.offerHovers()),
    ];
    vscode.workspace.textDocuments.forEach((document) => this.startFor(document));
  }

  testsIn(file: vscode.Uri): Promise<SourceTests> {
    return this.request(testsRequest, { textDocument: { uri: file.toString() } });
  }

  async hasEntryPoint(file: vscode.Uri): Promise<boolean> {
    const lenses = await this.client.sendRequest(CodeLensRequest.type, { textDocument: { uri: file.toString() } });
    return (lenses ?? []).some(({ command }) => !(command?.arguments?.[0] as LensTarget | undefined)?.test);
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
    this.hovers?.dispose();
    if (this.client.isRunning()) void this.client.dispose();
  }

  private startFor(document: vscode.TextDocument): void {
    // The client shows a failure to start by itself.
    if (vscode.languages.match(documentSelector, document)) this.client.start().catch(() => undefined);
  }

  private request<Name extends keyof CustomRequests>(
    name: Name,
    params: CustomRequests[Name]['params'],
  ): Promise<CustomRequests[Name]['result']> {
    return this.client.sendRequest(name, params);
  }

  /** A provider replaces the editor's own guess in every debugger's sessions, so it exists only during ours. */
  private offerHovers(): void {
    this.hovers?.dispose();
    this.hovers =
      activeSession() &&
      vscode.languages.registerEvaluatableExpressionProvider(documentSelector, {
        provideEvaluatableExpression: async (document, position) => {
          const params = this.client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
          const found = await this.request(evaluatableExpressionRequest, params);
          if (!found) return undefined;
          const range = this.client.protocol2CodeConverter.asRange(found.range);
          return new vscode.EvaluatableExpression(range, found.expression);
        },
      });
  }
}
