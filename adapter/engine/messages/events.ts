import type { LogLevel } from '../../symbols/report';
import type { ChangesReport } from './changes';

export interface StopReason {
  kind:
    | 'entry'
    | 'step'
    | 'pause'
    | 'goto'
    | 'breakpoint'
    | 'function breakpoint'
    | 'instruction breakpoint'
    | 'data breakpoint'
    | 'break'
    | 'exception';
  /** A sentence on why, where the kind does not say it all. */
  description?: string;
  /** For an exception: its type and message. */
  text?: string;
  breakpointIds?: number[];
  /** For a pause: no thread runs the user's code, so all of that is in suspended calls. */
  isOutsideUserCode?: boolean;
}

export interface SourceFile {
  path: string;
  /** For a text that the client gets from the debugger. Its `path` is then only a name. */
  reference?: number;
  origin?: string;
}

export interface SourceRange extends SourceFile {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface BreakpointStatus {
  id: number;
  /** `pending` may still bind when another module loads. */
  state: 'bound' | 'pending' | 'failed';
  message?: string;
  range?: SourceRange;
  /** Where a breakpoint on an instruction has bound. */
  codeAddress?: string;
}

export interface ModuleView {
  id: number;
  name: string;
  path?: string;
  /** The assembly's. */
  version?: string;
  isOptimized: boolean;
  isUserCode: boolean;
  symbolStatus: string;
  symbolFilePath?: string;
}

export type EngineEvent =
  | { kind: 'stopped'; threadId: number; reason: StopReason }
  /** A move that the client was told had failed has been made after all. */
  | { kind: 'continued'; threadId: number }
  /** The code of the system's exception that is about to end the program. Nothing if it ends in another way after all. */
  | { kind: 'crashing'; exceptionCode: number | undefined }
  /** The step has left the user's code, and nothing there is known to run next. */
  | { kind: 'stepLeft'; threw: boolean }
  | { kind: 'thread'; change: 'started' | 'exited'; threadId: number }
  | { kind: 'breakpoint'; status: BreakpointStatus }
  /** What the client has been told of these during this stop may no longer hold. */
  | { kind: 'invalidated'; areas: ('threads' | 'stacks' | 'variables')[] }
  | { kind: 'module'; change: 'new' | 'changed' | 'removed'; module: ModuleView }
  | { kind: 'source'; file: SourceFile }
  | { kind: 'changes'; report: ChangesReport }
  | { kind: 'log'; level: LogLevel; message: string }
  /** `trace` is what the program gave to `Debug.WriteLine`; `notice` is the debugger speaking. */
  | { kind: 'output'; source: 'trace' | 'logpoint' | 'notice'; text: string; range?: SourceRange }
  /** One piece of long work has one `id`, from the event that has its `title` to the one that is `done`. */
  | {
      kind: 'progress';
      id: string;
      title?: string;
      message?: string;
      percentage?: number;
      cancellable?: boolean;
      done?: boolean;
    };

export type Emit = (event: EngineEvent) => void;
