import { createHash } from 'node:crypto';
import type { LocalScope, PortablePdb } from '../../../adapter/metadata/portable-pdb';
import type { Token } from '../../../adapter/metadata/tokens';
import { constantFact, type Fact, typeText } from './facts';

export function* symbolFacts(pdb: PortablePdb, methods: Token[]): Iterable<Fact> {
  yield ['pdb', pdb.id, pdb.idOffset, pdb.entryPoint];
  if (pdb.sourceLink() !== undefined) yield ['sourceLink', pdb.sourceLink()];
  for (const document of pdb.documents) {
    const { token, path, hashAlgorithm, hash, language } = document;
    yield ['document', token, path, hashAlgorithm, hash, language, pdb.methodsIn(document)];
    const source = pdb.embeddedSource(document);
    if (source) yield ['embeddedSource', createHash('sha256').update(source).digest()];
  }
  for (const method of methods) yield* methodFacts(pdb, method);
}

function* methodFacts(pdb: PortablePdb, method: Token): Iterable<Fact> {
  yield ['methodSymbols', method];
  for (const { offset, document, hidden, line, column, endLine, endColumn } of pdb.sequencePoints(method)) {
    yield ['sequencePoint', offset, document.token, hidden, line, column, endLine, endColumn];
  }
  const steps = pdb.asyncInfo(method);
  if (steps) yield ['async', steps.catchHandler ?? -1];
  for (const { yieldOffset, resumeOffset } of steps?.awaits ?? []) yield ['await', yieldOffset, resumeOffset];
  for (const { start, end } of pdb.hoistedScopes(method) ?? []) yield ['hoistedScope', start, end - start];
  for (const scope of pdb.scopes(method)) yield* scopeFacts(scope);
}

function* scopeFacts({ start, end, imports, variables, constants }: LocalScope): Iterable<Fact> {
  yield ['scope', start, end, imports.map(Object.values)];
  for (const { name, slot, hidden, tupleNames } of variables) yield ['variable', name, slot, hidden, tupleNames];
  for (const { name, type, value } of constants) yield ['localConstant', name, [typeText(type), constantFact(value)]];
}
