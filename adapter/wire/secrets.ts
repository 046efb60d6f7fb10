// Tells what is plainly a credential, by its shape or by its name. This guards against accidents: an expression that
// takes a secret apart can still show its pieces.

export const hidden = '[hidden]';

/** Each matches the secret alone. No repetition is unbounded where it could be tried from many starts. */
const shapes = [
  // Tokens that their issuers make recognisable.
  /\beyJ[\w-]{8,4000}\.[\w-]{2,}(\.[\w-]*)*/,
  /\b(gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|npm_[A-Za-z\d]{36}|oy2[a-z\d]{43}|hf_[A-Za-z\d]{30,})/,
  /\b((AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}|ya29\.[\w-]{20,}|xox[abeprs]-[A-Za-z\d-]{10,}|SG\.[\w-]{20,24}\.[\w-]{40,})/,
  /\b([sr]k_(live|test)_[A-Za-z\d]{10,}|whsec_[A-Za-z\d+/=]{20,}|sk-(?=[\w-]{0,200}\d)[\w-]{20,})/,
  // The password in a URL.
  /(?<=:\/\/[^\s:/@"]{0,200}:)(?!\{)[^\s/@"]{1,200}(?=@)/,
  // What follows the name of a scheme, unless that is a word.
  /(?<=\b[Bb]earer )(?=[\w.~+/-]{0,200}[\d_.-]\w|[\w~+/]{24})[\w.~+/-]{6,}=*/,
  /(?<=\bBasic )(?=[A-Za-z\d+/]{1,200}[a-z][A-Z\d=])([A-Za-z\d+/]{4}){2,}[A-Za-z\d+/]{2}[A-Za-z\d+/=]{2}(?![\w=])/,
].map(({ source }) => source);

const settings =
  'password|passwd|account_?key|shared_?access_?(?:key|signature)|client_?secret|api[_-]?key|(?:access|refresh)_?token|secret_?access_?key';
/** Code such as `"Password=" + word` or `$"Password={word}"` holds none. */
const quoted = String.raw`'[^'\n]{1,400}'|\\"[^"\n]{1,400}"|"(?![\s+,);])[^"\n]{1,400}"`;
const bare = (enders: string): string => String.raw`(?![=>{\s])(?:[^"\\\r\n${enders}]|\\[^rn"])+`;
const schemes = '(?:Basic|Bearer|Digest|Negotiate|NTLM|Token|ApiKey|SharedKey|AWS4-HMAC-SHA256) ';
/** As HTTP, JSON or a `KeyValuePair` has it. */
const afterHeader = String.raw`(?:\\?"\]? ?[:=,] ?(?:\{|\[?\\?")|: ?|(?<=\[[\w-]+), )`;

/** Each has what names the secret as its first group, which stays. */
const named = [
  String.raw`([?&](?:${settings}|sig)=)${bare(String.raw`&\s`)}`,
  String.raw`(; ?(?:${settings}|pwd)=|;(?:${settings}|pwd) ?= ?)(?:${quoted}|(?<=pwd=)\{[^}\n]{1,400}\}|${bare(';')})`,
  String.raw`((?:${settings})=|\bpwd=(?![/~]|\w:))(?:${quoted}|${bare(String.raw`;&\s`)})`,
  String.raw`(--(?:${settings}) )(?!-)${bare(String.raw`\s`)}`,
  String.raw`((?:${settings})\\?"\]? ?[:=] ?\\?")${bare('')}`,
  String.raw`((?:${settings}) = ")${bare('')}`,
  String.raw`(\b(?:authorization|x-api-key)${afterHeader}(?:${schemes})?)(?!${schemes})(?=[^\s"]{0,200}[\d=]|(?<=${schemes}|"))${bare(String.raw`\]}`)}`,
  String.raw`(\bcookie${afterHeader})(?=[^\s"=]{1,200}=)${bare(String.raw`\]}`)}`,
];

const keyEdge = String.raw`-----(?:BEGIN|END) [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----`;
export const privateKeyStart = new RegExp(keyEdge.replace('(?:BEGIN|END)', 'BEGIN'));
/** Up to its end, or as far as its lines go where the text was cut. */
const privateKey = String.raw`(${privateKeyStart.source})([^]{0,16000}?(?=${keyEdge})|(?:(?:\s|\\[rn]){0,40}(?:[A-Za-z\d+/=]{16,}|\[hidden\]))+(?:(?:\\[rn])+[A-Za-z\d+/=]+)?)`;

