import { attempt } from '../errors/failure';
import { notPortablePdb } from '../errors/metadata';
import { ByteReader } from './byte-reader';
import {
  asyncStepping,
  debugRecordOf,
  hoistedLocalScopes,
  referenceAliases,
  sourceLinkJson,
  sourceText,
  type AsyncInfo,
  type IlRange,
} from './debug-records';
import { methodsInPdbDelta } from './delta';
import { editedDocument, readDocument, type Document } from './documents';
import { readImports, type Import } from './imports';
import type { LocalConstant } from './local-constants';
import { readLocalScope, type LocalScope, type LocalVariable } from './local-scopes';
import { addTo, lazy, memo } from './memo';
import { decodeSequencePoints, type SequencePoint } from './sequence-points';
import { startsWithMetadataRoot, Streams } from './streams';
import { readRowCounts, readTables, type Tables } from './tables';
import { maxRow, rowOf, Table, tableOf, tokenOf, unlessNil, type Token } from './tokens';

export type { AsyncInfo, Document, IlRange, Import, LocalConstant, LocalScope, LocalVariable, SequencePoint };

const idSize = 20;
const moduleRow = tokenOf(Table.Module, 1);

/**
 * The symbols of one module, or of one edit to it. Methods are named by their MethodDef tokens, and one that the PDB
 * lacks has nothing.
 */
export class PortablePdb {
  readonly id: Buffer;
  /** Where `id` lies in the file, whose checksum is taken with those bytes zeroed. */
  readonly idOffset: number;
  readonly entryPoint: Token | undefined;
  private readonly streams: Streams;
  private readonly tables: Tables;
  private readonly methodsOfDelta: ReadonlyMap<Token, Token> | undefined;

  constructor(bytes: Buffer) {
    if (!startsWithMetadataRoot(bytes)) throw notPortablePdb();
    this.streams = new Streams(bytes);
    const header = this.streams.named('#Pdb');
    if (!header) throw notPortablePdb();
    const reader = new ByteReader(header.bytes);
    this.id = reader.bytes(idSize);
    this.idOffset = header.offset;
    this.entryPoint = unlessNil(reader.u32() as Token);
    this.tables = readTables(this.streams, readRowCounts(reader, reader.u64()));
    this.methodsOfDelta = methodsInPdbDelta(this.streams, this.tables);
  }

  get documents(): readonly Document[] {
    return this.allDocuments();
  }

  /** In order of IL offset. */
  readonly sequencePoints = memo((method: Token): readonly SequencePoint[] => {
    const rows = this.tables.MethodDebugInformation;
    const row = tokenOf(Table.MethodDebugInformation, rowOf(this.ownToken(method)));
    if (tableOf(method) !== Table.MethodDef || !rows.has(row)) return [];
    return decodeSequencePoints(rows.blob(row, 'sequencePoints'), rows.number(row, 'document'), this.documentAt);
  });

  /** Includes those that are only partly there, through `#line` or the field initialisers of a partial class. */
  methodsIn(document: Document): readonly Token[] {
    return this.methodsByDocument().get(document.token) ?? [];
  }

  /** Outer before inner, as the format orders them. */
  readonly scopes = memo((method: Token): readonly LocalScope[] =>
    this.tables.LocalScope.referringTo('method', this.ownToken(method)).map((row) =>
      readLocalScope(this.tables, row, this.importsOf),
    ),
  );

  /** Nothing also where the record is damaged: steps and stacks ask this of any method that they pass. */
  asyncInfo(moveNext: Token): AsyncInfo | undefined {
    return attempt(() => debugRecordOf(this.tables, this.ownToken(moveNext), asyncStepping));
  }

  /** Where each local that became a field is in scope: the field `<name>5__N` has the range at index N - 1. */
  hoistedScopes(moveNext: Token): readonly IlRange[] | undefined {
    return debugRecordOf(this.tables, this.ownToken(moveNext), hoistedLocalScopes);
  }

  /** The JSON that maps paths to URLs. */
  sourceLink(): string | undefined {
    return debugRecordOf(this.tables, moduleRow, sourceLinkJson);
  }

  /** By the name of an assembly. One that is not listed has only the alias `global`. */
  readonly externAliases = lazy(
    (): ReadonlyMap<string, readonly string[]> =>
      attempt(() => debugRecordOf(this.tables, moduleRow, referenceAliases)) ?? new Map(),
  );

  embeddedSource({ token, generated }: Document): Buffer | undefined {
    return token === editedDocument ? generated : debugRecordOf(this.tables, token, sourceText);
  }

  private ownToken(method: Token): Token {
    return this.methodsOfDelta ? (this.methodsOfDelta.get(method) ?? tokenOf(Table.MethodDef, maxRow)) : method;
  }

  private readonly documentAt = memo((row: number) =>
    readDocument(this.tables, this.streams, tokenOf(Table.Document, row)),
  );

  private readonly allDocuments = lazy(() => this.tables.Document.all().map(rowOf).map(this.documentAt));

  private readonly importsOf = memo((scope: Token) => readImports(this.tables, this.streams, scope));

  private readonly methodsByDocument = lazy(() => {
    const rows = this.tables.MethodDebugInformation;
    const index = new Map<Token, Token[]>();
    for (const row of rows.all()) {
      if (rows.number(row, 'sequencePoints') === 0) continue;
      const method = tokenOf(Table.MethodDef, rowOf(row));
      // Only the few methods that span documents need their points decoded.
      const only = rows.number(row, 'document');
      const documents = only
        ? [tokenOf(Table.Document, only)]
        : this.sequencePoints(method).map((point) => point.document.token);
      for (const document of new Set(documents)) addTo(index, document, method);
    }
    return index;
  });
}
