import type { DapClient } from '../client/dap-client';
import { ellipsis, isText, onOneLine, outline } from '../client/outline';
import { Refusal } from '../errors/client';
import { cut } from './answer';

export interface Evaluation {
  value: string;
  type?: string;
  more?: string;
}

interface Asked {
  expression: string;
  frameId: number;
  allowSideEffects: boolean;
  /** How many characters the value may have. */
  room: number;
}

const isPath = /^[\p{L}\p{N}_$@.![\]" ]+$/u;

export async function evaluate(client: DapClient, asked: Asked, signal: AbortSignal): Promise<Evaluation> {
  const { expression, frameId, allowSideEffects, room } = asked;
  const request = { expression, frameId, context: allowSideEffects ? 'repl' : 'hover' };
  const { result, ...variable } = await client.request('evaluate', request, signal).catch((error: unknown) => {
    const isForWantOfCode =
      !allowSideEffects && error instanceof Refusal && !/does not exist|the console/.test(error.message);
    if (!isForWantOfCode) throw error;
    throw new Refusal('evaluate', `${error.message} What has to run in the program needs allowSideEffects: true.`);
  });
  const value = cut(onOneLine(await outline(client, { ...variable, name: expression, value: result })), room);
  // What it took the program's code to compute, `debug_variables` could not compute again.
  const canBeOpened = !allowSideEffects || isPath.test(expression);
  const ofObject = canBeOpened
    ? 'debug_variables with this as its path shows all of it.'
    : 'Evaluate a part of it for more.';
  const rest = isText(result) ? 'Substring gives any part of it.' : ofObject;
  return { value, type: variable.type, more: value.includes(ellipsis) ? rest : undefined };
}