let patterns: { shapes: RegExp; named: RegExp[]; privateKey: RegExp } | undefined;

const changedValue = String.raw`"(?:[^"\\]|\\.){0,400}"|[^\s"]{1,400}?(?=\.?(?:\s|$))`;
const change = new RegExp(` changed from (${changedValue}) to (${changedValue})`, 'g');

/** What a data breakpoint says of a variable that is named as a credential. */
const maskChanges = (text: string): string =>
  text.replace(change, (whole, from: string, to: string, start: number) =>
    namesSecret(text.slice(0, start), to) ? ` changed from ${maskValue(from)} to ${maskValue(to)}` : whole,
  );

export const tellsSecretChange = (text: string): boolean =>
  text
    .split(' changed from ')
    .slice(0, -1)
    .some((before) => namesSecret(before));

/** The text keeps its lines. */
export function maskSecrets(text: string): string {
  patterns ??= {
    shapes: new RegExp(shapes.join('|'), 'g'),
    named: named.map((source) => new RegExp(source, 'gi')),
    privateKey: new RegExp(privateKey, 'g'),
  };
  const withoutKeys = maskChanges(text).replace(
    patterns.privateKey,
    (_, start: string, key: string) => start + key.replace(/[^\r\n]+/g, hidden),
  );
  const hide = (whole: string, name: string): string =>
    whole.startsWith(hidden.slice(0, -1), name.length) ? whole : name + hidden;
  return patterns.named
    .reduce((masked, pattern) => masked.replace(pattern, hide), withoutKeys)
    .replace(patterns.shapes, hidden);
}

const secretName = new RegExp(String.raw`(?:${settings}|authorization|private_?key)$`, 'i');
const cookieName = /cookies?$/i;

/** Whether a variable, a key or an expression is named as a credential. Not every cookie is one of HTTP's. */
export function namesSecret(name: string, value = ''): boolean {
  const last = name
    .slice(-200)
    .replace(/(\.(ToString|Trim|First|FirstOrDefault|Single)\(\)|\.(Value|Parameter)|\[\d+\]|[!?\s])+$/, '');
  const word = last.replace(/["\]]+$/, '');
  if (secretName.test(word) || /Cookies\["[^"]*"\]$/.test(last)) return true;
  return (
    cookieName.test(word) && (word !== last || /(^|\.|Header|_|Set)Cookies?$/.test(word) || /^"[^\s"=]+=/.test(value))
  );
}

const literal = /"(?:[^"\\]|\\.)+"|""/g;
/** A number, a flag or a count, or the name of a type. */
const saysNothing = /^(null|true|false|-?\d{1,4}|\{?Count = \d+\}?|\{[A-Za-z][\w.<>, ]*(\[\d*\])?\}|<error: .*|)$/s;

/** The text of a value that is known to be a credential. `type` tells a type's name from what its `ToString` gives. */
export function maskValue(value: string, type = ''): string {
  const inner = value.replace(/^\{(.*)\}$/s, '$1');
  const isName = inner !== value && !value.startsWith('{Count');
  if (saysNothing.test(value) && (!isName || type.includes(inner.replace(/\[\d*\]$/, '')))) return value;
  const scheme = (text: string): string => new RegExp(`^${schemes}`, 'i').exec(text)?.[0] ?? '';
  if (!value.includes('"')) return inner === value ? scheme(value) + hidden : `{${scheme(inner)}${hidden}}`;
  return value.replace(literal, (text) => (text === '""' ? text : `"${scheme(text.slice(1))}${hidden}"`));
}

/** Masks every text in a message. An object with a `name` and a `value` is a variable. */
export function maskAll<T>(data: T): T {
  if (typeof data === 'string') return maskSecrets(data) as T;
  if (Array.isArray(data)) return data.map(maskAll) as T;
  if (typeof data !== 'object' || data === null) return data;
  const masked = Object.fromEntries(Object.entries(data).map(([key, member]) => [key, maskAll(member as unknown)]));
  const { name, value, type } = masked as { name?: unknown; value?: unknown; type?: string };
  if (typeof name === 'string' && typeof value === 'string' && namesSecret(name, value))
    masked.value = maskValue(value, type);
  return masked as T;
}
