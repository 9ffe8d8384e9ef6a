import { z } from "zod";
import { procedure } from "../../http/procedures.ts";
import { readAddress, writeAddress } from "../address.ts";
import { backUp } from "../backup.ts";
import type { WebConsole } from "../console.ts";
import type { Lifetime } from "../lifetime.ts";
import type { Parts } from "../parts.ts";
import { accessProcedures } from "./access.ts";
import { browserProcedures } from "./browser.ts";
import { callProcedures } from "./calls.ts";
import { historyProcedures } from "./history.ts";
import { jobProcedures } from "./jobs.ts";
import { learnProcedures } from "./learn.ts";
import { libraryProcedures } from "./library.ts";
import { mcpProcedures } from "./mcp.ts";
import { setupProcedures } from "./setup.ts";
import { nothing } from "./shared.ts";
import { spreadsheetProcedures } from "./spreadsheets.ts";
import { terminalProcedures } from "./terminal.ts";
import { unattendedProcedures } from "./unattended.ts";

/**
 * Every procedure of the private API. The client's types are inferred from it, so its functions state no return type.
 */
export type Api = ReturnType<typeof createApi>;

export function createApi(parts: Parts, lifetime: Lifetime, web: WebConsole) {
  return {
    "console.link": procedure(z.object({ local: z.boolean().default(false) }), (asked) => web.link(asked)),
    ...gatewayProcedures(parts, lifetime, web),
    ...libraryProcedures(parts),
    ...callProcedures(parts),
    ...jobProcedures(parts),
    ...spreadsheetProcedures(parts),
    ...historyProcedures(parts),
    ...unattendedProcedures(parts),
    ...accessProcedures(parts),
    ...terminalProcedures(parts),
    ...learnProcedures(parts),
    ...setupProcedures(parts),
    ...mcpProcedures(parts),
    ...browserProcedures(parts),
  };
}

function gatewayProcedures(
  { jobs, chat, db, token, home, clock }: Pick<Parts, "jobs" | "chat" | "db" | "token" | "home" | "clock">,
  lifetime: Lifetime,
  web: Pick<WebConsole, "closeLiveViews">,
) {
  return {
    "gateway.ping": procedure(nothing, () => ({ pid: process.pid })),
    "gateway.stop": procedure(z.object({ onlyIfIdle: z.boolean().default(false) }), ({ onlyIfIdle }) => {
      const busy = jobs.busy() || chat.busy || lifetime.openRequests > 1;
      if (!busy || !onlyIfIdle) lifetime.stop();
      return { stopping: lifetime.stopping };
    }),
    "gateway.backup": procedure(z.object({ path: z.string() }), ({ path }) => backUp(db.$client, path, clock.now())),
    "gateway.replaceToken": procedure(nothing, async () => {
      token.replace();
      const address = readAddress(home);
      if (address) writeAddress(home, { ...address, token: token.value });
      await web.closeLiveViews();
    }),
  };
}
