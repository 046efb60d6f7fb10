import { isObject } from '../launch/configuration/shapes';
import { webUrl } from './http/url';

const slashed = (file: string): string => file.replaceAll('\\', '/');

/** A PDB's map from the paths of its documents to URLs. */
export class SourceLink {
  /** The longest path first. */
  private readonly entries: [path: string, url: string][];

  constructor(json: string | undefined) {
    this.entries = Object.entries(documentsIn(json))
      .flatMap(([path, url]): [string, string][] => (typeof url === 'string' ? [[slashed(path), url]] : []))
      .sort(([one], [other]) => other.replace(/\*$/, '').length - one.replace(/\*$/, '').length);
  }

  /** Nothing where the map has no entry, or one that is not http(s). */
  urlOf(documentPath: string): URL | undefined {
    const file = slashed(documentPath);
    for (const [path, url] of this.entries) {
      const isPrefix = path.endsWith('*');
      const start = isPrefix ? path.slice(0, -1) : path;
      if ((isPrefix ? file.slice(0, start.length) : file).toLowerCase() !== start.toLowerCase()) continue;
      const rest = file.slice(start.length).split('/').map(encodeURIComponent).join('/');
      return webUrl(isPrefix ? url.replace('*', () => rest) : url);
    }
    return undefined;
  }
}

function documentsIn(json = '{}'): Record<string, unknown> {
  try {
    const map: unknown = JSON.parse(json);
    return isObject(map) && isObject(map.documents) ? map.documents : {};
  } catch {
    return {};
  }
}
