import { stripVTControlCharacters } from 'node:util';
import { addressesIn } from '../../launch/listening';

const longestLine = 1000;

/** Finds the addresses of a web program in its output, wherever the pieces of that happen to end. */
export class ListeningWatch {
  private readonly known = new Set<string>();
  private readonly unfinished = new Map<string | undefined, string>();

  /** Those that this piece is the first to name. */
  addressesIn(output: string, stream: string | undefined): string[] {
    const text = (this.unfinished.get(stream) ?? '') + output;
    const end = text.lastIndexOf('\n') + 1;
    this.unfinished.set(stream, text.slice(Math.max(end, text.length - longestLine)));
    if (!text.includes('Now listening on')) return [];
    const found = addressesIn(stripVTControlCharacters(text.slice(0, end)));
    return found.filter((address) => !this.known.has(address) && this.known.add(address));
  }
}
