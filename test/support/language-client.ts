import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node';
import type { CodeLens, InitializeResult, Position } from 'vscode-languageserver';
import type { TestPosition } from '../../adapter/lsp/protocol';
import { sharpstepScript } from './paths';

/** An editor's side of `sharpstep lsp`. */
export class LanguageClient {
  readonly process: ChildProcessByStdio<Writable, Readable, null>;
  readonly connection: MessageConnection;
  readonly exited: Promise<unknown>;
  readonly initialized: Promise<InitializeResult>;
  private opened = 0;

  constructor(script = sharpstepScript) {
    const args = [script, 'lsp', '--stdio', `--clientProcessId=${process.pid}`];
    this.process = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.exited = once(this.process, 'exit');
    this.connection = createMessageConnection(this.process.stdout, this.process.stdin);
    this.connection.onClose(() => this.connection.dispose());
    this.connection.listen();
    this.initialized = this.connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  }

  async open(text: string, uri = `untitled:${++this.opened}`): Promise<string> {
    await this.initialized;
    const textDocument = { uri, languageId: 'csharp', version: 1, text };
    await this.connection.sendNotification('textDocument/didOpen', { textDocument });
    return uri;
  }

  async ask<Result>(method: string, uri: string, params: object = {}): Promise<Result> {
    await this.initialized;
    return this.connection.sendRequest(method, { textDocument: { uri }, ...params });
  }

  lenses(uri: string): Promise<CodeLens[]> {
    return this.ask('textDocument/codeLens', uri);
  }

  async tests(uri: string): Promise<TestPosition[]> {
    return (await this.ask<{ tests: TestPosition[] }>('sharpstep/tests', uri)).tests;
  }

  async end(): Promise<void> {
    await this.connection.sendRequest('shutdown');
    await this.connection.sendNotification('exit');
    await this.exited;
  }
}

/** One server for the tests of a `describe` block. */
export function sharedLanguageClient(): () => LanguageClient {
  let client: LanguageClient;
  before(() => (client = new LanguageClient()).initialized);
  after(() => client.end());
  return () => client;
}

export const uriOf = (file: string): string => pathToFileURL(file).href;

export const flattened = (tests: TestPosition[]): TestPosition[] =>
  tests.flatMap((test) => [test, ...flattened(test.children ?? [])]);

/** Takes a `▸` out of the text, and tells where it was. */
export function pointedAt(marked: string): { text: string; position: Position } {
  const lines = marked.slice(0, marked.indexOf('▸')).split('\n');
  return { text: marked.replace('▸', ''), position: { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 } };
}
