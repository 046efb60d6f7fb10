import type { Roslyn } from '../../expressions/roslyn/roslyn';
import type { SymbolStores } from '../../symbols/stores';
import type { Target } from '../../target/target';
import type { Value } from '../../values/value';
import type { Stop } from '../control/stop';
import { CompiledCode } from '../evaluation/compiled/compiled-code';
import type { Emit } from '../messages/events';
import type { EngineSettings } from '../messages/settings';
import { Decompiler } from '../modules/decompiling/decompiler';
import { SourcePaths } from '../modules/sources/source-paths';
import { UserCode } from '../modules/user-code';

interface InspectionInputs {
  readonly target: Target;
  readonly symbolStores: SymbolStores;
  readonly settings: EngineSettings;
  readonly emit: Emit;
  readonly roslyn: Roslyn;
  /** The one that the client is looking at. */
  readonly currentStop: () => Stop | undefined;
}

/** The parts that show a program: its stacks, variables, sources and disassembly. They need no run control. */
export class Inspection {
  readonly target: Target;
  readonly symbolStores: SymbolStores;
  readonly settings: EngineSettings;
  readonly emit: Emit;
  readonly userCode: UserCode;
  readonly sources: SourcePaths;
  readonly decompiler: Decompiler;
  readonly compiled: CompiledCode;
  hasDataBreakpoint?: (value: Value) => boolean;

  constructor({ target, symbolStores, settings, emit, roslyn, currentStop }: InspectionInputs) {
    this.target = target;
    this.symbolStores = symbolStores;
    this.settings = settings;
    this.emit = emit;
    this.userCode = new UserCode(target.modules, settings);
    this.sources = new SourcePaths(settings, symbolStores);
    this.compiled = new CompiledCode(roslyn);
    this.decompiler = new Decompiler(this, roslyn, () => {
      const stop = currentStop();
      stop?.forgetScopes();
      if (stop) emit({ kind: 'invalidated', areas: ['stacks', 'variables'] });
    });
  }
}

/** All that a request for values needs. Each getter fails with the reason when there is no program, or no stop. */
export interface Inspected {
  readonly debuggee: Inspection;
  readonly stop: Stop;
}
