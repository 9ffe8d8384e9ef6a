import { statfsSync } from "node:fs";
import { z } from "zod";
import { redact } from "../../config/log.ts";
import { messageOf } from "../../errors.ts";
import { procedure } from "../../http/procedures.ts";
import { counted } from "../../tools/wording/index.ts";
import { checkServices, type Finding, findingOf } from "../checks.ts";
import type { Parts } from "../parts.ts";
import { cliCaller, profile } from "./shared.ts";

const MB = 2 ** 20;
const LITTLE_ROOM = 200 * MB;

export function setupProcedures(
  parts: Pick<Parts, "browsers" | "agent" | "settings" | "platforms" | "people" | "chat" | "db" | "home">,
) {
  return {
    "setup.check": procedure(z.object({ profile }), async (asked): Promise<Finding[]> => {
      const { id } = parts.browsers.profiles.get(asked.profile);
      const preamble = parts.agent.preamble(cliCaller(parts, id));
      const [browser, services] = await Promise.all([checkBrowser(parts, id), checkServices(parts.settings, preamble)]);
      const live = services.map((finding) => withConnection(parts, finding));
      return [browser, ...live, ...checkChat(parts), checkDatabase(parts)];
    }),
  };
}

async function checkBrowser({ browsers }: Pick<Parts, "browsers">, name: string): Promise<Finding> {
  try {
    await using _page = await browsers.newPage(name, { background: true });
    const { version = "The browser", mode } = await browsers.status(name);
    return { id: "browser", state: "ok", text: `${version} opens a tab (${mode}, profile ${name}).` };
  } catch (error) {
    return { id: "browser", state: "failed", text: redact(messageOf(error)) };
  }
}

/** A good token does not show a second poller, or a socket that will not open. */
function withConnection({ platforms }: Pick<Parts, "platforms">, finding: Finding): Finding {
  const status = platforms.find(({ name }) => name === finding.id)?.status();
  if (!status || finding.state !== "ok" || (!status.ok && status.connecting)) return finding;
  return findingOf(finding.id, status);
}

function checkChat({
  settings: { telegram, slack },
  people,
  chat,
}: Pick<Parts, "settings" | "people" | "chat">): Finding[] {
  const findings: Finding[] = [];
  if ((telegram.botToken || slack.botToken) && !people.list().some(({ role }) => role === "operator")) {
    const text = "Nobody can approve from chat. Write to the bot while pincer serve runs, then run pincer pair CODE.";
    findings.push({ id: "people", state: "warning", text });
  }
  const { waiting, refused } = chat.outbox.troubles();
  if (waiting > 0) {
    const text = `${counted(waiting, "message")} not delivered yet. They go out once pincer serve reaches their platform.`;
    findings.push({ id: "outbox", state: "warning", text });
  }
  if (refused) {
    const text = `A message to ${refused.conversation} was lost (${refused.problem}). /job JOB shows a report again.`;
    findings.push({ id: "delivery", state: "warning", text });
  }
  return findings;
}

function checkDatabase({ db, home }: Pick<Parts, "db" | "home">): Finding {
  const id = "database";
  let verdict: unknown;
  try {
    verdict = db.$client.query("PRAGMA quick_check(1)").values()[0]?.[0];
  } catch (error) {
    verdict = messageOf(error);
  }
  if (verdict !== "ok") {
    const text = `${home.database} is damaged (${verdict}). Run pincer stop, and restore a backup with pincer restore FILE.`;
    return { id, state: "failed", text };
  }
  const { bavail, bsize } = statfsSync(home.root);
  const room = bavail * bsize;
  if (room >= LITTLE_ROOM) return { id, state: "ok", text: `${home.database} is sound.` };
  const text = `Only ${Math.floor(room / MB)} MB are free for ${home.database}. Make room: jobs pause on a full disk.`;
  return { id, state: room < MB ? "failed" : "warning", text };
}
