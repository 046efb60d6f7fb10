/** Differences between versions that programs can see, each with the first version that has it. Later ones keep it. */
export const behaviours = {
  /** A floating-point number that is out of an integer's range converts to the nearest end of that range. */
  saturatingConversions: 9,
} satisfies Record<string, number>;

export type Behaviour = keyof typeof behaviours;
