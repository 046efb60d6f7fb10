// A few launches in a hundred report the first thread before the core library. No request can bring that order about.
import assert from 'node:assert/strict';
import { RunControl } from '../../adapter/engine/control/run-control';
import { threadName } from '../../adapter/engine/stacks/thread-name';

function startingProgram() {
  const thread = { id: 7, frames: () => [] };
  const target = {
    threads: new Map([[thread.id, thread]]),
    modules: { hasCore: false },
    host: { mainThreadId: thread.id, isEndToBlame: () => false },
  };
  const pump = { take: () => true, drain() {}, resume: () => true, isSynchronized: true, pending: [] };
  const events: string[] = [];
  const control = new RunControl(target as never, pump as never, [], ({ kind }) => void events.push(kind));
  return { thread, target, control, events };
}

describe('a program whose first thread is reported before its core library', () => {
  it('has a name for that thread', () => {
    const { target, thread } = startingProgram();
    assert.equal(threadName(target as never, thread as never), 'Main Thread');
  });

  it('pauses only once it has both', () => {
    const { target, control, events } = startingProgram();
    control.wake();
    control.pause(undefined);
    control.wake();
    assert.deepEqual([control.kind, events], ['starting', []]);
    target.modules.hasCore = true;
    control.wake();
    assert.deepEqual([control.kind, events], ['stopped', ['stopped']]);
  });
});
