import type { SymbolOptions } from '../../symbols/options';
import { logLevels, type Reporter } from '../../symbols/report';
import type { Emit } from '../messages/events';

/** Tells the client all, and writes to the debug console what the user has asked to see. */
export function clientReporter(emit: Emit, { logLevel }: SymbolOptions): Reporter {
  const shown = logLevel === 'off' ? [] : logLevels.slice(logLevels.indexOf(logLevel));
  return {
    progress: (progress) => emit({ kind: 'progress', ...progress }),
    log(level, message) {
      emit({ kind: 'log', level, message });
      if (shown.includes(level)) emit({ kind: 'output', source: 'notice', text: `${message}\n` });
    },
  };
}
