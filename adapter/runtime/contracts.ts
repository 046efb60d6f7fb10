// From .NET 9 on, a runtime describes its own structures for diagnostic tools, in JSON: the offsets of their fields, some
// constants, and a version for each contract, which is a set of rules for reading them.

type Annotated = number | string | [number | string | number[], string?] | number[];

interface Description {
  types?: Record<string, Record<string, Annotated>>;
  globals?: Record<string, Annotated>;
  contracts?: Record<string, number | string>;
}

/** Keyed by `Type.Field`, `Type.!` for a size, `Global`, or `#Contract`. */
export type Statements = Readonly<Record<string, number>>;

export class Contracts {
  private readonly description: Description;

  constructor(
    json: string,
    /** Gives an entry of the table of addresses that comes with the description. */
    private readonly pointerAt: (index: number) => number,
  ) {
    this.description = JSON.parse(json) as Description;
  }

  /** Takes a key of `Statements`. A global variable gives its address. */
  stated(key: string): number | undefined {
    const { types, globals, contracts } = this.description;
    const [name = '', field] = key.split('.');
    const entry = key.startsWith('#') ? contracts?.[key.slice(1)] : field ? types?.[name]?.[field] : globals?.[name];
    const value = Array.isArray(entry) ? entry[0] : entry;
    if (Array.isArray(value)) return this.pointerAt(value[0] ?? 0);
    // .NET 11 writes a contract's version as `c1`.
    return typeof value === 'string' ? Number(value.replace(/^c/, '')) : value;
  }
}
