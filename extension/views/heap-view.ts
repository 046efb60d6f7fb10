import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import type { HeapAmount, HeapType, HeapTypes, RootPath, RootsArguments } from '../../adapter/client/protocol';
import { activeSession } from '../names';
import { valueFormat } from '../session/formats';
import { request, type Follower, type Sessions } from '../session/sessions';
import { askForFilter } from './filter-box';
import { icon, SessionView, type Row } from './session-view';
import { rowsUnder, variableRow } from './variable-rows';

const filterPrompt = 'Filter the types by a part of their full names.';

interface State {
  /** Present while the program is stopped. */
  stop?: {
    /** Counting walks the heap, so it waits until the user asks. */
    counted?: Promise<HeapTypes>;
    /** What the user has last asked the roots of. */
    held?: Row;
  };
}

/** A row of this extension's views, or what the editor gives to a command in the menu of its Variables view. */
interface Asked {
  variable: Dap.Variable;
}

const viewId = 'sharpstep.heap';
const mostTypes = 200;
const resumingRequests = new Set(['continue', 'next', 'stepIn', 'stepOut']);
const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;

const number = (count: number): string => count.toLocaleString('en');
const objects = (count: number): string => `${number(count)} ${count === 1 ? 'object' : 'objects'}`;

function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const amount = (bytes / 1000 ** power).toLocaleString('en', { maximumSignificantDigits: 3 });
  return `${amount} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

function amountText({ count, bytes, countChange = 0, bytesChange = 0 }: HeapAmount): string {
  const signed = (change: number, text: (amount: number) => string): string =>
    change === 0 ? '' : ` (${change > 0 ? '+' : '−'}${text(Math.abs(change))})`;
  return `${size(bytes)}${signed(bytesChange, size)}, ${objects(count)}${signed(countChange, number)}`;
}

function pathRow(session: vscode.DebugSession, { text, count, steps }: RootPath, isOfType: boolean): Row {
  return {
    label: text,
    description: isOfType && count > 1 ? `× ${number(count)}` : undefined,
    tooltip: isOfType && count > 1 ? `${text}\n${objects(count)} are held by such a path.` : text,
    iconPath: icon('git-commit'),
    collapsibleState: Collapsed,
    children: () => steps.map((step) => variableRow(session, step)),
  };
}

function rootsRow(session: vscode.DebugSession, label: string, query: RootsArguments): Row {
  const find = async (): Promise<Row[]> => {
    const { paths, unreachable } = await request(session, 'sharpstep/roots', { ...query, format: valueFormat });
    const garbage = {
      label: `Nothing holds ${query.type ? number(unreachable) : 'it'}`,
      description: 'not collected yet',
      iconPath: icon('trash'),
    };
    return [
      ...paths.map((path) => pathRow(session, path, query.type !== undefined)),
      ...(unreachable > 0 ? [garbage] : []),
    ];
  };
  let found: Promise<Row[]> | undefined;
  const failed = ({ message }: Error): Row[] => {
    found = undefined;
    return [{ label: message, tooltip: message, iconPath: icon('error') }];
  };
  return {
    label,
    iconPath: icon('type-hierarchy-super'),
    collapsibleState: Collapsed,
    children: () => (found ??= find().catch(failed)),
  };
}

function typeRow(session: vscode.DebugSession, type: HeapType): Row {
  const { name, variablesReference } = type;
  const children = [
    rootsRow(session, 'Held by', { type: name }),
    {
      label: 'Objects',
      iconPath: icon('list-flat'),
      collapsibleState: Collapsed,
      children: () => rowsUnder(session, variablesReference),
    },
  ];
  return {
    // A side bar has no room for namespaces.
    label: name.replace(/([\p{L}\p{N}_]+\.)+(?=[\p{L}_])/gu, ''),
    description: amountText(type),
    tooltip: `${name}\n${amountText(type)}`,
    iconPath: icon('symbol-class'),
    collapsibleState: variablesReference ? Collapsed : undefined,
    children: () => children,
  };
}

/** The types that take the memory of a stopped program or a dump, their objects, and what holds those. */
export class HeapView extends SessionView<State> {
  private filter = '';

  constructor(sessions: Sessions) {
    super(viewId, sessions);
    this.subscriptions.push(
      vscode.commands.registerCommand('sharpstep.countHeap', () => this.count()),
      vscode.commands.registerCommand('sharpstep.filterHeap', () =>
        askForFilter(filterPrompt, this.filter, (text) => this.setFilter(text)),
      ),
      vscode.commands.registerCommand('sharpstep.findRoots', (asked: Asked) => this.findRoots(asked)),
    );
  }

  setFilter(filter: string): void {
    this.filter = filter.trim();
    this.refresh();
  }

  protected follow(): Follower & { state: State } {
    const state: State = {};
    const change = (stop: State['stop']): void => {
      state.stop = stop;
      this.refresh();
    };
    return {
      state,
      onEvent({ event }) {
        if (event === 'stopped' || event === 'continued') change(event === 'stopped' ? {} : undefined);
      },
      onResponse({ command, success }) {
        if (success && resumingRequests.has(command)) change(undefined);
      },
    };
  }

  protected async rows(state: State, session: vscode.DebugSession): Promise<Row[]> {
    const { stop } = state;
    this.view.description = this.view.message = undefined;
    if (!stop) {
      this.view.message = 'Pause the program to see what holds its memory.';
      return [];
    }
    const held = stop.held ? [stop.held] : [];
    const command = { title: 'Count', command: 'sharpstep.countHeap' };
    const offer = { label: 'Count the objects on the heap', iconPath: icon('refresh'), command };
    const heap = await stop.counted?.catch(({ message }: Error) => void (this.view.message = message));
    if (state.stop !== stop) return [];
    if (!heap) return [...held, offer];

    const types = heap.types.filter(({ name }) => name.toLowerCase().includes(this.filter.toLowerCase()));
    this.view.description = (this.filter && `"${this.filter}" in `) + amountText(heap);
    const rest =
      types.length > mostTypes
        ? [{ label: '', description: `${number(types.length - mostTypes)} smaller types: filter to see them` }]
        : [];
    return [...held, ...types.slice(0, mostTypes).map((type) => typeRow(session, type)), ...rest];
  }

  private async count(): Promise<void> {
    const session = activeSession();
    const stop = session && this.stateOf(session)?.stop;
    if (!stop) return;
    stop.counted = request(session, 'sharpstep/heap', {});
    this.refresh();
    await Promise.allSettled([stop.counted, vscode.commands.executeCommand(`${viewId}.focus`)]);
  }

  private async findRoots({ variable }: Asked): Promise<void> {
    const session = activeSession();
    const stop = session && this.stateOf(session)?.stop;
    if (!stop) return;
    const { name, variablesReference, evaluateName } = variable;
    const frame = vscode.debug.activeStackItem;
    const frameId = frame instanceof vscode.DebugStackFrame ? frame.frameId : undefined;
    // A string does not open, so it has no reference of its own.
    const query = variablesReference ? { variablesReference } : { expression: evaluateName ?? name, frameId };
    stop.held = { ...rootsRow(session, `What holds ${evaluateName ?? name}`, query), collapsibleState: Expanded };
    this.refresh();
    await vscode.commands.executeCommand(`${viewId}.focus`);
  }
}
