import type { CorController } from '../../cordebug/controller';
import { attempt } from '../../errors/failure';

/**
 * Has the runtime report exceptions outside user code too, for as long as anything needs that. Each costs milliseconds.
 */
export class ExceptionReports {
  private demands = 0;

  constructor(private readonly controller: CorController) {}

  /** The runtime reports all by default. To be called once it can be told otherwise. */
  start(): void {
    if (this.demands === 0) this.controller.reportExceptionsOutsideUserCode(false);
  }

  /** Until the result is disposed of. The program must be synchronized. */
  demandAll(): Disposable {
    if (this.demands++ === 0) this.controller.reportExceptionsOutsideUserCode(true);
    return {
      // This fails only when the program has ended.
      [Symbol.dispose]: () =>
        --this.demands === 0 && attempt(() => this.controller.reportExceptionsOutsideUserCode(false)),
    };
  }
}
