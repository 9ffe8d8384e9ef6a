import type { Dice } from "./time.ts";

/** Each fault, with the highest chance that it has of striking where it can. */
const RATES = {
  "429": 0.3,
  "throttling in a 200": 0.2,
  "5xx before the commit": 0.3,
  "5xx after the commit": 0.4,
  refusal: 0.4,
  "bad row": 0.3,
  "time-out": 0.2,
  "write that lands after its time-out": 0.8,
  "dropped connection": 0.2,
  "repeat by Chrome": 0.6,
  "200 that changed nothing": 0.2,
  "stale read": 0.9,
  rounding: 0.3,
  "change by someone else": 0.3,
  "shifting list": 0.6,
  "rival with the same SKU": 0.2,
  "switched store": 0.6,
  "restored backup": 0.15,
  "rotated CSRF token": 0.5,
  "expired login": 0.08,
  "lost browser": 0.08,
  "killed gateway": 0.12,
  "stopped gateway": 0.05,
  "full disk": 0.08,
  pause: 0.1,
  cancel: 0.04,
};

export type Fault = keyof typeof RATES;
export const FAULTS = Object.keys(RATES) as Fault[];

/** A schedule has only some kinds of fault, since rare meetings of two are lost in a storm of all. */
export class Faults {
  readonly struck = new Set<Fault>();
  /** How many more may strike, so that every job can end. */
  budget = 0;
  readonly #rates: Map<Fault, number>;

  /** `only` chooses the kinds, in place of the dice. */
  constructor(
    private readonly dice: Dice,
    only?: Fault[],
  ) {
    const share = dice.pick([0.1, 0.25, 0.25, 0.5]);
    const chosen = only ?? FAULTS.filter((fault) => dice.chance(/stale|Chrome|lands/.test(fault) ? 0.6 : share));
    this.#rates = new Map(chosen.map((fault) => [fault, RATES[fault] * dice.pick([0.3, 1])]));
  }

  strike(fault: Fault) {
    if (this.budget <= 0 || !this.dice.chance(this.#rates.get(fault) ?? 0)) return false;
    if (fault !== "stale read") this.budget--;
    this.struck.add(fault);
    return true;
  }
}
