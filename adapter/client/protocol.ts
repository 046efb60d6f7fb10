import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { ClientTraits } from '../dap/feature';
import type { HeapAmount, HeapType, HeapTypes, RootPath, Roots, RootsArguments } from '../dap/requests/heap';
import type { FrameFormat, TaskFrame } from '../dap/requests/stacks';
import type { ValueFormat } from '../dap/requests/variables';
import type { OtherClients } from '../dap/sharing/joining';
import type { Assumptions } from '../engine/api/assumptions';
import type { NamedValue, RecordedCall, Recording, RecordingOptions, SuspectLines } from '../engine/messages/recording';
import type { ChangeDiagnostic, ChangesReport } from '../engine/messages/changes';
import type { FileReport } from '../engine/modules/file-report';
import type { BlockedThread } from '../engine/stacks/locks';
import type { DumpType } from '../launch/attach/diagnostics';
import type { ListedProcess } from '../launch/attach/process-list';
import type { Finding, Installation } from '../launch/installation';
import type { BuildMessage, BuildReport } from '../launch/projects/build-messages';
import type { TestCase, TestList, TestPlan } from '../launch/tests/test-case';
import type { TestEvents, TestResult } from '../launch/tests/test-report';
import type { LogLevel, Place } from '../symbols/report';

export type {
  Assumptions,
  BlockedThread,
  BuildMessage,
  BuildReport,
  ChangeDiagnostic,
  ChangesReport,
  ClientTraits,
  Finding,
  FrameFormat,
  HeapAmount,
  HeapType,
  HeapTypes,
  ListedProcess,
  NamedValue,
  Place,
  RootPath,
  RootsArguments,
  RecordedCall,
  Recording,
  RecordingOptions,
  SuspectLines,
  TaskFrame,
  TestCase,
  TestList,
  TestPlan,
  TestResult,
  ValueFormat,
};

/** A request's arguments and its response's body. */
export interface Exchange<Arguments, Response extends { body?: unknown }> {
  arguments: Arguments;
  body: Response['body'];
}

/** For a reader that has room for whole names, and may look for them in the source. */
export const fullNames: FrameFormat = { namespaces: true };

/** The keys of a launch or attach configuration. The adapter validates them. */
export type Configuration = Record<string, unknown>;

/** Suspended async calls that wait at the same awaits, from the innermost out to its last caller. */
export interface TaskChain {
  count: number;
  isUserCode: boolean;
  /** Those of one of the equal chains. `scopes` and `evaluate` accept their ids until the program resumes. */
  stackFrames: TaskFrame[];
  /** What the innermost call of that one waits for, such as `a delay of 5 s`. */
  waitsFor?: string;
}

export interface Tasks {
  suspendedCalls: number;
  /** The user's first, and then the most frequent first. */
  chains: TaskChain[];
  blockedThreads: BlockedThread[];
}

