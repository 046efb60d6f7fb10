export const logLevels = ['debug', 'info', 'warning'] as const;
export type LogLevel = (typeof logLevels)[number];

/** One place where a PDB was looked for, and what happened there. */
export interface Place {
  /** A path, a URL, or words for what has neither. */
  location: string;
  /** `rejected` is a file that does not fit the module; `failed` is a download that broke or does not fit. */
  outcome: 'loaded' | 'missing' | 'rejected' | 'failed' | 'skipped' | 'pending';
  reason?: string;
}

/** Receives the log and the progress of the search for symbols and sources. */
export interface Reporter {
  log(level: LogLevel, message: string): void;
  progress(progress: { id: string; title?: string; message?: string; percentage?: number; done?: boolean }): void;
}
