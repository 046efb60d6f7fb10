import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import type { BlockedThread, TaskChain, Tasks } from '../../adapter/client/protocol';
import { request, type Follower, type Sessions } from '../session/sessions';
import { icon, SessionView, type Row } from './session-view';

interface State {
  /** Present while the program is stopped. Finding its tasks walks the heap, so that waits until the view is open. */
  stop?: { tasks?: Promise<Tasks> };
}

const resumingRequests = new Set(['continue', 'next', 'stepIn', 'stepOut']);

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The suspended async calls of a stopped program, and its threads that wait for locks. */
export class TasksView extends SessionView<State> {
  constructor(sessions: Sessions) {
    super('sharpstep.tasks', sessions);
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
        if (event === 'stopped') change({});
        else if (event === 'continued') change(undefined);
      },
      onResponse({ command, success }) {
        if (success && resumingRequests.has(command)) change(undefined);
      },
    };
  }

  protected async rows(state: State, session: vscode.DebugSession): Promise<Row[]> {
    const { stop } = state;
    if (!stop) return this.say('Pause the program to see its suspended async calls.');
    let tasks: Tasks;
    try {
      tasks = await (stop.tasks ??= request(session, 'sharpstep/tasks', { format: { parameters: false } }));
    } catch (error) {
      return state.stop === stop ? this.say((error as Error).message) : [];
    }
    if (state.stop !== stop) return [];
    const rows = [...tasks.blockedThreads.map(threadRow), ...tasks.chains.map((chain) => chainRow(chain, session))];
    if (rows.length === 0) return this.say('No async call is suspended.');
    this.view.message = undefined;
    this.view.description = counted(tasks.suspendedCalls, 'suspended call');
    return rows;
  }

  private say(message: string): Row[] {
    this.view.message = message;
    this.view.description = undefined;
    return [];
  }
}

function threadRow({ threadId, description, lockType, isDeadlocked }: BlockedThread): Row {
  return {
    label: `Thread ${threadId}`,
    description,
    tooltip: `${description} (${lockType})`,
    iconPath: icon('lock', isDeadlocked ? 'list.errorForeground' : undefined),
  };
}

/** A chain goes by its innermost await that has source, which is where the user's code waits. */
function chainRow({ count, isUserCode, stackFrames }: TaskChain, session: vscode.DebugSession): Row {
  const frames = stackFrames.map((frame) => frameRow(frame, session));
  const head = frames.find(({ command }) => command) ?? frames[0];
  const others = head === frames[0] ? frames.slice(1) : frames;
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  return {
    ...head,
    description: [count > 1 && `× ${count}`, head?.description].filter(Boolean).join('  '),
    iconPath: icon('watch', isUserCode ? undefined : 'disabledForeground'),
    collapsibleState: others.length === 0 ? undefined : isUserCode ? Expanded : Collapsed,
    children: () => others,
  };
}

function frameRow({ name, source, line, column }: Dap.StackFrame, session: vscode.DebugSession): Row {
  if (!source) return { label: name, iconPath: icon('debug-stackframe-dot', 'disabledForeground') };
  const position = new vscode.Position(Math.max(0, line - 1), Math.max(0, column - 1));
  const options: vscode.TextDocumentShowOptions = { selection: new vscode.Range(position, position) };
  return {
    label: name,
    description: `${source.name}:${line}`,
    tooltip: `${name}\n${source.path ?? source.name}:${line}`,
    iconPath: icon('debug-stackframe-dot'),
    command: {
      title: 'Open the Await',
      command: 'vscode.open',
      arguments: [vscode.debug.asDebugSourceUri(source, session), options],
    },
  };
}
