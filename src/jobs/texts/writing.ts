import { InputError, PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { inParallel } from "../parallel.ts";
import { instructionsFor, newIds, textsIn, tokensIn } from "./request.ts";

/** One text to write. Rows with the same instruction and source share it. */
export interface Order {
  /** Stands for the instruction and the source. */
  digest: string;
  instruction: string;
  source: unknown;
  /** About how many tokens the source takes. */
  tokens: number;
}

export interface WritingParts {
  ask(instructions: string, data: string): Promise<string>;
  /** Takes each text as it arrives. */
  take(order: Order, text: string): void;
  /** Hears how many orders have been dealt with. */
  onProgress(written: number): void;
  /** The estimate that a person has agreed to. */
  approvedTokens?: number;
}

/** The model would use more tokens than anybody has agreed to. Planning again with `textTokens` goes ahead. */
export class CostlyTexts extends PincerError {
  constructor(
    readonly count: number,
    readonly tokens: number,
    readonly instructions: string[],
  ) {
    super(message("texts.costly", { count, tokens }));
  }
}

const FREE_TOKENS = 50_000;
/** How far past an approved estimate the writing may go before it asks again. */
const MARGIN = 1.5;
const MOST_IN_REQUEST = 40;
/** The most tokens of source text in one request. With the reply, that fits a context of 4,096. */
const MOST_TOKENS_IN_REQUEST = 1500;
/** An id, and the JSON around an item. */
const TOKENS_AROUND = 10;
const AT_ONCE = 3;
/** Enough to halve a full request down to one row, and to try a few of those. */
const MOST_FAILURES_IN_A_ROW = 20;

const sizeOf = ({ tokens }: Order): number => tokens + TOKENS_AROUND;
const sum = (numbers: number[]): number => numbers.reduce((total, one) => total + one, 0);

/** Has the model write texts, many in a request, within the tokens that are allowed. */
export class Writing {
  readonly #open: Set<Order[]>;
  #spent = 0;
  /** The sizes of the sources that were answered, and of those answers. */
  readonly #answered = { sources: 0, replies: 0 };
  #written = 0;
  #failuresInARow = 0;

  constructor(
    private readonly orders: Order[],
    private readonly parts: WritingParts,
  ) {
    this.#open = new Set(
      Map.groupBy(orders, ({ instruction }) => instruction)
        .values()
        .flatMap(batchesOf),
    );
  }

  async run(): Promise<void> {
    const [first, ...rest] = this.#open;
    // The first reply shows how long the texts are, before much is spent.
    if (first) await this.#write(first);
    await inParallel(rest.values(), AT_ONCE, (batch) => this.#write(batch));
  }

  /** A reply that cannot be trusted is dropped whole, and its rows are asked for again in halves. */
  async #write(batch: Order[]): Promise<void> {
    this.#checkCost();
    const texts = await this.#ask(batch);
    this.#open.delete(batch);
    this.#failuresInARow = texts ? 0 : this.#failuresInARow + 1;
    if (this.#failuresInARow >= MOST_FAILURES_IN_A_ROW) throw new InputError(message("texts.unusable"));
    if (!texts && batch.length > 1) {
      const halves = [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)];
      for (const half of halves) this.#open.add(half);
      for (const half of halves) await this.#write(half);
      return;
    }
    for (const [at, order] of batch.entries()) {
      const text = texts?.[at];
      if (text) this.parts.take(order, text);
    }
    this.#written += batch.length;
    this.parts.onProgress(this.#written);
  }

  async #ask(batch: Order[]): Promise<string[] | undefined> {
    const ids = newIds(batch.length);
    const instructions = instructionsFor(batch[0]?.instruction ?? "");
    const data = JSON.stringify(batch.map(({ source }, at) => ({ id: ids[at], source })));
    const reply = await this.parts.ask(instructions, data);
    const texts = textsIn(reply, ids);
    this.#spent += tokensIn(instructions + data + reply);
    if (texts) this.#answered.sources += sum(batch.map(sizeOf));
    if (texts) this.#answered.replies += tokensIn(reply);
    return texts;
  }

  /** Until the model has answered, a text is taken to be as long as its source. */
  #checkCost(): void {
    const { sources, replies } = this.#answered;
    const growth = sources > 0 ? replies / sources : 1;
    const costOf = (batch: Order[]): number =>
      tokensIn(instructionsFor(batch[0]?.instruction ?? "")) + sum(batch.map(sizeOf)) * (1 + growth);
    const tokens = this.#spent + sum(Array.from(this.#open, costOf));
    if (tokens <= Math.max(FREE_TOKENS, (this.parts.approvedTokens ?? 0) * MARGIN)) return;
    const instructions = [...new Set(this.orders.map(({ instruction }) => instruction))];
    throw new CostlyTexts(this.orders.length, Math.ceil(tokens / 1000) * 1000, instructions);
  }
}

function batchesOf(orders: Order[]): Order[][] {
  const batches: Order[][] = [];
  let tokens = Infinity;
  for (const order of orders) {
    tokens += sizeOf(order);
    const last = batches.at(-1);
    if (last && last.length < MOST_IN_REQUEST && tokens <= MOST_TOKENS_IN_REQUEST) last.push(order);
    else {
      batches.push([order]);
      tokens = sizeOf(order);
    }
  }
  return batches;
}
