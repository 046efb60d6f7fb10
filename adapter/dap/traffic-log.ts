import type { DebugProtocol } from '@vscode/debugprotocol';
import { holdsSecrets } from '../errors/configuration';
import type { DebuggingConfiguration } from '../launch/configuration/keys';
import { nestsTooDeeply } from '../wire/limits';
import type { Connection } from './feature';

type Message = DebugProtocol.ProtocolMessage & Partial<DebugProtocol.Response & DebugProtocol.Event>;

function asText(message: Message): string {
  if (nestsTooDeeply(message)) return '(a message that nests too deeply)';
  return JSON.stringify(message, (key, value: unknown) => (holdsSecrets(key) ? '(hidden)' : value));
}

/** Writes the conversation with the client to the console, as far as the `logging` key asks for it. */
export function logTraffic(connection: Connection, logging: DebuggingConfiguration['logging']): void {
  const showsMessages = logging.diagnosticsLog.protocolMessages || logging.engineLogging;
  if (!showsMessages && !logging.elapsedTiming) return;

  const say = (line: string): void => connection.sendToClient('output', { category: 'console', output: `${line}\n` });
  const arrivals = new Map<number | undefined, number>();
  connection.onTraffic((direction, message: Message) => {
    // The console shows these already, and each line of this log is one.
    if (message.event === 'output') return;
    if (showsMessages) say(`${direction === 'sent' ? '->' : '<-'} ${asText(message)}`);
    if (!logging.elapsedTiming) return;

    if (direction === 'received' && message.type === 'request') arrivals.set(message.seq, performance.now());
    const arrival = direction === 'sent' ? arrivals.get(message.request_seq) : undefined;
    if (arrival === undefined) return;
    arrivals.delete(message.request_seq);
    say(`${message.command} took ${(performance.now() - arrival).toFixed(1)} ms.`);
  });
}
