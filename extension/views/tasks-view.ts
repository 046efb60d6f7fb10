import * as vscode from 'vscode';
import type { BlockedThread, TaskChain, TaskFrame } from '../../adapter/client/protocol';
import { frameFormat } from '../session/formats';
import { request, type Follower, type Sessions } from '../session/sessions';
import { AwaitMark } from './await-mark';
import { icon, SessionView, type Row } from './session-view';
import { localRows } from './variable-rows';

interface State {
  /** Present while the program is stopped. Finding its tasks walks the heap, so that waits until the view is open. */
  stop?: { found?: Promise<{ rows: TaskRow[]; suspendedCalls: number }> };
}

interface TaskRow extends Row {
  isUserCode?: boolean;
  /** Opens its await, and shows its variables. */
  open?: () => Promise<void>;
}

const framesFetchedByEditor = 20;
const openCommand = 'sharpstep.openAwait';
const resumingRequests = new Set(['continue', 'next', 'stepIn', 'stepOut']);
const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The suspended async calls of a stopped program, and its threads that wait for locks. */
export class TasksView extends SessionView<State> {
  readonly mark = new AwaitMark();

  constructor(sessions: Sessions) {
    super('sharpstep.tasks', sessions);
    this.subscriptions.push(
      this.mark,
      vscode.commands.registerCommand(openCommand, (open: () => Promise<void>) => open()),
      vscode.debug.onDidTerminateDebugSession(() => this.mark.clear()),
    );
  }

  protected follow(session: vscode.DebugSession): Follower & { state: State } {
    const state: State = {};
    const change = (stop: State['stop']): void => {
      state.stop = stop;
      this.mark.clear();
      this.refresh();
    };
    return {
      state,
      onEvent: ({ event, body }) => {
        if (event === 'stopped') change({});
        else if (event === 'continued') change(undefined);
        // A request fails only if the program has gone on meanwhile.
        if (event === 'stopped' && body.isOutsideUserCode)
          this.lead(state, session, body.threadId).catch(() => undefined);
      },
      onResponse({ command, success }) {
        if (success && resumingRequests.has(command)) change(undefined);
      },
    };
  }

  protected async rows(state: State, session: vscode.DebugSession): Promise<TaskRow[]> {
    const { stop } = state;
    if (!stop) return this.say('Pause the program to see its suspended async calls.');
    try {
      const { rows, suspendedCalls } = await (stop.found ??= this.find(session));
      if (state.stop !== stop) return [];
      if (rows.length === 0) return this.say('No async call is suspended.');
      this.view.message = undefined;
      this.view.description = counted(suspendedCalls, 'suspended call');
      return rows;
    } catch (error) {
      return state.stop === stop ? this.say((error as Error).message) : [];
    }
  }

  /** The Call Stack view has nothing of the user's to show. */
  private async lead(state: State, session: vscode.DebugSession, threadId = 0): Promise<void> {
    const { stop } = state;
    const { stackFrames } = await request(session, 'stackTrace', { threadId, levels: framesFetchedByEditor });
    // The editor opens such a frame, as that of a host's `Run`, and would cover the await if it came later.
    const shown = stackFrames.filter(({ source, presentationHint }) => source && !presentationHint);
    if (shown.length > 0) await focusOnOneOf(shown, () => state.stop !== stop);
    const rows = state.stop === stop ? await this.rows(state, session) : [];
    await rows.find(({ isUserCode }) => isUserCode)?.open?.();
  }

  private async find(session: vscode.DebugSession): Promise<{ rows: TaskRow[]; suspendedCalls: number }> {
    const { blockedThreads, chains, suspendedCalls } = await request(session, 'sharpstep/tasks', {
      format: frameFormat,
    });
    return {
      rows: [...blockedThreads.map(threadRow), ...chains.map((chain) => this.chainRow(chain, session))],
      suspendedCalls,
    };
  }

  /** A chain goes by its innermost await that has source, which is where the user's code waits. */
  private chainRow({ count, isUserCode, waitsFor, stackFrames }: TaskChain, session: vscode.DebugSession): TaskRow {
    const head = stackFrames.find(({ source }) => source) ?? stackFrames[0];
    const row: TaskRow = {
      id: `${session.id}/chain/${stackFrames[0]?.id}`,
      label: head?.name,
      description: [count > 1 && `× ${count}`, waitsFor].filter(Boolean).join('  '),
      tooltip: [
        head?.name,
        count > 1 && `${count} such chains, of which this is one`,
        waitsFor && `Waits for ${waitsFor}`,
      ]
        .filter(Boolean)
        .join('\n'),
      iconPath: icon('watch', isUserCode ? undefined : 'disabledForeground'),
      collapsibleState: isUserCode ? Expanded : Collapsed,
      isUserCode,
    };
    // What the user's code has called says no more than what it waits for.
    const frames = stackFrames
      .slice(isUserCode && head ? stackFrames.indexOf(head) : 0)
      .map((frame) => this.frameRow(frame, frame.waitsFor ?? (frame === head ? waitsFor : undefined), row, session));
    const { open, command } = frames.find((frame) => frame.open) ?? {};
    return Object.assign(row, { open, command, children: () => frames });
  }

  private frameRow(frame: TaskFrame, waitsFor: string | undefined, parent: Row, session: vscode.DebugSession): TaskRow {
    const { id, name, source, line, presentationHint } = frame;
    const hasVariables = presentationHint !== 'label' && !name.startsWith('[');
    const row: TaskRow = {
      id: `${session.id}/frame/${id}`,
      parent,
      label: name,
      iconPath: icon('debug-stackframe-dot', source ? undefined : 'disabledForeground'),
      collapsibleState: hasVariables ? Collapsed : undefined,
      children: () => localRows(session, id),
    };
    if (!source) return row;
    const open = async (): Promise<void> => {
      await Promise.all([this.view.reveal(row, { expand: true }), this.mark.open(session, frame, waitsFor)]);
    };
    return Object.assign(row, {
      description: [`${source.name}:${line}`, parent.label !== name && waitsFor].filter(Boolean).join('  '),
      tooltip: [name, `${source.path ?? source.name}:${line}`, waitsFor && `Waits for ${waitsFor}`]
        .filter(Boolean)
        .join('\n'),
      open,
      command: { title: 'Open the Await', command: openCommand, arguments: [open] },
    });
  }

  private say(message: string): Row[] {
    this.view.message = message;
    this.view.description = undefined;
    return [];
  }
}

/** Resolves once the editor has selected one of the frames, or selects anything when that `isTooLate`. */
function focusOnOneOf(frames: TaskFrame[], isTooLate: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      const item = vscode.debug.activeStackItem;
      if (!isTooLate() && !(item instanceof vscode.DebugStackFrame && frames.some(({ id }) => id === item.frameId)))
        return;
      watching.dispose();
      resolve();
    };
    const watching = vscode.debug.onDidChangeActiveStackItem(check);
    check();
  });
}

function threadRow({ threadId, description, lockType, isDeadlocked }: BlockedThread): Row {
  return {
    label: `Thread ${threadId}`,
    description,
    tooltip: `${description} (${lockType})`,
    iconPath: icon('lock', isDeadlocked ? 'list.errorForeground' : undefined),
  };
}
