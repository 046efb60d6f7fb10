import type { RecordingOptions } from '../../engine/messages/recording';
import type { Verdicts } from '../../engine/recording/report';
import type { TestResult } from '../../launch/tests/test-report';
import type { Connection, Feature } from '../feature';

function verdictsOf(results: TestResult[]): Verdicts {
  const verdicts: Verdicts = {};
  for (const { declaringClass, className, method, outcome } of results) {
    const name = `${declaringClass ?? className}.${method}`;
    if (verdicts[name] !== 'failed') verdicts[name] = outcome === 'failed' ? 'failed' : 'passed';
  }
  return verdicts;
}

/** The tree of calls in the user's code, and the lines that ran. */
export function recording({ engine, clientId, program }: Connection): Feature {
  return {
    requests: {
      'sharpstep/record': ({ include, maxCalls }: RecordingOptions) =>
        engine.call('record', { clientId, include, maxCalls }),
      'sharpstep/recording': () =>
        engine.call('recording', { clientId, verdicts: verdictsOf(program.history.bodiesOf('sharpstep/testResult')) }),
    },
  };
}
