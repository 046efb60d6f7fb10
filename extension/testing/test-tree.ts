import { sep } from 'node:path';
import * as vscode from 'vscode';
import { isFile } from '../../adapter/launch/files';
import { projectName, rangeOf } from '../workspace';
import { outlineOf, type OutlineNode } from './outline';
import { ProjectTests } from './project-tests';

export const childrenOf = (items: vscode.TestItemCollection): vscode.TestItem[] => [...items].map(([, item]) => item);

export const withDescendants = (item: vscode.TestItem): vscode.TestItem[] => [
  item,
  ...childrenOf(item.children).flatMap(withDescendants),
];

export const withAncestors = (item: vscode.TestItem): vscode.TestItem[] => [
  item,
  ...(item.parent ? withAncestors(item.parent) : []),
];

/** The editor offers Run and Debug only for items that have it. */
export const runnable = new vscode.TestTag('runnable');

/** As the editor spells it, which on Windows is not as MSBuild does. */
export const editorPath = (file: string): string => vscode.Uri.file(file).fsPath;

/** Keeps the items of the Testing view equal to each project's outline. A project's id is its path. */
export class TestTree {
  private readonly projects = new Map<string, ProjectTests>();
  private readonly nodes = new WeakMap<vscode.TestItem, OutlineNode>();

  constructor(readonly controller: vscode.TestController) {}

  /** The files of the projects that are in the view. */
  get shown(): string[] {
    return childrenOf(this.controller.items).map(({ id }) => id);
  }

  /** A project is in the view only once `show` has put it there. */
  testsOf(project: string): ProjectTests {
    const tests = this.projects.get(project) ?? new ProjectTests();
    this.projects.set(project, tests);
    return tests;
  }

  itemOf(project: string): vscode.TestItem | undefined {
    return this.controller.items.get(project);
  }

  nodeOf(item: vscode.TestItem): OutlineNode | undefined {
    return this.nodes.get(item);
  }

  /** The item that stands for all of a target framework. */
  frameworkItem(project: string, framework: string): vscode.TestItem | undefined {
    const item = this.itemOf(project);
    return item && this.nodeOf(item)?.framework === undefined ? item.children.get(framework) : item;
  }

  /** An item that stays keeps its last result. */
  show(project: string): vscode.TestItem {
    const own = { id: project, label: projectName(project), place: { path: project } };
    return this.put(this.controller.items, { ...own, ...outlineOf(this.testsOf(project), own.label) }, new Map());
  }

  hide(project: string): void {
    this.controller.items.delete(project);
  }

  /** Drops a file, a project, or a folder of them. */
  remove(place: vscode.Uri): void {
    const isInside = (file: string): boolean => (file + sep).startsWith(place.fsPath + sep);
    for (const [project, tests] of this.projects) {
      const files = tests.files.filter(isInside);
      for (const file of files) tests.removeFile(file);
      if (isInside(project)) {
        this.projects.delete(project);
        this.hide(project);
      } else if (files.length > 0 && this.itemOf(project)) {
        this.controller.invalidateTestResults(this.show(project));
      }
    }
  }

  /** `uris` remembers which files exist: a build can record paths that are not this machine's. */
  private put(
    siblings: vscode.TestItemCollection,
    node: OutlineNode,
    uris: Map<string, vscode.Uri | undefined>,
  ): vscode.TestItem {
    const { id, label, description, problem, place, choice, children } = node;
    if (place && !uris.has(place.path))
      uris.set(place.path, isFile(place.path) ? vscode.Uri.file(place.path) : undefined);
    const uri = place && uris.get(place.path);
    const known = siblings.get(id);
    const item = known && known.uri?.fsPath === uri?.fsPath ? known : this.controller.createTestItem(id, label, uri);
    // The editor passes on only what has changed.
    Object.assign(item, { label, description, error: problem, tags: choice ? [runnable] : [] });
    item.range = uri && place.range && rangeOf(place.range);
    this.nodes.set(item, node);

    const ids = new Set(children.map((child) => child.id));
    for (const child of childrenOf(item.children)) if (!ids.has(child.id)) item.children.delete(child.id);
    children.forEach((child, index) => {
      const childItem = this.put(item.children, child, uris);
      // Rows keep the runner's order.
      if (node.choice !== 'all' && !child.place?.range && child.test)
        childItem.sortText = String(index).padStart(9, '0');
    });
    if (item !== known) siblings.add(item);
    return item;
  }
}
