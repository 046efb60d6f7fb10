import { CallbackQueue } from '../../cordebug/callbacks';
import type { Roslyn } from '../../expressions/roslyn/roslyn';
import type { RuntimeEndpoint } from '../../platform/runtimes';
import { readSymbolOptions } from '../../symbols/options';
import { SymbolStores } from '../../symbols/stores';
import { liveProcess } from '../../target/live-process';
import { Target } from '../../target/target';
import { EntryStop } from '../breakpoints/entry-stop';
import { FastConditions } from '../breakpoints/fast-conditions/fast-conditions';
import { UserBreak } from '../breakpoints/user-break';
import { BoundBreakpoints } from '../control/bound-breakpoints';
import { CallbackPump } from '../control/callback-pump';
import type { EventHandler } from '../control/event-handler';
import { ExceptionReports } from '../control/exception-reports';
import { Freezer } from '../control/freezer';
import { ProgramExit } from '../control/program-exit';
import { RunControl } from '../control/run-control';
import { lingeringBreakpoints } from '../control/workarounds/lingering';
import { OperandCopies } from '../control/workarounds/operand-copies';
import { Turns } from '../control/workarounds/turns';
import { Exceptions } from '../exceptions/exceptions';
import type { Emit } from '../messages/events';
import type { EngineSettings } from '../messages/settings';
import { clientReporter } from '../modules/reporter';
import { SymbolLoader } from '../modules/symbol-loader';
import { HandlerExits } from '../stepping/handler-exits';
import { Stepping } from '../stepping/stepping';
import { ConsoleLog } from './console-log';
import { Inspection } from './inspection';

/** A live program: the parts that show it, and those that run it. */
export class Debuggee extends Inspection {
  readonly control: RunControl;
  readonly freezer: Freezer;
  readonly boundBreakpoints = new BoundBreakpoints();
  readonly symbolLoader: SymbolLoader;
  readonly operandCopies: OperandCopies;
  readonly exceptionReports: ExceptionReports;
  readonly handlerExits: HandlerExits;
  readonly stepping: Stepping;
  readonly exceptions: Exceptions;
  private readonly handlers: EventHandler[] = [];

  constructor(endpoint: RuntimeEndpoint, settings: EngineSettings, emit: Emit, roslyn: Roslyn) {
    const symbolOptions = readSymbolOptions(settings, process.env);
    const symbolStores = new SymbolStores(symbolOptions, clientReporter(emit, symbolOptions));
    const callbacks = new CallbackQueue(() => this.control.wake());
    const target = new Target(liveProcess(endpoint, callbacks), symbolStores);
    super({ target, symbolStores, settings, emit, roslyn, currentStop: () => this.control.currentStop });

    this.freezer = new Freezer(target);
    const pump = new CallbackPump(target, this.freezer, callbacks, this.handlers, emit);
    this.control = new RunControl(target, pump, this.handlers, emit);
    this.operandCopies = new OperandCopies(this);
    this.exceptionReports = new ExceptionReports(target.live.controller);
    this.handlerExits = new HandlerExits(this);
    this.symbolLoader = new SymbolLoader(this, this.control, symbolOptions, this.handlers);
    this.stepping = new Stepping(this);
    this.exceptions = new Exceptions(this);

    // In the order in which their reasons for a stop count.
    this.handlers.push(this.userCode, this.symbolLoader, this.exceptions, this.boundBreakpoints);
    this.handlers.push(new UserBreak(this.stepping), this.stepping, new ConsoleLog(settings, emit), this.compiled);
    this.handlers.push(
      this.operandCopies,
      lingeringBreakpoints(this, pump),
      new FastConditions(this, pump),
      new Turns(this),
      this.handlerExits,
      new ProgramExit(this),
    );
    if (settings.stopAtEntry) this.handlers.push(new EntryStop(this.boundBreakpoints));
  }

  join(handler: EventHandler): void {
    this.handlers.push(handler);
  }

  tell(hook: (handler: EventHandler) => void): void {
    this.handlers.forEach(hook);
  }
}
