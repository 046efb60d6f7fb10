// What passes between the engine's thread and the one that downloads.
import type { UrlRules } from '../wildcard';

export interface Order {
  url: string;
  headers: Record<string, string>;
  /** These go to the origin of `url`, and to no other that it redirects to. */
  privateHeaders: Record<string, string>;
  /** Where a redirect may lead. */
  rules: UrlRules;
  /** Whether it and its redirects may reach only public addresses, and the hosts that the rules allow by name. */
  isUntrusted?: boolean;
  seconds: number;
  megabytes: number;
}

/** `unreachable` is a failure before there was a connection. */
export type Result<Bytes = Buffer> =
  | { kind: 'body'; bytes: Bytes }
  | { kind: 'refused'; status: number; reason: string; retryAfterMs?: number }
  | { kind: 'failed' | 'unreachable'; reason: string };

export interface Received {
  kind: 'progress';
  bytes: number;
  total: number | undefined;
}

export interface Numbered<Message> {
  id: number;
  message: Message;
}
