/** In hits that reach the debugger. */
const Wait = { first: 50, factor: 4, longest: 12_800, beforeNotice: 3200 };
/**
 * In hits that a filter saves. It costs a little to arm it for each run of the program, and much to take a thread past
 * it after a hit that it has not saved.
 */
const Credit = { first: 200, most: 1000, perRun: 0.1, perHit: 3 };
/** After so many runs without a hit, a filter gives up its room. The next hit brings it back. */
const mostIdleRuns = 50;

/** Decides when a breakpoint is worth a filter: once it has had many hits, and for as long as the filter saves some. */
export class Heat {
  private wait = Wait.first;
  private left = Wait.first;
  private credit = Credit.first;
  private idleRuns = 0;

  /** Counts a hit, and tells whether the breakpoint is hot. */
  hit(): boolean {
    this.idleRuns = 0;
    if (this.left <= 0) this.credit -= Credit.perHit;
    return --this.left <= 0;
  }

  /** There can be no filter now. That may change, as when a static is initialised. True once, when that has come to cost seconds. */
  refused(): boolean {
    const isCostly = this.wait === Wait.beforeNotice;
    this.coolDown();
    return isCostly;
  }

  earn(passes: number): void {
    if (passes > 0) this.idleRuns = 0;
    this.credit = Math.min(this.credit + passes, Credit.most);
    if (this.credit === Credit.most) this.wait = Wait.first;
  }

  /** Pays for one run. False if the filter is to be given up for a while. */
  spend(): boolean {
    if (this.left > 0 || ++this.idleRuns > mostIdleRuns) return false;
    this.credit -= Credit.perRun;
    if (this.credit < 0) this.coolDown();
    return this.left <= 0;
  }

  private coolDown(): void {
    this.left = this.wait = Math.min(this.wait * Wait.factor, Wait.longest);
    this.credit = Credit.first;
  }
}
