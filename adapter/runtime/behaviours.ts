/** Differences between versions that programs can see, each with the first version that has it. Later ones keep it. */
export const behaviours = {
  /** A floating-point number that is out of an integer's range converts to the nearest end of that range. */
  saturatingConversions: 9,
  /** The same for a byte, a short or a char. Before, it converts to an `int`, whose upper bits are dropped. */
  saturatingSmallConversions: 11,
  /** A `ulong` becomes a `double` in one rounding. */
  exactUnsignedToDouble: 9,
  /** An unsigned integer becomes a `float` in one rounding. */
  exactUnsignedToFloat: 10,
  /** A `decimal` and a floating-point number convert to the nearest of the other. Before, digits are lost on the way. */
  exactDecimalConversions: 11,
  /** `Vector4.Dot` sums as its IL says. Before, the JIT has code of its own for it. */
  dotProductByIl: 9,
  /** SOS tells where each type's statics are. Before, it tells only of each module's. */
  staticsByType: 9,
  /** `Monitor` is managed code over `Lock`, and ICorDebug reports every monitor as free. */
  managedMonitors: 11,
  /** A method that returns a task is compiled a second time, for runtime-async code that awaits it. */
  asyncVersions: 11,
} satisfies Record<string, number>;

export type Behaviour = keyof typeof behaviours;
