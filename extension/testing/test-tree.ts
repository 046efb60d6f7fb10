import { sep } from 'node:path';
import * as vscode from 'vscode';
import { isSamePath } from '../../adapter/client/files';
import type { TestResult } from '../../adapter/client/protocol';
import type { TestPosition } from '../../adapter/lsp/protocol';
import { projectName, rangeOf } from '../workspace';
import { plainName } from './result-text';

export const childrenOf = (items: vscode.TestItemCollection): vscode.TestItem[] => [...items].map(([, item]) => item);

export const withDescendants = (item: vscode.TestItem): vscode.TestItem[] => [
  item,
  ...childrenOf(item.children).flatMap(withDescendants),
];

export const projectItemOf = (item: vscode.TestItem): vscode.TestItem =>
  item.parent ? projectItemOf(item.parent) : item;

function spans({ uri, range }: vscode.TestItem, { path, line }: NonNullable<TestResult['location']>): boolean {
  if (!uri || !range || !isSamePath(uri.fsPath, path)) return false;
  return range.start.line < line && line <= range.end.line + 1;
}

/**
 * The items of the Testing view: projects, classes and methods as the source declares them, and what only a run can
 * tell, such as the rows of a theory. A project's id is its path; that of a class or a method is its full name.
 */
export class TestTree {
  private readonly declarations = new WeakMap<vscode.TestItem, TestPosition>();
  /** By file. A partial class is in several. */
  private readonly itemsOfFiles = new Map<string, Set<vscode.TestItem>>();

  constructor(private readonly controller: vscode.TestController) {}

  project(file: string): vscode.TestItem {
    return this.child(this.controller.items, file, projectName(file), vscode.Uri.file(file));
  }

  /** Replaces what is known of a source file. An item that stays keeps its last result. */
  update(file: vscode.Uri, project: string | undefined, tests: TestPosition[]): void {
    const current = new Set<vscode.TestItem>();
    const add = (parent: vscode.TestItem, test: TestPosition): void => {
      const { kind, name, fullyQualifiedName, children = [] } = test;
      const known = parent.children.get(fullyQualifiedName);
      if (kind === 'method' && known?.uri?.fsPath !== file.fsPath) parent.children.delete(fullyQualifiedName);
      const item = this.child(parent.children, fullyQualifiedName, name, file);
      if (item.uri?.fsPath === file.fsPath) item.range = rangeOf(test);
      if (!parent.parent) item.description = fullyQualifiedName.split('.').slice(0, -1).join('.');
      this.declarations.set(item, test);
      current.add(item);
      for (const child of children) add(item, child);
    };
    if (project) for (const test of tests) add(this.project(project), test);

    const gone = [...(this.itemsOfFiles.get(file.fsPath) ?? [])].filter((item) => !current.has(item));
    if (current.size > 0) this.itemsOfFiles.set(file.fsPath, current);
    else this.itemsOfFiles.delete(file.fsPath);
    for (const item of gone) {
      const isElsewhere = [...this.itemsOfFiles.values()].some((items) => items.has(item));
      const siblings = item.parent?.children;
      if (!isElsewhere && siblings?.get(item.id) === item) siblings.delete(item.id);
    }
  }

  /** Drops a file, a project, or a folder of them. */
  remove(place: vscode.Uri): void {
    const isInside = (file: string): boolean => (file + sep).startsWith(place.fsPath + sep);
    for (const file of [...this.itemsOfFiles.keys()].filter(isInside))
      this.update(vscode.Uri.file(file), undefined, []);
    for (const { id } of childrenOf(this.controller.items)) if (isInside(id)) this.controller.items.delete(id);
  }

  isMethod(item: vscode.TestItem): boolean {
    return this.declarations.get(item)?.kind === 'method';
  }

  /** It has a result of its own, and not the sum of others. */
  isSingleTest(item: vscode.TestItem): boolean {
    return item.children.size === 0 && !this.declarations.get(item)?.isParameterized;
  }

  /** The narrowest filter that runs an item, or nothing if only its whole project does. A row runs with its method. */
  filterOf(item: vscode.TestItem): string | undefined {
    return this.declarations.get(item)?.filter ?? (item.parent && this.filterOf(item.parent));
  }

  /** Gives a function that finds the item for a test result, and creates it if the source does not declare it. */
  matcher(project: vscode.TestItem, expected: vscode.TestItem[]): (result: TestResult) => vscode.TestItem {
    const declared = withDescendants(project).filter((item) => this.declarations.has(item));
    const byName = new Map(declared.map((item) => [plainName(item.id), item]));
    const onlyMethodNamed = (name: string): vscode.TestItem | undefined => {
      const candidates = expected.length > 0 ? expected : declared;
      const [only, ...others] = candidates.filter((item) => this.isMethod(item) && item.label === name);
      return others.length === 0 ? only : undefined;
    };

    // NUnit puts the name that a row was given, by `TestName` or `SetName`, in place of its method's.
    const methodAt = (location: TestResult['location'], fullName: string): vscode.TestItem | undefined =>
      location &&
      declared.find(
        (item) =>
          this.isMethod(item) && spans(item, location) && fullName.startsWith(`${plainName(item.parent?.id ?? '')}.`),
      );
    const timesSeen = new Map<string, number>();

    return ({ name, fullyQualifiedName, location }) => {
      const fullName = plainName(fullyQualifiedName ?? name);
      const method =
        byName.get(fullName) ?? (fullyQualifiedName ? methodAt(location, fullName) : onlyMethodNamed(fullName));
      const hasRows = method && (this.declarations.get(method)?.isParameterized || fullyQualifiedName?.includes('('));
      if (method && !hasRows) return method;

      const className = fullName.replace(/\.?[^.]*$/, '');
      const parent = method ?? byName.get(className) ?? project;
      const label =
        parent !== project && plainName(name).startsWith(`${className}.`) ? name.slice(className.length + 1) : name;
      // A theory that is skipped as a whole has one result, without arguments.
      if (label === method?.label) return method;
      // Rows may have the same name, as when their arguments print alike.
      const id = `${fullyQualifiedName ?? ''} ${name}`;
      const ordinal = (timesSeen.get(id) ?? 0) + 1;
      timesSeen.set(id, ordinal);
      return this.child(parent.children, `${id} ${ordinal}`, label, parent.uri);
    };
  }

  private child(items: vscode.TestItemCollection, id: string, label: string, uri?: vscode.Uri): vscode.TestItem {
    const known = items.get(id);
    if (known) return known;
    const item = this.controller.createTestItem(id, label, uri);
    items.add(item);
    return item;
  }
}
