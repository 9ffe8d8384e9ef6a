import type { CDPSession } from "puppeteer-core";

interface Credentials {
  username: string;
  password: string;
  /** The one site that gets them: the first that asks, if absent. */
  origin?: string;
}

/** Answers HTTP authentication in a tab; with no credentials, stops doing so. */
export async function answerChallenges(client: CDPSession, credentials: Credentials | undefined): Promise<void> {
  client.removeAllListeners("Fetch.authRequired").removeAllListeners("Fetch.requestPaused");
  if (!credentials) return client.send("Fetch.disable");
  const { username, password } = credentials;
  let { origin } = credentials;
  const tried = new Set<string>();
  client.on("Fetch.requestPaused", ({ requestId }) => {
    client.send("Fetch.continueRequest", { requestId }).catch(() => undefined);
  });
  client.on("Fetch.authRequired", ({ requestId, authChallenge }) => {
    origin ??= authChallenge.origin;
    // A second challenge means that they were wrong.
    const response = authChallenge.origin === origin && !tried.has(requestId) ? "ProvideCredentials" : "CancelAuth";
    tried.add(requestId);
    const authChallengeResponse =
      response === "CancelAuth" ? ({ response } as const) : ({ response, username, password } as const);
    client.send("Fetch.continueWithAuth", { requestId, authChallengeResponse }).catch(() => undefined);
  });
  await client.send("Fetch.enable", { handleAuthRequests: true });
}
