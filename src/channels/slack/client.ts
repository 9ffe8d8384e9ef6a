import type { Logger, webApi } from "@slack/bolt";
import { DeliveryError, type IncomingFile } from "../../chat/channel.ts";
import { MINUTE, SECOND } from "../../clock.ts";
import type { Settings } from "../../config/settings.ts";
import { checkDownloadSize } from "../files.ts";
import { downloadFile } from "./download.ts";

type Bolt = typeof import("@slack/bolt");
type TokenName = "SLACK_BOT_TOKEN" | "SLACK_APP_TOKEN";

const RESPONSE_HOST = "https://hooks.slack.com";
const BAD_TOKEN = /^(invalid_auth|not_authed|account_inactive|token_revoked|token_expired|not_allowed_token_type)$/;
const PASSING = /^(rate_?limited|internal_error|fatal_error|service_unavailable|request_timeout|team_added_to_org)$/;

/** Slack said no, with one of its error codes. */
export class Refusal extends DeliveryError {
  constructor(
    readonly code: string,
    remedy = "",
  ) {
    super(`Slack refused: ${code}.${remedy}`, "never");
  }
}

export class SlackClient {
  readonly #apiUrl: string;
  #web?: webApi.WebClient;

  constructor(private readonly settings: Settings["slack"]) {
    this.#apiUrl = settings.apiUrl ?? "https://slack.com/api";
  }

  /** Calls Slack's Web API, and turns any failure into a `DeliveryError`. */
  async call<T>(request: (web: webApi.WebClient) => Promise<T>, token: TokenName = "SLACK_BOT_TOKEN"): Promise<T> {
    if (!this.settings.botToken) throw new DeliveryError("Slack has no bot token. Set SLACK_BOT_TOKEN.", "later");
    const bolt = await import("@slack/bolt");
    this.#web ??= new bolt.webApi.WebClient(this.settings.botToken, this.options(bolt));
    try {
      return await request(this.#web);
    } catch (error) {
      throw this.#failure(bolt, error, token);
    }
  }

  /** The client's options: no retries, since the outbox makes those, and no log, which would hold whole messages. */
  options({ LogLevel }: Bolt): webApi.WebClientOptions {
    const ignore = (): void => {};
    const logger: Logger = {
      ...{ debug: ignore, info: ignore, warn: ignore, error: ignore, setLevel: ignore, setName: ignore },
      getLevel: () => LogLevel.ERROR,
    };
    const retryConfig = { retries: 0 };
    return { slackApiUrl: this.#apiUrl, retryConfig, rejectRateLimitedCalls: true, timeout: MINUTE, logger };
  }

  async download(file: IncomingFile, signal: AbortSignal): Promise<Uint8Array> {
    checkDownloadSize(file, file.size);
    // A file from another workspace arrives as a bare id.
    const address = URL.canParse(file.id) ? file.id : await this.#addressOf(file.id);
    const slack = { apiOrigin: new URL(this.#apiUrl).origin, token: this.settings.botToken };
    return downloadFile(file, address, slack, signal);
  }

  /** Answers a slash command, to its sender alone. It works also where the bot is no member. */
  async respond(address: string, text: string): Promise<void> {
    if (![RESPONSE_HOST, new URL(this.#apiUrl).origin].includes(URL.parse(address)?.origin ?? "")) return;
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ text }) };
    await fetch(address, { ...request, redirect: "manual", signal: AbortSignal.timeout(MINUTE) });
  }

  async #addressOf(id: string): Promise<string> {
    const { file } = await this.call((web) => web.files.info({ file: id }));
    return file?.url_private_download ?? file?.url_private ?? "";
  }

  #failure({ webApi }: Bolt, error: unknown, token: TokenName): DeliveryError {
    if (error instanceof webApi.WebAPIRateLimitedError) {
      return new DeliveryError("Slack asks Pincer to slow down.", "later", error.retryAfter * SECOND);
    }
    // A proxy's error page also arrives as a platform error, with the page for its code.
    if (!(error instanceof webApi.WebAPIPlatformError && /^\w+$/.test(error.data.error))) {
      const { host } = new URL(this.#apiUrl);
      return new DeliveryError(`Cannot reach Slack at ${host}. Check the network and SLACK_API_URL.`, "later");
    }
    const code = error.data.error;
    if (BAD_TOKEN.test(code)) {
      return new DeliveryError(`Slack refuses ${token} (${code}). Copy it from the app's settings.`, "later");
    }
    if (PASSING.test(code)) return new DeliveryError(`Slack is failing (${code}).`, "later");
    if (code === "missing_scope") return new Refusal(code, " Give the app the scopes in docs/slack-manifest.yaml.");
    return new Refusal(code, code === "not_in_channel" ? " Invite the app to the channel." : "");
  }
}
