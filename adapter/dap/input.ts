import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { Readable } from 'node:stream';
import { messageNotes } from '../errors/protocol';
import { MessageReader, Unreadable } from '../wire/framing';
import { limits } from '../wire/limits';
import type { Conversation } from './conversation';

/** Hands a client's messages to its conversation. One with no `seq` to answer is reported in the console. */
export function readMessages(input: Readable, client: Conversation, hangUp: () => void): void {
  const reader = new MessageReader(limits.messageBytes);
  const complain = (note: string): void =>
    client.sendToClient('output', { category: 'important', output: `${note}\n` });

  const accept = (message: Dap.ProtocolMessage | Unreadable): void => {
    if (!(message instanceof Unreadable)) {
      const isKnown = message.type === 'response' || (message.type === 'request' && Number.isInteger(message.seq));
      return isKnown ? client.handleMessage(message) : complain(messageNotes.notARequest);
    }
    if (message.flaw !== 'too large') return complain(messageNotes[message.flaw]);
    // Where the next message starts is unknown, and a client that is told nothing would wait for ever.
    complain(messageNotes.tooLarge(limits.messageBytes));
    hangUp();
  };
  input.on('data', (chunk: Buffer) => {
    for (const message of reader.read(chunk)) accept(message);
  });
}
