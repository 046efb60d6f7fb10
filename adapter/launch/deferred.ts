/**
 * A promise with its `resolve` and `reject`, as Node 20 has no `Promise.withResolvers`. A rejection that is never
 * awaited is not an error.
 */
export class Deferred<T = void> {
  resolve: (value: T) => void = () => undefined;
  reject: (reason: Error) => void = () => undefined;
  readonly promise = new Promise<T>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });

  constructor() {
    this.promise.catch(() => undefined);
  }
}

/** The outcome of `work`, unless it takes longer than `seconds`. */
export async function within<T>(seconds: number, work: Promise<T>, tooLate: () => Error): Promise<T> {
  const longestTimer = 2 ** 31 - 1;
  const limit = new Deferred<never>();
  const timer = setTimeout(() => limit.reject(tooLate()), Math.min(seconds * 1000, longestTimer));
  try {
    return await Promise.race([work, limit.promise]);
  } finally {
    clearTimeout(timer);
  }
}
