// The parameters that several tools have, and how they are read.
import { z } from 'zod';
import { needsOneOf } from '../../errors/mcp';
import type { WantedBreakpoint, Where } from '../breakpoints';

export const text = z.string().min(1);
export const whole = z.int().min(0);
export const positive = z.int().min(1);

export const sessionId = positive.optional();
export const threadId = whole.optional();
/** A timer cannot wait longer than this. The default is half of what MCP clients wait by default. */
export const timeoutMs = whole.max(2 ** 31 - 1).default(30_000);

export const place = {
  sourceFile: text.optional(),
  line: positive.optional(),
  column: positive.optional(),
  functionName: text.optional(),
  expression: text.optional(),
};

export const counting = {
  condition: z.string().optional(),
  hitCondition: z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string()).optional(),
};

export const breakpoint = z.strictObject({
  ...place,
  ...counting,
  logMessage: z.string().optional(),
  allowSideEffects: z.boolean().optional(),
});

export const surroundings = {
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  cwd: text.optional().describe("Default: the project's or the program's folder"),
};

export const launchKeys = z.record(z.string(), z.unknown()).optional().describe('Other launch.json keys');

export function whereOf(asked: z.output<z.ZodObject<typeof place>>): Where {
  const { sourceFile, line, column, functionName, expression } = asked;
  if (expression !== undefined && (sourceFile ?? line ?? functionName) !== undefined)
    throw needsOneOf('a place', 'expression');
  if (expression !== undefined) return { expression };
  if (functionName !== undefined && sourceFile === undefined && line === undefined) return { functionName };
  if (functionName === undefined && sourceFile !== undefined && line !== undefined) return { sourceFile, line, column };
  throw needsOneOf('sourceFile and line', 'functionName');
}

export function breakpointOf(asked: z.output<typeof breakpoint>): Omit<WantedBreakpoint, 'id'> {
  const { condition, hitCondition, logMessage, allowSideEffects } = asked;
  return { where: whereOf(asked), trigger: { condition, hitCondition, logMessage, allowSideEffects } };
}
