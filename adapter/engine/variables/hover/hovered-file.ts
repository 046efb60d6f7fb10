import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Document } from '../../../metadata/portable-pdb';
import { readSourceFile } from '../../../symbols/source-checksum';
import type { Module } from '../../../target/module';
import { type Statement, statementsIn } from '../../../target/sequence-points';
import type { SourceFile } from '../../messages/events';
import type { ModuleParts } from '../../modules/parts';

/** A source file, and the code that one module has of it. */
export interface HoveredFile {
  module: Module;
  statements: Statement[];
  text: string | undefined;
  isCSharp: boolean;
  /** It is not the text that was compiled. */
  isChanged: boolean;
}

function documentIn(
  { sources }: ModuleParts,
  module: Module,
  file: string,
): { document: Document; isChanged: boolean } | undefined {
  if (module.pdb) return sources.match(module, file)[0];
  const document = module.decompiled.documents.find((each) => sources.fileOf(module, each).path === file);
  return document && { document, isChanged: false };
}

/** Nothing for a file of which no code is loaded. `likeliest` is the frame's module. */
export async function hoveredFile(
  parts: ModuleParts,
  source: SourceFile,
  likeliest: Module,
): Promise<HoveredFile | undefined> {
  const { served } = parts.sources;
  const file = served.pathOf(source);
  for (const module of new Set([likeliest, ...parts.target.modules])) {
    const found = documentIn(parts, module, file);
    if (!found) continue;
    const statements = statementsIn(module, found.document);
    const bytes = readSourceFile(file);
    const text = bytes ? legacyHookDecode(bytes) : await (async () => served.read(source))().catch(() => undefined);
    return { module, statements, text, isCSharp: /\.cs$/i.test(file), isChanged: found.isChanged };
  }
  return undefined;
}