/** The requests that a client may send. A custom one is named `sharpstep/…` and is listed here too. */
export interface Requests {
  attach: Exchange<Configuration, { body?: OtherClients }>;
  breakpointLocations: Exchange<Dap.BreakpointLocationsArguments, Dap.BreakpointLocationsResponse>;
  cancel: Exchange<Dap.CancelArguments, Dap.CancelResponse>;
  completions: Exchange<Dap.CompletionsArguments, Dap.CompletionsResponse>;
  configurationDone: Exchange<Dap.ConfigurationDoneArguments, Dap.ConfigurationDoneResponse>;
  continue: Exchange<Dap.ContinueArguments, Dap.ContinueResponse>;
  dataBreakpointInfo: Exchange<Dap.DataBreakpointInfoArguments, Dap.DataBreakpointInfoResponse>;
  disassemble: Exchange<Dap.DisassembleArguments, Dap.DisassembleResponse>;
  disconnect: Exchange<Dap.DisconnectArguments, { body?: OtherClients }>;
  evaluate: Exchange<Dap.EvaluateArguments & { format?: ValueFormat }, Dap.EvaluateResponse>;
  exceptionInfo: Exchange<Dap.ExceptionInfoArguments, Dap.ExceptionInfoResponse>;
  goto: Exchange<Dap.GotoArguments, Dap.GotoResponse>;
  gotoTargets: Exchange<Dap.GotoTargetsArguments, Dap.GotoTargetsResponse>;
  initialize: Exchange<ClientTraits, Dap.InitializeResponse>;
  launch: Exchange<Configuration, Dap.LaunchResponse>;
  loadedSources: Exchange<Dap.LoadedSourcesArguments, Dap.LoadedSourcesResponse>;
  modules: Exchange<Dap.ModulesArguments, Dap.ModulesResponse>;
  next: Exchange<Dap.NextArguments, Dap.NextResponse>;
  pause: Exchange<Dap.PauseArguments, Dap.PauseResponse>;
  readMemory: Exchange<Dap.ReadMemoryArguments, Dap.ReadMemoryResponse>;
  scopes: Exchange<Dap.ScopesArguments, Dap.ScopesResponse>;
  setBreakpoints: Exchange<Dap.SetBreakpointsArguments, Dap.SetBreakpointsResponse>;
  setDataBreakpoints: Exchange<Dap.SetDataBreakpointsArguments, Dap.SetDataBreakpointsResponse>;
  setExceptionBreakpoints: Exchange<Dap.SetExceptionBreakpointsArguments, Dap.SetExceptionBreakpointsResponse>;
  setExpression: Exchange<Dap.SetExpressionArguments, Dap.SetExpressionResponse>;
  setFunctionBreakpoints: Exchange<Dap.SetFunctionBreakpointsArguments, Dap.SetFunctionBreakpointsResponse>;
  setInstructionBreakpoints: Exchange<Dap.SetInstructionBreakpointsArguments, Dap.SetInstructionBreakpointsResponse>;
  setVariable: Exchange<Dap.SetVariableArguments, Dap.SetVariableResponse>;
  /** Puts the saved edits of a launched project into the program, stopped or running. */
  'sharpstep/applyChanges': Exchange<Record<string, never>, { body: ChangesReport }>;
  /** Says that an edit is likely, so that its compiler starts now. */
  'sharpstep/prepareChanges': Exchange<Record<string, never>, { body?: undefined }>;
  /** Writes to the standard input of a program in the internal console, stopped or not. `end` then closes it. */
  'sharpstep/input': Exchange<{ text?: string; end?: boolean }, { body?: undefined }>;
  /** What works and what does not, of all that a launch relies on. It needs no launch or attach before it. */
  'sharpstep/installation': Exchange<Record<string, never>, { body: Installation }>;
  /** What is assumed of the runtime in this folder, or else of the program's. */
  'sharpstep/assumptions': Exchange<{ folder?: string }, { body: Assumptions }>;
  /** The .NET processes that can be attached to. It needs no launch or attach before it. */
  'sharpstep/processes': Exchange<
    { folders?: string[]; nearbyShared?: boolean },
    { body: { processes: ListedProcess[] } }
  >;
  /** Has the runtime write a dump of the program, by default with its heap. */
  'sharpstep/saveDump': Exchange<{ path: string; type?: DumpType }, { body: { path: string; bytes: number } }>;
  /** Records the calls in the user's code: from the program's start if it comes before that, and else from now on. */
  'sharpstep/record': Exchange<RecordingOptions, { body?: undefined }>;
  /** All that has been recorded so far. It can still be had when the program has ended. */
  'sharpstep/recording': Exchange<Record<string, never>, { body: Recording }>;
  /** What a stopped program is waiting for: its suspended async calls, and its threads that wait for locks. */
  'sharpstep/tasks': Exchange<{ format?: FrameFormat }, { body: Tasks }>;
  /** The types whose names contain `filter`, those that take the most memory first. */
  'sharpstep/heap': Exchange<{ filter?: string }, { body: HeapTypes }>;
  /** What holds the objects of a type, or one object. */
  'sharpstep/roots': Exchange<RootsArguments, { body: Roots }>;
  /** Of one module, by its id or name, or of all. `load` searches anew, and answers when that has ended. */
  'sharpstep/symbols': Exchange<
    { moduleId?: number | string; load?: boolean },
    { body: { modules: (Dap.Module & { places: Place[] })[] } }
  >;
  /** Takes the keys of a launch, and needs none before it. With `build: false`, it lists the last build. */
  'sharpstep/tests': Exchange<Configuration & { build?: boolean }, { body: TestList }>;
  /** Needs no program. */
  'sharpstep/symbolsOfFile': Exchange<{ path: string }, { body: FileReport }>;
  source: Exchange<Dap.SourceArguments, Dap.SourceResponse>;
  stackTrace: Exchange<Dap.StackTraceArguments & { format?: FrameFormat }, Dap.StackTraceResponse>;
  stepIn: Exchange<Dap.StepInArguments, Dap.StepInResponse>;
  stepInTargets: Exchange<Dap.StepInTargetsArguments, Dap.StepInTargetsResponse>;
  stepOut: Exchange<Dap.StepOutArguments, Dap.StepOutResponse>;
  terminate: Exchange<Dap.TerminateArguments, Dap.TerminateResponse>;
  threads: Exchange<Record<string, never>, Dap.ThreadsResponse>;
  variables: Exchange<Dap.VariablesArguments & { format?: ValueFormat }, Dap.VariablesResponse>;
}

/** The requests that the adapter sends to its client. */
export interface ReverseRequests {
  runInTerminal: Exchange<Dap.RunInTerminalRequestArguments, Dap.RunInTerminalResponse>;
  startDebugging: Exchange<Dap.StartDebuggingRequestArguments, { body?: undefined }>;
}

export type ReverseRequestHandlers = {
  [Name in keyof ReverseRequests]?: (
    args: ReverseRequests[Name]['arguments'],
  ) => ReverseRequests[Name]['body'] | Promise<ReverseRequests[Name]['body']>;
};

/** The body of each event. */
export interface Events extends TestEvents {
  breakpoint: Dap.BreakpointEvent['body'];
  continued: Dap.ContinuedEvent['body'];
  exited: Dap.ExitedEvent['body'];
  initialized: undefined;
  invalidated: Dap.InvalidatedEvent['body'];
  loadedSource: Dap.LoadedSourceEvent['body'];
  module: Dap.ModuleEvent['body'];
  output: Dap.OutputEvent['body'];
  process: Dap.ProcessEvent['body'];
  progressEnd: Dap.ProgressEndEvent['body'];
  progressStart: Dap.ProgressStartEvent['body'];
  progressUpdate: Dap.ProgressUpdateEvent['body'];
  'sharpstep/build': BuildReport;
  'sharpstep/listening': { url: string };
  'sharpstep/changes': ChangesReport;
  'sharpstep/log': { level: LogLevel; message: string };
  'sharpstep/stepLeft': { description: string };
  stopped: Dap.StoppedEvent['body'] & { isOutsideUserCode?: boolean };
  terminated: Dap.TerminatedEvent['body'];
  thread: Dap.ThreadEvent['body'];
}

/** Any event, told apart by its name. */
export type DapEvent = { [Name in keyof Events]: { event: Name; body: Events[Name] } }[keyof Events];
