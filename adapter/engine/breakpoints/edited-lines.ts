// A line breakpoint is in the text that its file had when it was set. The program may run an older text, if an edit has
// not been applied, or a newer one, if one has been since. And a call that had begun may still run an older body.
import path from 'node:path';
import { breakpointNotes } from '../../errors/breakpoints';
import { hotReloadNotes } from '../../errors/hot-reload';
import type { MethodDef } from '../../metadata/definitions';
import type { Document } from '../../metadata/portable-pdb';
import type { Module } from '../../target/module';
import { type Statement, statementsIn } from '../../target/sequence-points';
import { siteIn } from '../control/bound-breakpoints';
import type { ModuleParts } from '../modules/parts';
import { type EditableText, linesBetween, sameText } from '../modules/sources/editable-texts';
import type { BindingPass } from './binding-pass';
import { statementsAt } from './lines';
import type { Binding } from './method-entry';

export interface AskedLine {
  line: number;
  column: number | undefined;
  /** Nothing for the text that was built. */
  text: Buffer | undefined;
}

/** The sites in a module, or the reason why it has none. Nothing unless the module has the file, and that has been edited. */
export function bindInEditedFile(
  { sources }: ModuleParts,
  module: Module,
  file: string,
  asked: AskedLine,
  pass: BindingPass,
): Binding[] | string | undefined {
  if (!sources.editable?.find(file)?.revision) return undefined;
  const [match] = pass.once(module, `match ${file}`, () => sources.match(module, file));
  const text = match && sources.editable.changed(match.document);
  const found = text && bindEditedLine(module, match.document, text, asked, pass);
  return found?.length === 0 ? breakpointNotes.noCode(path.basename(file), asked.line) : found;
}

function bindEditedLine(
  module: Module,
  document: Document,
  file: EditableText,
  asked: AskedLine,
  pass: BindingPass,
): Binding[] | string {
  const text = asked.text ?? file.built;
  const lines = text && file.running && !sameText(text, file.running) ? linesBetween(text, file.running) : undefined;
  const hunk = lines?.hunkOf(asked.line);
  if (hunk && sameText(text, file.saved) && asked.line - hunk.from >= hunk.newCount)
    return hotReloadNotes.notApplied(path.basename(file.path));

  const line = lines?.line(asked.line) ?? asked.line;
  const column = hunk?.isChanged ? undefined : asked.column;
  const statements = (only?: MethodDef): Statement[] =>
    pass.once(module, `edited ${only?.token} ${only?.version} ${document.path}`, () =>
      statementsIn(module, document, only),
    );
  const latest = statementsAt(statements(), line, column);
  const earlier = (module.edits?.runningVersions ?? []).flatMap(({ method, version }) => {
    const definition = module.metadata.method(method, version);
    const isSameLine = (found: number): boolean =>
      latest.some((each) => each.method === method && each.point.line === found);
    return statementsAt(statements(definition), line, column)
      .filter(({ point }) => isSameLine(point.line))
      .map(({ point }) => ({ site: siteIn(module, definition, point.offset), point }));
  });
  return [
    ...latest.map(({ method, point }) => ({ site: { module, method, offset: point.offset }, point })),
    ...earlier,
  ];
}
