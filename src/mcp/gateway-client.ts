import { type Environment, type Home, homeOf } from "../config/home.ts";
import { PincerError } from "../errors.ts";
import { readAddress } from "../gateway/address.ts";
import { type Client, GatewayGoneError, type InputOf, type Procedure, type ResultOf } from "../gateway/client.ts";
import { connect, findGateway } from "../gateway/connect.ts";

/** What tells the gateway whose conversation a call belongs to. */
export type Identity = InputOf<"mcp.leave">;

/** A gateway that answered this lately is not pinged first, so a run of calls costs one request each. */
const TRUSTED_MS = 1000;

/**
 * An MCP server's client of the gateway. It outlives gateways: each call goes to the one that runs now, or starts one.
 */
export class GatewayClient {
  readonly home: Home;
  #last?: { client: Client; at: number };
  #finding?: Promise<Client>;
  #everConnected = false;

  constructor(private readonly env: Environment) {
    this.home = homeOf(env);
  }

  async call<Name extends Procedure>(name: Name, input: InputOf<Name>, signal?: AbortSignal): Promise<ResultOf<Name>> {
    const client = this.#trusted() ?? (await this.#find());
    try {
      const result = await client.call(name, input, signal);
      this.#last = { client, at: performance.now() };
      return result;
    } catch (error) {
      if (!(error instanceof GatewayGoneError)) throw error;
      this.#last = undefined;
      // Never sent again from here: a click or a write may have happened.
      throw new PincerError(
        "The gateway stopped during this call, which may or may not have been carried out. Its tabs are closed. The next call starts it again: check before you repeat anything.",
      );
    }
  }

  /** A client of the gateway if one is running. This never starts a gateway. */
  running(): Promise<Client | undefined> {
    return findGateway(this.home);
  }

  #trusted(): Client | undefined {
    if (!this.#last || performance.now() - this.#last.at > TRUSTED_MS) return undefined;
    const { client } = this.#last;
    const now = readAddress(this.home);
    return now?.pid === client.address.pid && now.token === client.address.token ? client : undefined;
  }

  #find(): Promise<Client> {
    const find = async (): Promise<Client> => {
      // Only the first connection may replace a passive gateway that has other settings.
      const client = (this.#everConnected && (await this.running())) || (await connect(this.env));
      this.#everConnected = true;
      return client;
    };
    this.#finding ??= find().finally(() => {
      this.#finding = undefined;
    });
    return this.#finding;
  }
}
