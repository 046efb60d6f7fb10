/** The wire format of VSTest's design mode: JSON texts, each behind its length as .NET's BinaryWriter puts it. */
import type { RunnerTest } from './test-case';
import type { RunnerResult } from './test-report';

/** The oldest version in which a test case has plain fields. Later ones add nothing that is used here. */
export const protocolVersion = 2;

export interface HostStartInfo {
  FileName: string;
  Arguments: string;
  WorkingDirectory: string | null;
  EnvironmentVariables: Record<string, string | null> | null;
}

/** It has more fields, by which its framework knows it again, so it goes back to the runner as it came. */
export interface TestCase {
  Id: string;
  FullyQualifiedName: string;
  DisplayName: string;
  CodeFilePath: string | null;
  LineNumber: number;
}

interface Result {
  TestCase: TestCase;
  DisplayName: string | null;
  Outcome: number;
  /** A TimeSpan, as `[d.]hh:mm:ss[.fffffff]`. */
  Duration: string;
  ErrorMessage: string | null;
  ErrorStackTrace: string | null;
  Messages: { Text: string | null }[] | null;
}

export interface NewResults {
  NewTestResults: Result[] | null;
}

export interface Completion {
  TestRunCompleteArgs: { IsAborted: boolean; IsCanceled: boolean };
  LastRunTests: NewResults | null;
}

export type Message =
  | { MessageType: 'TestSession.Connected' | 'ProtocolVersion' }
  | { MessageType: 'TestSession.Message'; Payload: { MessageLevel: number; Message: string } }
  | { MessageType: 'TestDiscovery.TestFound'; Payload: TestCase[] | null }
  | { MessageType: 'TestDiscovery.Completed'; Payload: { IsAborted: boolean; LastDiscoveredTests: TestCase[] | null } }
  | { MessageType: 'TestExecution.CustomTestHostLaunch'; Payload: HostStartInfo }
  | { MessageType: 'TestExecution.StatsChange'; Payload: NewResults }
  | { MessageType: 'TestExecution.Completed'; Payload: Completion };

export function encodeMessage(type: string, payload: unknown): Buffer {
  const version = type === 'ProtocolVersion' ? undefined : protocolVersion;
  const json = Buffer.from(JSON.stringify({ Version: version, MessageType: type, Payload: payload }));
  const prefix: number[] = [];
  let rest = json.length;
  for (; rest >= 0x80; rest >>>= 7) prefix.push((rest & 0x7f) | 0x80);
  return Buffer.concat([Buffer.from([...prefix, rest]), json]);
}

export async function* readMessages(chunks: AsyncIterable<Buffer>): AsyncGenerator<Message> {
  let pending: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    while (true) {
      const start = pending.findIndex((byte) => byte < 0x80) + 1;
      const end = start + pending.subarray(0, start).reduceRight((length, byte) => length * 0x80 + (byte & 0x7f), 0);
      if (start === 0 || pending.length < end) break;
      yield JSON.parse(pending.toString('utf8', start, end)) as Message;
      pending = pending.subarray(end);
    }
  }
}

const outcomes: Record<number, RunnerResult['outcome']> = { 1: 'passed', 2: 'failed' };

export function testOf({ Id, DisplayName, FullyQualifiedName, CodeFilePath, LineNumber }: TestCase): RunnerTest {
  const location = CodeFilePath ? { path: CodeFilePath, line: LineNumber } : undefined;
  return { id: Id, name: DisplayName, fullyQualifiedName: FullyQualifiedName, location };
}

export function resultsOf(news: NewResults | null): RunnerResult[] {
  return (news?.NewTestResults ?? []).map((result) => ({
    ...testOf(result.TestCase),
    name: result.DisplayName ?? result.TestCase.DisplayName,
    outcome: outcomes[result.Outcome] ?? 'skipped',
    durationMs: millisecondsOf(result.Duration),
    message: result.ErrorMessage || undefined,
    stackTrace: result.ErrorStackTrace || undefined,
    output: result.Messages?.map(({ Text }) => Text ?? '').join('') || undefined,
  }));
}

function millisecondsOf(timeSpan: string): number {
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] = /^(?:(\d+)\.)?(\d+):(\d+):([\d.]+)$/.exec(timeSpan) ?? [];
  return (((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
}
