/** Timers on a time that advances only when a test says so. */
export class VirtualClock {
  private timers: { dueAt: number; callback: () => void }[] = [];

  constructor(public time: number) {}

  now = () => this.time;

  setTimer = (callback: () => void, delayMs: number) => {
    const timer = { dueAt: this.time + Math.max(0, delayMs), callback };
    this.timers.push(timer);
    this.timers.sort((a, b) => a.dueAt - b.dueAt);
    return () => {
      this.timers = this.timers.filter((other) => other !== timer);
    };
  };

  /** Runs the earliest timer that is due by `endTime`. If there is none, advances to `endTime` and returns false. */
  runNextTimer(endTime: number): boolean {
    const timer = this.timers[0] && this.timers[0].dueAt <= endTime ? this.timers.shift() : undefined;
    this.time = Math.max(this.time, timer?.dueAt ?? endTime);
    timer?.callback();
    return timer !== undefined;
  }
}
