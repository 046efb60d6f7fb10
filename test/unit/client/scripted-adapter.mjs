// Stands in for `sharpstep dap`, to misbehave on request. An `evaluate` names what it should do.
import { ProtocolServer } from '@vscode/debugadapter/lib/protocol.js';
import { Event, Response } from '@vscode/debugadapter';

class ScriptedAdapter extends ProtocolServer {
  held = new Map();

  scripts = {
    echo: (request, text) => this.reply(request, text),
    hold: (request) => this.held.set(request.seq, request),
    refuse: (request, text) => this.sendResponse(new Response(request, text)),
    garble: () => process.stdout.write('Hello\r\n\r\n'),
    die: (_, text) => process.stderr.write(text, () => process.exit(3)),
    count: (request, limit) => {
      for (let n = 0; n < Number(limit); n++) this.sendEvent(new Event('output', { output: String(n) }));
      this.reply(request, 'counted');
    },
    ask: (request, command) =>
      this.sendRequest(command, { args: ['ls'] }, 60_000, ({ body, message }) =>
        this.reply(request, message ?? JSON.stringify(body)),
      ),
  };

  dispatchRequest(request) {
    if (request.command === 'disconnect') process.exit(0);
    if (request.command === 'cancel') {
      this.sendResponse(new Response(this.held.get(request.arguments.requestId), 'cancelled'));
      this.sendResponse(new Response(request));
      return;
    }
    const [name, ...words] = request.arguments.expression.split(' ');
    this.scripts[name](request, words.join(' '));
  }

  reply(request, result) {
    this.sendResponse(Object.assign(new Response(request), { body: { result, variablesReference: 0 } }));
  }
}

new ScriptedAdapter().start(process.stdin, process.stdout);
