import type { SymbolKeys } from '../../symbols/options';

/** The launch keys that the engine acts on. */
export interface EngineSettings extends SymbolKeys {
  startMethod: 'launch' | 'attach';
  stopAtEntry: boolean;
  justMyCode: boolean;
  requireExactSource: boolean;
  enableStepFiltering: boolean;
  fastConditions: boolean;
  decompile: boolean;
  suppressJITOptimizations: boolean;
  firstChanceExceptions: boolean;
  /** From a path at build time, of a folder or a file, to the path on this machine. */
  sourceFileMap: Record<string, string>;
  logging?: { exceptions?: boolean; moduleLoad?: boolean; threadExit?: boolean };
  expressionEvaluationOptions?: {
    allowImplicitFuncEval?: boolean;
    /** In seconds. */
    callTimeout?: number;
    allowToString?: boolean;
    showRawValues?: boolean;
  };
}
