// The types that hold text.
import { printable } from '../../text/literals';
import type { Value } from '../../value';
import { rangeOf } from '../collections/arrays';
import { requireValid } from '../collections/collection';
import { jsonText } from '../collections/json';
import { Nodes } from '../collections/walks';
import { type Characters, stringText } from '../scalar-text';
import type { Form, Forms } from './form';

/** Its chunks are chained from the last to the first. */
function builderCharacters(builder: Value): Characters {
  const nodes = new Nodes(builder);
  const chunks = nodes.items(nodes.length('m_ChunkPrevious'), () => nodes.chain('m_ChunkPrevious'));
  return {
    length: builder.field('m_ChunkOffset').number() + builder.field('m_ChunkLength').number(),
    text(limit) {
      let text = '';
      for (let index = chunks.count - 1; index >= 0 && text.length < limit; index--) {
        const chunk = chunks.at(index).value;
        const [characters, used] = [chunk.field('m_ChunkChars'), chunk.field('m_ChunkLength').number()];
        requireValid(builder, used >= 0 && used <= characters.length);
        text += characters.elements.read(Math.min(used, limit - text.length) * 2).toString('utf16le');
      }
      return text;
    },
  };
}

/** A span or a memory of characters reads as the string that it stands for. */
const characterRun: Form = {
  text(value, { format, depth }) {
    const range = value.type.kind === 'named' ? rangeOf(value, value.type) : undefined;
    if (range?.element.kind !== 'named' || range.element.primitive !== 'char') return undefined;
    const { first, length } = range;
    requireValid(value, length >= 0);
    const text = (limit: number): string =>
      length === 0 ? '' : first.read(Math.min(length, limit) * 2).toString('utf16le');
    return stringText({ length, text }, format, depth > 0);
  },
};

function uriText(uri: Value): Value {
  const original = uri.field('_originalUnicodeString');
  return original.isNull ? uri.field('_string') : original;
}

const versionText = (version: Value): string =>
  ['_Major', '_Minor', '_Build', '_Revision']
    .map((name) => version.field(name).number())
    .filter((part) => part >= 0)
    .join('.');

/** Far more than is shown of a text that is cut. */
const jsonBytesRead = 2 ** 15;

/** As the framework's own display, which would take too many steps over a large document. */
const jsonElement: Form = {
  text(element, { format }) {
    const { kind, text } = (format.raw ? undefined : jsonText(element, format.whole ? Infinity : jsonBytesRead)) ?? {};
    if (text === undefined) return undefined;
    const characters = { length: text.length, text: (limit: number) => text.slice(0, limit) };
    const shown = stringText(characters, { ...format, unquoted: true }, true);
    return `ValueKind = ${kind} : "${format.unquoted ? shown : printable(shown)}"`;
  },
};

export const textForms: Forms = {
  'System.Text.StringBuilder': {
    text: (builder, { format, depth }) => stringText(builderCharacters(builder), format, depth > 0),
  },
  'System.Uri': {
    text: (uri, { format, depth }) => stringText(uriText(uri), { ...format, unquoted: true }, depth > 0),
  },
  'System.Version': { text: versionText },
  'System.Text.Json.JsonElement': jsonElement,
  'System.Span`1': characterRun,
  'System.ReadOnlySpan`1': characterRun,
  'System.Memory`1': characterRun,
  'System.ReadOnlyMemory`1': characterRun,
};
