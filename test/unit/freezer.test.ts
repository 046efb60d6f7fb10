import assert from 'node:assert/strict';
import { Freezer } from '../../adapter/engine/control/freezer';
import type { Thread } from '../../adapter/target/thread';

function program() {
  const threads = new Map<number, Thread>();
  const startThread = (id: number) => threads.set(id, { id } as Thread).get(id) as Thread;
  const flags = new Set<number>();
  const freezer = new Freezer({
    threads,
    setFrozen: ({ id }, isFrozen) => (isFrozen ? flags.add(id) : flags.delete(id)),
  });
  const frozenInRun = () => (freezer.apply(), [...flags].sort());
  return { freezer, startThread, frozenInRun, one: startThread(1), two: startThread(2), three: startThread(3) };
}

describe('a frozen thread', () => {
  it('is thawed when the last of those who hold it lets go', () => {
    const { freezer, frozenInRun, one, two } = program();
    const first = new Set([one, two]);
    freezer.hold(first);
    const second = freezer.hold(new Set([two]));
    assert.deepEqual(frozenInRun(), [1, 2]);
    first.clear();
    assert.deepEqual(frozenInRun(), [2]);
    second[Symbol.dispose]();
    assert.deepEqual(frozenInRun(), []);
  });

  it('is not frozen again if it is let go while it runs alone', () => {
    const { freezer, frozenInRun, one, two } = program();
    const held = new Set([one, two]);
    freezer.hold(held);
    assert.deepEqual(frozenInRun(), [1, 2]);
    freezer.runOnly([one], () => {
      assert.deepEqual(frozenInRun(), [2, 3]);
      held.delete(one);
    });
    assert.deepEqual(frozenInRun(), [2]);
  });

  it('waits again after it has run within the turn of another, while a new thread runs', () => {
    const { freezer, frozenInRun, startThread, one, two } = program();
    freezer.runOnly([one], () => {
      assert.deepEqual(freezer.runOnly([two], frozenInRun), [1, 3]);
      startThread(4);
      assert.deepEqual(frozenInRun(), [2, 3]);
    });
    assert.deepEqual(frozenInRun(), []);
  });
});
