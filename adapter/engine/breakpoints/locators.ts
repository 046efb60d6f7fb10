import path from 'node:path';
import { breakpointNotes } from '../../errors/breakpoints';
import { noCodeAt } from '../../errors/disassembly';
import { attempt } from '../../errors/failure';
import type { IlOffset } from '../../metadata/tokens';
import { platform } from '../../platform';
import { stateMachineStartedBy } from '../../target/generated-names';
import { instructionsOf } from '../../target/instructions';
import type { Module } from '../../target/module';
import { pointCovering, sequencePoints, type Statement, statementsIn } from '../../target/sequence-points';
import { placeIn } from '../modules/code-address';
import type { Decompiler } from '../modules/decompiling/decompiler';
import { isDecompiledPath } from '../modules/decompiling/documents';
import { mayHaveFile, mayHaveMethod } from '../modules/likely-contents';
import type { ModuleParts } from '../modules/parts';
import type { BindingPass } from './binding-pass';
import { type AskedLine, bindInEditedFile } from './edited-lines';
import { FunctionName } from './function-name';
import { statementsAt } from './lines';
import { type Binding, entryOf } from './method-entry';

export interface LocatorParts extends ModuleParts {
  readonly decompiler: Decompiler;
}

/** Finds the sites of a breakpoint as it was asked for. */
export interface Locator {
  readonly stopKind: 'breakpoint' | 'function breakpoint' | 'instruction breakpoint';
  /** Its sites in a module, or the reason why a module that has its file gives none. */
  bindIn(module: Module, parts: LocatorParts, pass: BindingPass): Binding[] | string;
  /** Whether a module that has no symbols yet is likely to have a site. */
  suggests(module: Module): boolean;
  /** Why no module has any. */
  whyPending(parts: LocatorParts): string;
}

/** A relative path names the compiled file whose path ends in it. */
function filesEndingIn(parts: LocatorParts, module: Module, ending: string): string[] {
  const documents = attempt(() => module.debugInfo.documents) ?? [];
  const plain = (file: string): string => platform.paths.foldCase(`/${file.replaceAll('\\', '/')}`);
  const fitting = documents.filter((document) => plain(document.path).endsWith(plain(ending)));
  return [...new Set(fitting.map((document) => parts.sources.fileOf(module, document).path))];
}

/** The statements that a module has of this file, or the reason why they cannot be used. */
export function statementsOfFile(parts: LocatorParts, module: Module, file: string): Statement[] | string | undefined {
  const [meant = file, ...others] = path.isAbsolute(file) ? [] : filesEndingIn(parts, module, file);
  if (others.length > 0) return breakpointNotes.severalFiles(module.name, [meant, ...others]);
  if (isDecompiledPath(meant)) {
    const document = parts.decompiler.documentAt(module, meant);
    return typeof document === 'object' ? statementsIn(module, document) : document;
  }
  const matches = parts.sources.match(module, meant);
  if (matches.length === 0) return undefined;
  const usable = matches.filter(({ isChanged }) => !isChanged || !parts.settings.requireExactSource);
  if (usable.length === 0) return breakpointNotes.changedSource(module.name, path.basename(file));
  return usable.flatMap(({ document }) => statementsIn(module, document));
}

export function lineLocator(file: string, asked: AskedLine): Locator {
  const { line, column } = asked;
  const name = path.basename(file);
  return {
    stopKind: 'breakpoint',
    bindIn(module, parts, pass) {
      const edited = bindInEditedFile(parts, module, file, asked, pass);
      if (edited) return edited;
      const statements = pass.once(module, `built ${file}`, () => statementsOfFile(parts, module, file));
      if (!Array.isArray(statements)) return statements ?? [];
      const found = statementsAt(statements, line, column);
      if (found.length === 0) return breakpointNotes.noCode(name, line);
      return found.map(({ method, point }) => ({ site: { module, method, offset: point.offset }, point }));
    },
    suggests: mayHaveFile(file),
    whyPending(parts) {
      // A Debug build, or the program itself, is likely to be the module that was meant.
      const notes = [...parts.target.modules].flatMap((module) => {
        const { symbols } = module;
        const isSuspect = !module.isOptimized || attempt(() => module.image.entryPoint) !== undefined;
        return !symbols.pdb && isSuspect ? [breakpointNotes.noSymbols(module.name, symbols.reason)] : [];
      });
      return [breakpointNotes.noModule(name), ...new Set(notes)].join(' ');
    },
  };
}

/** The runtime has a place for a breakpoint only where the JIT has noted one, which is certain at a sequence point. */
export function instructionLocator(address: bigint): Locator {
  return {
    stopKind: 'instruction breakpoint',
    bindIn(module) {
      const place = placeIn(module, address);
      if (!place) return [];
      const { definition, offset } = place;
      if (!instructionsOf(module, definition).some(({ next }) => offset < next)) return noCodeAt().message;
      const point = pointCovering(sequencePoints(module, definition), offset);
      const site = { module, method: definition.token, offset: point?.offset ?? (0 as IlOffset) };
      return [{ site, point: point?.hidden ? undefined : point }];
    },
    suggests: () => false,
    whyPending: () => noCodeAt().message,
  };
}

export function functionLocator(text: string): Locator {
  const name = new FunctionName(text);
  return {
    stopKind: 'function breakpoint',
    bindIn: (module, parts) =>
      name.methodsIn(module, parts.target.types).map((method) => {
        // Only the decompiler can tell where the body of an async method or an iterator begins.
        if (!parts.settings.justMyCode && stateMachineStartedBy(module, method))
          parts.decompiler.decompile(module, method);
        return entryOf(module, method.token);
      }),
    suggests: mayHaveMethod(name.member),
    whyPending: () => breakpointNotes.noFunction(text),
  };
}
