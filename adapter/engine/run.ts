import { CallbackQueue } from '../cordebug/callbacks';
import { connect, type Debuggee as ProcessToDebug } from '../cordebug/linux/handshake';
import type { Roslyn } from '../expressions/roslyn/roslyn';
import { readSymbolOptions } from '../symbols/options';
import { SymbolStores } from '../symbols/stores';
import { Target } from '../target/target';
import { EntryStop } from './breakpoints/entry-stop';
import { lingeringBreakpoints } from './breakpoints/lingering';
import { OperandCopies } from './breakpoints/operand-copies';
import { PlantedBreakpoints } from './breakpoints/planted';
import { Turns } from './breakpoints/turns';
import { UserBreak } from './breakpoints/user-break';
import { CallbackPump } from './callback-pump';
import { Decompiler } from './decompiling/decompiler';
import type { Emit } from './events';
import { ExceptionReports } from './exception-reports';
import { Exceptions } from './exceptions/exceptions';
import { CompiledCode } from './expressions/compiled-code';
import { Journal } from './journal';
import { clientReporter } from './modules/reporter';
import { SymbolLoader } from './modules/symbol-loader';
import type { Participant } from './participant';
import { ProgramExit } from './program-exit';
import { RunControl } from './run-control';
import type { EngineSettings } from './settings';
import { SourcePaths } from './sources/source-paths';
import { HandlerExits } from './stepping/handler-exits';
import { Stepping } from './stepping/stepping';
import { UserCode } from './user-code';

/** The parts of the engine that exist once there is a program, wired together. */
export class Run {
  readonly target: Target;
  readonly control: RunControl;
  readonly userCode: UserCode;
  readonly sources: SourcePaths;
  readonly decompiler: Decompiler;
  readonly symbolStores: SymbolStores;
  readonly symbolLoader: SymbolLoader;
  readonly planted: PlantedBreakpoints;
  readonly operandCopies: OperandCopies;
  readonly exceptionReports: ExceptionReports;
  readonly handlerExits: HandlerExits;
  readonly stepping: Stepping;
  readonly exceptions: Exceptions;
  readonly compiled: CompiledCode;
  private readonly participants: Participant[] = [];

  constructor(
    debuggee: ProcessToDebug,
    readonly settings: EngineSettings,
    readonly emit: Emit,
    roslyn: Roslyn,
  ) {
    const symbolOptions = readSymbolOptions(settings, process.env);
    this.symbolStores = new SymbolStores(symbolOptions, clientReporter(emit, symbolOptions));
    const callbacks = new CallbackQueue(() => this.control.wake());
    this.target = new Target(debuggee.pid, connect(debuggee, callbacks), this.symbolStores);
    this.planted = new PlantedBreakpoints();
    const pump = new CallbackPump(this.target, callbacks, this.participants, emit);
    this.control = new RunControl(this.target, pump, this.participants, emit);
    this.operandCopies = new OperandCopies(this);
    this.exceptionReports = new ExceptionReports(this.target.process);
    this.handlerExits = new HandlerExits(this);
    this.userCode = new UserCode(this.target.modules, settings);
    this.sources = new SourcePaths(settings, this.symbolStores.sources);
    this.decompiler = new Decompiler(this, roslyn);
    this.symbolLoader = new SymbolLoader(this, symbolOptions, this.participants);
    this.stepping = new Stepping(this);
    this.exceptions = new Exceptions(this);
    this.compiled = new CompiledCode(roslyn);

    // In the order in which their reasons for a stop count.
    this.participants.push(this.userCode, this.symbolLoader, this.exceptions, this.planted);
    this.participants.push(new UserBreak(this.stepping), this.stepping, new Journal(settings, emit), this.compiled);
    this.participants.push(
      this.operandCopies,
      lingeringBreakpoints(this, pump),
      new Turns(this),
      this.handlerExits,
      new ProgramExit(this),
    );
    if (settings.stopAtEntry) this.participants.push(new EntryStop(this.planted));
  }

  join(participant: Participant): void {
    this.participants.push(participant);
  }
}
