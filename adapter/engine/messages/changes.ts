export interface ChangeDiagnostic {
  severity: 'error' | 'warning';
  /** The compiler's, such as `CS0103` or `ENC0004`. */
  code?: string;
  message: string;
  file?: string;
  /** From 1. */
  line?: number;
  column?: number;
  endLine?: number;
  endColumn?: number;
}

/** The answer to `sharpstep/applyChanges`, and the body of the event `sharpstep/changes`. */
export interface ChangesReport {
  status: 'applied' | 'unchanged' | 'failed' | 'restartNeeded';
  diagnostics: ChangeDiagnostic[];
  /** Those that differed from the program's. */
  files: string[];
}
