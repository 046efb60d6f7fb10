import { editedDocument } from '../../metadata/documents';
import { addTo, lazy, memo } from '../../metadata/memo';
import type { AsyncInfo, Document, IlRange, LocalScope, PortablePdb, SequencePoint } from '../../metadata/portable-pdb';
import type { Token } from '../../metadata/tokens';
import type { DebugInfo } from '../../symbols/decompiled-symbols';
import type { ModuleEdits } from './module-edits';

/** A module's symbols after its edits so far. All lines are those of the latest texts, in earlier versions too. */
export class EditedSymbols implements DebugInfo {
  /** With a `version`, it describes that version of each method, and otherwise the latest. */
  constructor(
    private readonly built: PortablePdb,
    private readonly edits: ModuleEdits,
    private readonly version?: number,
    private readonly byPath = latestDocuments(built, edits),
  ) {}

  get documents(): readonly Document[] {
    return [...this.byPath.values()];
  }

  readonly inVersion = memo((version: number) => new EditedSymbols(this.built, this.edits, version, this.byPath));

  readonly sequencePoints = memo((method: Token): readonly SequencePoint[] => {
    const { all } = this.edits;
    const own = this.edits.deltaOf(method, this.version);
    let points = this.pdbOf(method).sequencePoints(method);
    let isReplaced = false;
    for (const { delta, texts } of all.slice(own ? all.findIndex((edit) => edit.delta === own) + 1 : 0)) {
      // The compiler tells how the code that it keeps has moved. Of code that it has replaced, only the texts can.
      isReplaced ||= delta?.has(method) ?? false;
      points = points.map((point) => {
        const { hidden, document, line, endLine } = point;
        if (hidden) return point;
        if (isReplaced) return texts.get(document.path)?.lines?.span(point) ?? point;
        const lines = delta?.shiftAt(document.path, line) ?? 0;
        return lines === 0 ? point : { ...point, line: line + lines, endLine: endLine + lines };
      });
    }
    return points.map((point) => ({ ...point, document: this.byPath.get(point.document.path) ?? point.document }));
  });

  readonly scopes = (method: Token): readonly LocalScope[] => this.pdbOf(method).scopes(method);

  asyncInfo(moveNext: Token): AsyncInfo | undefined {
    return this.pdbOf(moveNext).asyncInfo(moveNext);
  }

  hoistedScopes(moveNext: Token): readonly IlRange[] | undefined {
    return this.pdbOf(moveNext).hoistedScopes(moveNext);
  }

  methodsIn({ path }: Document): readonly Token[] {
    const built = this.built.documents.filter((document) => document.path === path);
    const kept = built.flatMap((each) => this.built.methodsIn(each)).filter((method) => !this.edits.deltaOf(method));
    return [...kept, ...(this.editedMethods().get(path) ?? [])];
  }

  private pdbOf(method: Token): PortablePdb {
    return this.edits.deltaOf(method, this.version)?.pdb ?? this.built;
  }

  private readonly editedMethods = lazy(() => {
    const byPath = new Map<string, Token[]>();
    for (const method of new Set(this.edits.all.flatMap(({ delta }) => delta?.methods ?? []))) {
      const points = this.pdbOf(method).sequencePoints(method);
      for (const path of new Set(points.map(({ document }) => document.path))) addTo(byPath, path, method);
    }
    return byPath;
  });
}

function latestDocuments(built: PortablePdb, { all }: ModuleEdits): ReadonlyMap<string, Document> {
  const byPath = new Map(built.documents.map((document) => [document.path, document]));
  const texts = new Map(all.flatMap((edit) => [...edit.texts]));
  for (const document of all.flatMap(({ delta }) => delta?.pdb.documents ?? [])) {
    if (!byPath.has(document.path)) byPath.set(document.path, { ...document, token: editedDocument });
  }
  for (const [path, { document }] of texts) if (byPath.has(path)) byPath.set(path, document);
  return byPath;
}
