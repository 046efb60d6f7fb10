import * as vscode from 'vscode';
import { activeSession } from '../names';
import type { Follower, Sessions } from '../session/sessions';

export interface Row extends vscode.TreeItem {
  children?: () => Row[] | Promise<Row[]>;
  /** For a row that may have to be revealed. */
  parent?: Row;
}

export const icon = (id: string, color?: string): vscode.ThemeIcon =>
  new vscode.ThemeIcon(id, color === undefined ? undefined : new vscode.ThemeColor(color));

/** A tree in the Run and Debug side bar. It keeps a state for each session, and shows that of the active one. */
export abstract class SessionView<State> implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<Row>;
  protected readonly subscriptions: vscode.Disposable[];
  private readonly states = new Map<string, State>();

  constructor(id: string, sessions: Sessions) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
    this.subscriptions = [
      this.view,
      this.changed,
      vscode.debug.onDidChangeActiveDebugSession(() => this.refresh()),
      sessions.follow((session) => {
        const { state, ...follower } = this.follow(session);
        this.states.set(session.id, state);
        return { ...follower, onEnd: () => this.states.delete(session.id) };
      }),
    ];
  }

  protected abstract follow(session: vscode.DebugSession): Follower & { state: State };

  protected abstract rows(state: State, session: vscode.DebugSession): Row[] | Promise<Row[]>;

  getTreeItem(row: Row): vscode.TreeItem {
    return row;
  }

  getParent({ parent }: Row): Row | undefined {
    return parent;
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (row) return row.children?.() ?? [];
    const session = activeSession();
    const state = session && this.stateOf(session);
    if (session && state) return this.rows(state, session);
    this.view.description = undefined;
    return [];
  }

  protected stateOf({ id }: vscode.DebugSession): State | undefined {
    return this.states.get(id);
  }

  protected refresh(): void {
    this.changed.fire(undefined);
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}
