import type { CallToolResult, Tool as ListedTool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { asFailure } from '../errors/failure';
import { badParameters, withAdvice } from '../errors/mcp';
import { maskAll } from '../wire/secrets';
import { failure, success } from './answer';

/** One use of a tool. */
export interface Call {
  /** Aborted when the client cancels; it then ignores the answer. */
  signal: AbortSignal;
  progress(message: string): void;
  /** What the MCP client calls itself. */
  clientName: string | undefined;
  hidesSecrets: boolean;
  began: number;
  /** How long it may take, before its client would give up on it. */
  limitMs: number;
}

export interface Tool {
  listing: ListedTool;
  call(args: Record<string, unknown>, call: Call): Promise<CallToolResult>;
}

interface Definition<Input extends z.ZodRawShape, Output extends z.ZodRawShape> {
  name: string;
  description: string;
  isReadOnly?: boolean;
  /** What to call next when the debugger refuses. */
  advice?: string;
  input: Input;
  /** Any of these may be missing from an answer, and `more` says how to get what was left out. */
  output: Output;
  run(args: z.output<z.ZodObject<Input>>, call: Call): Answer<Output> | Promise<Answer<Output>>;
}

type Answer<Output extends z.ZodRawShape> = Partial<z.output<z.ZodObject<Output>>> & { more?: string };

/** Every agent reads the list of tools in every conversation, so the keywords that tell it nothing are left out. */
function schemaOf(object: z.ZodObject): ListedTool['inputSchema'] {
  const isNoise = (key: string, value: unknown): boolean =>
    ['$schema', 'propertyNames', 'minimum', 'maximum', 'minLength'].includes(key) ||
    (key === 'additionalProperties' && value === false) ||
    JSON.stringify(value) === '{}';
  const schema = z.toJSONSchema(object, { io: 'input', unrepresentable: 'any' });
  const text = JSON.stringify(schema, (key, value: unknown) => (isNoise(key, value) ? undefined : value));
  return { properties: {}, ...(JSON.parse(text) as ListedTool['inputSchema']) };
}

/** In a tool's output: an object, or a list of them, whose keys explain themselves. */
export const objectOf = <T extends object>(): z.ZodType<T> => z.custom<T>().meta({ type: 'object' });
export const listOf = <T extends object>(): z.ZodType<T[]> => z.array(objectOf<T>());

/** Some models send null for each parameter that they mean to leave out. */
const isGiven = ([, value]: [string, unknown]): boolean => value !== null;

export function tool<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(
  definition: Definition<Input, Output>,
): Tool {
  const { name, description, isReadOnly = false, advice = 'Call debug_status to see where things stand.' } = definition;
  const input = z.strictObject(definition.input);
  return {
    listing: {
      name,
      description,
      inputSchema: schemaOf(input),
      outputSchema: schemaOf(z.object(definition.output).partial()),
      annotations: { readOnlyHint: isReadOnly },
    },
    async call(args, call) {
      // The adapter has masked what it sent. Source files are read here, and output is put together here.
      const shown = <T>(answer: T): T => (call.hidesSecrets ? maskAll(answer) : answer);
      try {
        const parsed = input.safeParse(Object.fromEntries(Object.entries(args).filter(isGiven)));
        if (parsed.success) return success(shown(await definition.run(parsed.data, call)));
        const problems = parsed.error.issues.map(({ path, message }) =>
          path.length > 0 ? `${path.join('.')}: ${message}` : message,
        );
        throw badParameters(name, problems, Object.keys(definition.input));
      } catch (error) {
        return failure(shown(withAdvice(asFailure(error), advice).message));
      }
    },
  };
}
