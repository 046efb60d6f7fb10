// `node lock-holders.js PID SOURCE LINE NEXT-LINE` changes the breakpoints and makes a func-eval at each stop of Binding.cs,
// and prints how often the engine found another thread halted inside the runtime's controller lock. No request tells that.
import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { LockHolder } from '../../../adapter/engine/control/workarounds/lock-holder';
import { platform } from '../../../adapter/platform';
import { runWithEngine } from '../../support/attached-engine';

const [pid, , line, nextLine] = process.argv.slice(2).map(Number);
const path = process.argv[3];
const kinds = 'Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal DateTime String';

let holders = 0;
const runAlone = LockHolder.prototype['runAlone'];
LockHolder.prototype['runAlone'] = function (...args) {
  holders++;
  return runAlone.apply(this, args);
};

/** No debugger can tell that a thread which still runs is about to take the lock. */
async function comeToRest(): Promise<void> {
  const { threadIdsOf, isAsleep } = platform.processes;
  const isAtRest = () => threadIdsOf(pid).filter((id) => !isAsleep(pid, id)).length === 0;
  for (let looks = 0; looks < 3; await delay(1)) looks = isAtRest() ? looks + 1 : 0;
}

void runWithEngine(async (engine): Promise<number> => {
  const { api } = engine;
  const breakAt = (...lines: number[]) =>
    api.setLineBreakpoints({ path, breakpoints: lines.map((line) => ({ line })) });
  breakAt(line);
  api.setFunctionBreakpoints({ breakpoints: kinds.split(' ').map((kind) => ({ name: `System.Convert.To${kind}` })) });
  let frame = await engine.stopAfter(() => engine.attach(pid, { justMyCode: false }));

  for (let round = 0; ; round++) {
    await comeToRest();
    assert.equal(frame.line, line);
    const valueOf = async (expression: string, purpose: 'watch' | 'console' = 'watch') =>
      (await api.evaluate({ expression, frameId: frame.id, purpose })).text;
    const actions = [
      () => {
        assert.equal(breakAt(line, nextLine)[1].state, 'bound');
        breakAt(line);
      },
      async () => assert.equal(await valueOf('Count()', 'console'), String(2 * round + 1)),
    ];
    for (const action of round % 2 ? actions : actions.reverse()) await action();
    assert.equal(await valueOf('round'), String(round));
    if ((await valueOf('asked == Methods.Length')) === 'true') return holders;
    frame = await engine.stopAfter(() => api.continue({}));
  }
});
