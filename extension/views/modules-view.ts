import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Place } from '../../adapter/client/protocol';
import { activeSession } from '../names';
import { request, type Follower, type Sessions } from '../session/sessions';
import { askForFilter } from './filter-box';
import { icon, SessionView, type Row } from './session-view';

const filterPrompt = 'Filter the modules by name, or by status: loaded, downloading, not found, failed.';

type Modules = Map<Dap.Module['id'], Dap.Module>;

interface ModuleRow extends Row {
  moduleId: Dap.Module['id'];
}

const outcomeIcons: Record<Place['outcome'], vscode.ThemeIcon> = {
  loaded: icon('pass', 'testing.iconPassed'),
  pending: icon('loading~spin'),
  failed: icon('error', 'list.errorForeground'),
  rejected: icon('warning', 'list.warningForeground'),
  missing: icon('circle-slash', 'disabledForeground'),
  skipped: icon('debug-step-over', 'disabledForeground'),
};

/** The loaded modules with the status of their symbols, and under each, the places that were tried. */
export class ModulesView extends SessionView<Modules> {
  private filter = '';

  constructor(sessions: Sessions) {
    super('sharpstep.modules', sessions);
    this.subscriptions.push(
      vscode.commands.registerCommand('sharpstep.filterModules', () =>
        askForFilter(filterPrompt, this.filter, (text) => this.setFilter(text)),
      ),
      vscode.commands.registerCommand('sharpstep.clearModuleFilter', () => this.setFilter('')),
      vscode.commands.registerCommand('sharpstep.loadSymbols', (row: ModuleRow) => this.loadSymbols(row.moduleId)),
      vscode.commands.registerCommand('sharpstep.loadAllSymbols', () => this.loadSymbols(undefined)),
    );
  }

  setFilter(filter: string): void {
    this.filter = filter.trim();
    void vscode.commands.executeCommand('setContext', 'sharpstep.modulesAreFiltered', this.filter !== '');
    this.refresh();
  }

  protected follow(): Follower & { state: Modules } {
    const modules: Modules = new Map();
    return {
      state: modules,
      onEvent: ({ event, body }) => {
        if (event !== 'module') return;
        if (body.reason === 'removed') modules.delete(body.module.id);
        else modules.set(body.module.id, body.module);
        this.refresh();
      },
    };
  }

  protected rows(modules: Modules, session: vscode.DebugSession): ModuleRow[] {
    const words = this.filter.toLowerCase().split(/\s+/);
    const rows = [...modules.values()]
      .filter((module) =>
        words.every((word) => `${module.name} symbols ${stateOf(module)}`.toLowerCase().includes(word)),
      )
      .sort((a, b) => Number(b.isUserCode) - Number(a.isUserCode) || a.name.localeCompare(b.name))
      .map((module) => moduleRow(module, session));
    this.view.description = this.filter ? `"${this.filter}": ${rows.length} of ${modules.size}` : `${modules.size}`;
    return rows;
  }

  private async loadSymbols(moduleId: Dap.Module['id'] | undefined): Promise<void> {
    const session = activeSession();
    if (!session) return;
    await vscode.window.withProgress({ location: { viewId: 'sharpstep.modules' } }, () =>
      request(session, 'sharpstep/symbols', { moduleId, load: true }),
    );
    // The places tried may have changed where the status has not.
    this.refresh();
  }
}

const stateOf = ({ symbolStatus = '' }: Dap.Module): string =>
  /^(loaded|downloading|failed)/.exec(symbolStatus)?.[0] ?? 'not found';

function moduleRow(module: Dap.Module, session: vscode.DebugSession): ModuleRow {
  const { id, name, path, version, symbolStatus, isUserCode, isOptimized } = module;
  const state = stateOf(module);
  const { loaded, pending, failed, missing } = outcomeIcons;
  const traits = [version, isUserCode ? 'your code' : 'library', isOptimized && 'optimized'];
  return {
    id: `${session.id}/${id}`,
    moduleId: id,
    label: name,
    description: `symbols ${state === 'loaded' ? state : symbolStatus}`,
    tooltip: [path ?? name, traits.filter(Boolean).join(', '), `Symbols ${symbolStatus}`].join('\n'),
    iconPath: { loaded, failed, downloading: pending }[state] ?? missing,
    contextValue: state,
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    async children() {
      const { modules } = await request(session, 'sharpstep/symbols', { moduleId: id });
      return modules.flatMap(({ places }) => places.map(placeRow));
    },
  };
}

function placeRow({ location, outcome, reason }: Place): Row {
  return {
    label: shortened(location),
    description: reason ?? outcome,
    tooltip: `${location}\n${reason ? `${outcome}: ${reason}` : outcome}`,
    iconPath: outcomeIcons[outcome],
  };
}

/** A side bar would cut off the reason after a whole path. So a server goes by its host, and a file by its folder. */
function shortened(location: string): string {
  if (/^https?:/.test(location) && URL.canParse(location)) return new URL(location).host;
  if (path.win32.isAbsolute(location)) return location.replace(/^.{3,}(?=([\\/][^\\/]+){2}$)/, '…');
  return location.replace(/, ([a-z]:)?[\\/].*/i, '');
}
