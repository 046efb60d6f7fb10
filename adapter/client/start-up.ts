import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { DapClient } from './dap-client';
import type { ClientTraits, Configuration, Requests } from './protocol';

/** An adapter that has answered `initialize`. */
export interface Initialization {
  capabilities: Dap.Capabilities;
  /** Launches or attaches. `configure` sets the breakpoints, before the program runs any code. Gives the names of the other clients, if it has joined any. */
  start(
    request: 'launch' | 'attach',
    configuration: Configuration,
    configure: () => Promise<void>,
  ): Promise<string[] | undefined>;
}

export async function initialize(client: DapClient, args: Partial<ClientTraits>): Promise<Initialization> {
  const ready = new Promise<void>((resolve) => {
    const stopListening = client.onEvent(({ event }) => {
      if (event !== 'initialized') return;
      stopListening();
      resolve();
    });
  });
  const capabilities = await client.request('initialize', {
    adapterID: 'sharpstep',
    pathFormat: 'path',
    linesStartAt1: true,
    columnsStartAt1: true,
    supportsVariableType: true,
    supportsVariablePaging: true,
    ...args,
  });
  return {
    capabilities: capabilities ?? {},
    async start(request, configuration, configure) {
      // DAP lets the response come before `initialized` or after `configurationDone`, and a refusal at any time.
      const started = client.request(request, configuration) as Promise<Requests['attach']['body']>;
      const adapterGone = client.closed.then(() => undefined);
      const configured = Promise.race([ready, adapterGone])
        .then(configure)
        .then(() => client.request('configurationDone', {}));
      await Promise.all([started, configured]);
      return (await started)?.otherClients;
    },
  };
}
