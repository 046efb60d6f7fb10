import { CallbackQueue } from '../../cordebug/callbacks';
import { connect, type Debuggee as ProcessToDebug } from '../../cordebug/linux/handshake';
import type { Roslyn } from '../../expressions/roslyn/roslyn';
import { readSymbolOptions } from '../../symbols/options';
import { SymbolStores } from '../../symbols/stores';
import { Target } from '../../target/target';
import { EntryStop } from '../breakpoints/entry-stop';
import { UserBreak } from '../breakpoints/user-break';
import { BoundBreakpoints } from '../control/bound-breakpoints';
import { CallbackPump } from '../control/callback-pump';
import type { EventHandler } from '../control/event-handler';
import { ExceptionReports } from '../control/exception-reports';
import { ProgramExit } from '../control/program-exit';
import { RunControl } from '../control/run-control';
import { lingeringBreakpoints } from '../control/workarounds/lingering';
import { OperandCopies } from '../control/workarounds/operand-copies';
import { Turns } from '../control/workarounds/turns';
import { CompiledCode } from '../evaluation/compiled/compiled-code';
import { Exceptions } from '../exceptions/exceptions';
import type { Emit } from '../messages/events';
import type { EngineSettings } from '../messages/settings';
import { Decompiler } from '../modules/decompiling/decompiler';
import { clientReporter } from '../modules/reporter';
import { SourcePaths } from '../modules/sources/source-paths';
import { SymbolLoader } from '../modules/symbol-loader';
import { UserCode } from '../modules/user-code';
import { HandlerExits } from '../stepping/handler-exits';
import { Stepping } from '../stepping/stepping';
import { ConsoleLog } from './console-log';

/** The parts of the engine that exist once there is a program, wired together. */
export class Debuggee {
  readonly target: Target;
  readonly control: RunControl;
  readonly userCode: UserCode;
  readonly sources: SourcePaths;
  readonly decompiler: Decompiler;
  readonly symbolStores: SymbolStores;
  readonly symbolLoader: SymbolLoader;
  readonly boundBreakpoints: BoundBreakpoints;
  readonly operandCopies: OperandCopies;
  readonly exceptionReports: ExceptionReports;
  readonly handlerExits: HandlerExits;
  readonly stepping: Stepping;
  readonly exceptions: Exceptions;
  readonly compiled: CompiledCode;
  private readonly handlers: EventHandler[] = [];

  constructor(
    toDebug: ProcessToDebug,
    readonly settings: EngineSettings,
    readonly emit: Emit,
    roslyn: Roslyn,
  ) {
    const symbolOptions = readSymbolOptions(settings, process.env);
    this.symbolStores = new SymbolStores(symbolOptions, clientReporter(emit, symbolOptions));
    const callbacks = new CallbackQueue(() => this.control.wake());
    this.target = new Target(toDebug.pid, connect(toDebug, callbacks), this.symbolStores);
    this.boundBreakpoints = new BoundBreakpoints();
    const pump = new CallbackPump(this.target, callbacks, this.handlers, emit);
    this.control = new RunControl(this.target, pump, this.handlers, emit);
    this.operandCopies = new OperandCopies(this);
    this.exceptionReports = new ExceptionReports(this.target.process);
    this.handlerExits = new HandlerExits(this);
    this.userCode = new UserCode(this.target.modules, settings);
    this.sources = new SourcePaths(settings, this.symbolStores.sources);
    this.decompiler = new Decompiler(this, roslyn);
    this.symbolLoader = new SymbolLoader(this, symbolOptions, this.handlers);
    this.stepping = new Stepping(this);
    this.exceptions = new Exceptions(this);
    this.compiled = new CompiledCode(roslyn);

    // In the order in which their reasons for a stop count.
    this.handlers.push(this.userCode, this.symbolLoader, this.exceptions, this.boundBreakpoints);
    this.handlers.push(new UserBreak(this.stepping), this.stepping, new ConsoleLog(settings, emit), this.compiled);
    this.handlers.push(
      this.operandCopies,
      lingeringBreakpoints(this, pump),
      new Turns(this),
      this.handlerExits,
      new ProgramExit(this),
    );
    if (settings.stopAtEntry) this.handlers.push(new EntryStop(this.boundBreakpoints));
  }

  join(handler: EventHandler): void {
    this.handlers.push(handler);
  }
}
