import { hotReloadNotes, obstacles } from '../../errors/hot-reload';
import { decodeInstructions } from '../../metadata/instructions';
import type { Metadata } from '../../metadata/metadata';
import type { Token } from '../../metadata/tokens';
import type { Delta } from '../../target/edits/delta';
import type { NewText } from '../../target/edits/module-edits';
import { kickoffOf } from '../../target/enclosing-methods';
import type { Module } from '../../target/module';
import { sequencePoints, type Span } from '../../target/sequence-points';
import type { ActiveCall } from './active-calls';
import { addContinuations, type Code, type Continuations, counterpartOf, firstInItsPlace } from './continuations';
import type { Problem } from './protocol';
import { skippedVariables } from './skipped-variables';

const usesStackalloc = ({ body }: Code): boolean => decodeInstructions(body.il).some(({ name }) => name === 'localloc');

/** How each active call will go on in the code of an edit. It is made before the program is touched. */
export class RemapPlan {
  readonly problems: Problem[] = [];
  readonly ways = new Map<Module, Map<Token, Continuations>>();

  constructor(
    private readonly texts: ReadonlyMap<string, NewText>,
    private readonly deltaOf: (module: Module) => Delta | undefined,
    private readonly newMetadata: (module: Module) => Metadata,
  ) {}

  /** `span` is where the compiler says that the call's statement is now. */
  add(call: ActiveCall, label: string, span: Span | undefined): void {
    const {
      frame: { module },
      method,
      statement,
      isAtStart,
    } = call;
    const delta = this.deltaOf(module);
    if (!delta?.has(method.token)) return;
    const { path } = statement.document;
    const lines = this.texts.get(path)?.lines;
    const note = (severity: Problem['severity'], message: string): void =>
      void this.problems.push({ severity, message, path, span: span ?? lines?.span(statement) ?? statement });

    const metadata = this.newMetadata(module);
    const [oldBody, newBody] = [module.image.methodBody(method), delta.body(method.token, metadata)];
    if (!oldBody || !newBody || !span) return note('error', obstacles.lostPlace(label));
    const old = { body: oldBody, points: sequencePoints(module, method) };
    const fresh = { body: newBody, points: delta.pdb.sequencePoints(method.token) };
    // The runtime would agree to the remap, and the program would die of it.
    if (usesStackalloc(old) || usesStackalloc(fresh)) return note('error', obstacles.stackalloc(label));

    const first = isAtStart ? firstInItsPlace(old, statement, fresh, lines) : undefined;
    const counterpart = first
      ? { point: first, fate: 'changed' as const }
      : counterpartOf(old, statement, fresh, span, lines);
    if (!counterpart) return note('error', obstacles.lostPlace(label));
    const from = {
      metadata: module.metadata,
      symbols: module.debugInfo,
      method: method.token,
      body: oldBody,
      offset: statement.offset,
    };
    const to = { metadata, symbols: delta.pdb, method: method.token, body: newBody, offset: counterpart.point.offset };
    const skipped = skippedVariables(
      from,
      kickoffOf(module, method).parameters.map(({ name }) => name),
      to,
    );
    const lost = skipped.filter(({ isNew }) => !isNew);
    if (lost.length > 0) return note('error', obstacles.lostVariable(label, lost.find(({ name }) => name)?.name));
    for (const { name = '' } of skipped) note('warning', hotReloadNotes.unset(name, label));

    const ways = this.ways.get(module) ?? new Map<Token, Continuations>();
    const continuations = ways.get(method.token) ?? { standing: new Map(), arriving: new Map() };
    this.ways.set(module, ways.set(method.token, continuations));
    addContinuations(continuations, old, statement, fresh, counterpart);
  }
}
