// The framework initialises its state lazily, a piece at a time. Where the program has not done so yet,
// every getter would do it again. So a piece runs once at each stop, in an overlay of its own, and others take over
// what it wrote.
import { attempt } from '../../errors/failure';
import { needsRuntime } from '../../errors/interpreter';
import type { Change } from '../overlay';
import type { Machine } from './machine';
import type { Slot } from './slots';

interface SetUp {
  state: 'new' | 'running' | 'over';
  /** Nothing for one that cannot be done on its own. */
  outcome?: { result: Slot | undefined; changes: readonly Change[] };
}

type Work = (machine: Machine) => Slot | undefined;

function runApart(machine: Machine, work: Work): SetUp['outcome'] {
  const apart = machine.afresh();
  const outcome = attempt(() => ({ result: apart.withoutThrowing(() => work(apart)), changes: apart.overlay.changes }));
  if (outcome && !apart.members.isInUse) return outcome;
  apart.heap.releaseAll();
  return undefined;
}

/** `work` must depend on nothing but `name` and the program's own state. */
export function setUp(machine: Machine, name: string, work: Work): Slot | undefined {
  const { overlay, budget } = machine;
  const shared = overlay.blocks.once<SetUp>(`set-up ${name}`, () => ({ state: 'new' }));
  // Of two that need each other, the inner one fails here, and is then done as a part of the outer one.
  if (shared.state === 'running') throw needsRuntime('a circle of static constructors');
  if (shared.state === 'new') {
    shared.state = 'running';
    try {
      shared.outcome = runApart(machine, work);
    } finally {
      shared.state = 'over';
    }
  }
  const { outcome } = shared;
  budget.spend(outcome?.changes.length ?? 0);
  return outcome && overlay.takeOver(outcome.changes) ? outcome.result : work(machine);
}
