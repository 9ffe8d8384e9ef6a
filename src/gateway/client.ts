import { InputError, PincerError } from "../errors.ts";
import type { Address } from "./address.ts";
import type { Api } from "./api/index.ts";

export type Procedure = keyof Api;
export type InputOf<Name extends Procedure> = Api[Name]["input"]["_zod"]["input"];
export type ResultOf<Name extends Procedure> = Awaited<ReturnType<Api[Name]["run"]>>;

export class GatewayGoneError extends PincerError {}

/** Calls the private API of a running gateway. It imports next to nothing, so that commands start quickly. */
export class Client {
  constructor(readonly address: Address) {}

  async call<Name extends Procedure>(name: Name, input: InputOf<Name>, signal?: AbortSignal): Promise<ResultOf<Name>> {
    const { status, body } = await this.#post(name, input, signal);
    if (status === 200) return body.result as ResultOf<Name>;
    if (status === 401 || status === 503) throw new GatewayGoneError(body.error ?? "");
    throw new (status === 400 || status === 413 ? InputError : PincerError)(body.error ?? "");
  }

  async #post(
    name: string,
    input: unknown,
    signal?: AbortSignal,
  ): Promise<{ status: number; body: { result?: unknown; error?: string } }> {
    const headers = { authorization: `Bearer ${this.address.token}`, "content-type": "application/json" };
    // A plan of many rows may take longer than Bun's five minutes, and a proxy setting must not see the token.
    const request = { method: "POST", headers, body: JSON.stringify(input), signal, timeout: false, proxy: "" };
    try {
      const response = await fetch(`${this.address.url}/api/${name}`, request);
      return { status: response.status, body: await response.json() };
    } catch {
      signal?.throwIfAborted();
      throw new GatewayGoneError(
        "The gateway stopped meanwhile. Nothing is lost: see pincer jobs list. A job that was running goes on at the next pincer serve, or with pincer jobs resume.",
      );
    }
  }
}
