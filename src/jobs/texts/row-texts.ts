import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import type { JobContext } from "../context.ts";
import type { Job } from "../job.ts";
import type { PlanProgress } from "../plan/progress.ts";
import type { Basis, Change } from "../recipe/change.ts";
import type { Recipe } from "../recipe/schema.ts";
import { tokensIn } from "./request.ts";
import { type Order, Writing } from "./writing.ts";

/** One question to the model, with no tools and no history. Its tokens count for the conversation. */
export type AskModel = (
  conversation: string,
  instructions: string,
  data: string,
  signal: AbortSignal,
) => Promise<string>;

export interface TextOptions {
  /** The estimate of tokens for `texts` that a person has agreed to. */
  textTokens?: number;
  /** A job whose texts are used again where their source is the same. */
  textsOf?: string;
}

export function hasTexts({ texts = {} }: Recipe): boolean {
  return Object.keys(texts).length > 0;
}

/** A recipe's `texts` in one plan: each row orders its own, the model writes them all, and each row collects them. */
export class RowTexts {
  readonly #orders = new Map<string, Order>();
  readonly #known: Map<string, string>;
  readonly #askModel: AskModel;

  constructor(
    private readonly context: Pick<JobContext, "askModel" | "journal" | "unplannedTexts">,
    private readonly job: Job,
    private readonly change: Change,
    private readonly options: TextOptions,
  ) {
    if (!context.askModel) throw new InputError(message("texts.noModel"));
    this.#askModel = context.askModel;
    const earlier = options.textsOf && context.journal.part(options.textsOf, "texts");
    this.#known = new Map(Object.entries(earlier || {}));
  }

  /** Notes the texts that a row needs. Throws InputError for a row that has nothing to write from. */
  async order(basis: Basis): Promise<void> {
    for (const [, order] of await this.#ordersOf(basis)) this.#orders.set(order.digest, order);
  }

  async write(progress: PlanProgress, signal: AbortSignal): Promise<void> {
    const { journal, unplannedTexts } = this.context;
    const { id, conversation } = this.job;
    const paidFor = new Map([...(unplannedTexts.get(conversation) ?? []), ...this.#known]);
    unplannedTexts.delete(conversation);
    this.#known.clear();
    for (const [digest, text] of paidFor) if (this.#orders.has(digest)) this.#known.set(digest, text);
    const orders = [...this.#orders.values()].filter(({ digest }) => !this.#known.has(digest));
    const writing = new Writing(orders, {
      ask: (instructions, data) => this.#askModel(conversation, instructions, data, signal),
      take: ({ digest }, text) => this.#known.set(digest, text),
      onProgress: (written) => progress.write(written, orders.length),
      approvedTokens: this.options.textTokens,
    });
    await writing.run().catch((error: unknown) => {
      unplannedTexts.set(conversation, this.#known);
      throw error;
    });
    journal.setPart(id, "texts", Object.fromEntries(this.#known));
  }

  /** Adds the row's texts to its own variables. They are found by what they were written from, never by position. */
  async collect(basis: Basis): Promise<void> {
    for (const [name, { digest }] of await this.#ordersOf(basis)) {
      const text = this.#known.get(digest);
      if (text === undefined) throw new InputError(message("texts.unanswered"));
      basis.own = { ...basis.own, [name]: text };
    }
  }

  async #ordersOf(basis: Basis): Promise<[string, Order][]> {
    const orders: [string, Order][] = [];
    for (const [name, text] of Object.entries(this.change.recipe.texts ?? {})) {
      const instruction = String(await this.change.render(text.instruction, { record: {} }));
      const source = await this.change.render(text.from, basis);
      if (isEmpty(source)) throw new InputError(message("texts.noSource"));
      const digest = Bun.SHA256.hash(JSON.stringify([name, instruction, source]), "base64url");
      orders.push([name, { digest, instruction, source, tokens: tokensIn(JSON.stringify(source)) }]);
    }
    return orders;
  }
}

function isEmpty(source: unknown): boolean {
  return Array.isArray(source) || isRecord(source) ? Object.values(source).every(isEmpty) : !`${source ?? ""}`.trim();
}
