import { checkModel, hasModel, type Finding as ModelFinding, type Preamble } from "../agent/index.ts";
import { checkSlack } from "../channels/slack/check.ts";
import { checkTelegram } from "../channels/telegram/check.ts";
import type { ChannelStatus } from "../chat/channel.ts";
import { MINUTE, SECOND } from "../clock.ts";
import type { Settings } from "../config/settings.ts";
import { scratchHome } from "./scratch.ts";

export interface Finding {
  id: string;
  /** Only `failed` is a failure: Pincer works with a warning, and without what is `unset`. */
  state: ModelFinding["state"] | "unset";
  /** What was found and, unless it is ok, what to do. */
  text: string;
}

/** `preamble` is what the running gateway sends to its model. */
type Check = (settings: Settings, preamble?: Preamble) => Promise<Finding[]>;

// A local server may first have to load its model.
const MODEL_TIMEOUT = 3 * MINUTE;

const unset = (id: string, remedy: string): Finding[] => [{ id, state: "unset", text: `Not set up. ${remedy}` }];

export function findingOf(id: string, status: ChannelStatus): Finding {
  return status.ok ? { id, state: "ok", text: status.detail } : { id, state: "failed", text: status.problem };
}

/** What a new installation sends to its model, for a check that has no gateway to ask. */
async function newHomePreamble(): Promise<Preamble> {
  const [{ startGateway }, { cliCaller }] = await Promise.all([import("./index.ts"), import("./api/shared.ts")]);
  using home = scratchHome();
  const { parts, stop } = await startGateway({ env: home.env, passive: true });
  try {
    return parts.agent.preamble(cliCaller(parts, "default"));
  } finally {
    await stop();
  }
}

/** Checks of the services that the settings name. What is not set up is never called. */
export const serviceChecks = {
  async model({ model }, preamble?: Preamble) {
    if (!hasModel(model)) {
      return unset("model", "Commands and recipes work without one. Run pincer init, or set OPENAI_API_KEY.");
    }
    return checkModel(model, preamble ?? (await newHomePreamble()), AbortSignal.timeout(MODEL_TIMEOUT)).then(
      (findings) => findings.map(({ subject, ...found }) => ({ id: subject, ...found })),
      () => [{ id: "model", state: "failed", text: "The model took over 3 minutes to answer. Check OPENAI_BASE_URL." }],
    );
  },

  async telegram(settings) {
    if (!settings.telegram.botToken) return unset("telegram", "Run pincer init, or set TELEGRAM_BOT_TOKEN.");
    return [findingOf("telegram", await checkTelegram(settings))];
  },

  async slack(settings) {
    const { botToken, appToken, signingSecret } = settings.slack;
    if (!(botToken || appToken || signingSecret)) return unset("slack", "Run pincer init, or see docs/slack.md.");
    return [findingOf("slack", await checkSlack(settings))];
  },

  /** No answer is only a warning: the gateway may not be serving yet, and a host often cannot reach its own name. */
  async address({ server: { publicUrl } }) {
    if (!publicUrl) return unset("address", "Sign-in links open only on this machine until PINCER_PUBLIC_URL is set.");
    const options = { signal: AbortSignal.timeout(5 * SECOND), redirect: "manual" } as const;
    const response = await fetch(`${publicUrl}/healthz`, options).catch(() => undefined);
    if (response?.ok) return [{ id: "address", state: "ok", text: `${publicUrl} answers.` }];
    const found = response ? `answers with ${response.status}` : "does not answer";
    const text = `${publicUrl}/healthz ${found}. Start pincer serve, and forward that address to it.`;
    return [{ id: "address", state: "warning", text }];
  },
} satisfies Record<string, Check>;

export async function checkServices(settings: Settings, preamble?: Preamble): Promise<Finding[]> {
  return (await Promise.all(Object.values<Check>(serviceChecks).map((check) => check(settings, preamble)))).flat();
}
