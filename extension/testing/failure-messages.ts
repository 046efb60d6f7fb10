import * as vscode from 'vscode';
import type { TestResult } from '../../adapter/client/protocol';
import { failuresOf, type TestFailure } from '../../adapter/client/test-failures';
import { isFile } from '../../adapter/launch/files';

/** One for each assertion that failed, each at its line. */
export function failureMessages(
  { message = 'The test failed.', stackTrace = '' }: TestResult,
  item: vscode.TestItem,
): vscode.TestMessage[] {
  return failuresOf(message, stackTrace).map((failure) => messageOf(failure, item));
}

function messageOf({ message, frames, values }: TestFailure, item: vscode.TestItem): vscode.TestMessage {
  const stack = frames.map(({ method, file, line = 1 }) =>
    file && isFile(file)
      ? new vscode.TestMessageStackFrame(method, vscode.Uri.file(file), new vscode.Position(Math.max(0, line - 1), 0))
      : new vscode.TestMessageStackFrame(method),
  );
  const failure = values
    ? vscode.TestMessage.diff(message, values.expected, values.actual)
    : new vscode.TestMessage(message);
  const { uri = item.uri, position = (item.range ?? item.parent?.range)?.start } =
    stack.find(({ uri }) => uri && uri.fsPath === item.uri?.fsPath) ?? stack.find(({ uri }) => uri) ?? {};
  failure.location = uri && position && new vscode.Location(uri, position);
  failure.stackTrace = stack;
  return failure;
}
