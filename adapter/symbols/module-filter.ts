import type { SymbolOptions } from './options';
import { matchesWildcard } from './wildcard';

/** Where a module's symbols may be looked for. `beside` includes a PDB that is embedded in the module. */
export type Reach = 'everywhere' | 'beside' | 'nowhere';

export function reachOf(module: string, { filter }: SymbolOptions): Reach {
  const names = [module, module.replace(/\.(dll|exe)$/i, '')];
  const isIn = (patterns: string[] = []): boolean =>
    patterns.some((pattern) => names.some((name) => matchesWildcard(pattern, name)));
  if (filter?.mode !== 'loadOnlyIncluded') return isIn(filter?.excludedModules) ? 'nowhere' : 'everywhere';
  if (isIn(filter.includedModules)) return 'everywhere';
  return filter.includeSymbolsNextToModules ? 'beside' : 'nowhere';
}

/** Whether a module that the filter leaves out gets its symbols once they are needed. */
export const loadsOnDemand = ({ filter }: SymbolOptions): boolean =>
  filter?.mode === 'loadOnlyIncluded' && filter.includeSymbolsOnDemand;
