/** What a client may send, over DAP or MCP. docs/limits.md states each figure. */
export const limits = {
  messageBytes: 16 * 1024 * 1024,
  messageDepth: 64,
  /** Of an expression, a new value, a condition, a log message or a name. */
  typedCharacters: 32_768,
};

export function nestsTooDeeply(value: unknown, room = limits.messageDepth): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((inner) => nestsTooDeeply(inner, room - 1));
}
