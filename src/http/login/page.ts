import { readFileSync } from "node:fs";
import { join } from "node:path";
import { html, raw } from "hono/html";
import { type Code, type Language, message, worded } from "../../messages/index.ts";
import { scriptWords } from "./words.ts";

type Html = ReturnType<typeof html>;

export async function buildScript(): Promise<string> {
  const { outputs } = await Bun.build({ entrypoints: [join(import.meta.dir, "client/main.ts")], minify: true });
  return new Blob(outputs).text();
}

export function contentPolicy(nonce: string): string {
  const own = `script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; connect-src 'self'`;
  return `default-src 'none'; ${own}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;
}

interface PageOptions {
  nonce: string;
  language: Language;
  /** The console's page that the person came from. */
  returnTo?: string;
}

function layout({ nonce, language }: PageOptions, body: Html): Html {
  return html`<!doctype html>
    <html lang="${language}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content" />
        <meta name="robots" content="noindex" />
        <title>${worded(message("live.title"), language)} · Pincer</title>
        <link rel="icon" href="data:," />
        <style nonce="${nonce}">${raw(readFileSync(join(import.meta.dir, "page.css"), "utf8"))}</style>
      </head>
      <body data-words="${scriptWords(language)}">${body}</body>
    </html>`;
}

function returnLink({ returnTo, language }: PageOptions): Html | undefined {
  return returnTo
    ? html`<a id="return" href="${returnTo}">${worded(message("live.toConsole"), language)}</a>`
    : undefined;
}

export function refusedPage(reason: string, options: PageOptions): Html {
  const title = worded(message("live.badLink"), options.language);
  return layout(
    options,
    html`<main id="card"><small>Pincer</small><h1>${title}</h1><p>${reason}</p>${returnLink(options)}</main>`,
  );
}

const icon = (path: string): Html => html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}" /></svg>`;

export function viewPage(options: PageOptions & { existingTab: boolean; script: string }): Html {
  const { existingTab, script, nonce, language, returnTo } = options;
  const say = (code: Code): string => worded(message(code), language);
  const toConsole = say("live.toConsole");
  return layout(
    options,
    html`<main id="card">
        <small>Pincer</small>
        <h1 id="title">${say(existingTab ? "live.showTitle" : "live.signInTitle")}</h1>
        <p id="text" role="status">${say(existingTab ? "live.showText" : "live.signInText")}</p>
        <button id="open" class="primary">${say("live.open")}</button>
        <small id="once">${say("live.once")}</small>
        ${returnLink(options)}
      </main>
      <main id="view" hidden>
        <header>
          <button id="back" class="icon" aria-label="${say("live.back")}">${icon("M15 5l-7 7 7 7")}</button>
          <button id="reload" class="icon" aria-label="${say("live.reload")}">${icon("M19 12a7 7 0 1 1-2.5-5.4M17.5 3v4.5H13")}</button>
          <div id="address"><strong id="host">${say("live.opening")}</strong><small id="remark"></small></div>
          <button id="done" class="primary">${say("live.done")}</button>
          ${returnTo && html`<a id="leave" class="icon" href="${returnTo}" aria-label="${toConsole}" title="${toConsole}">${icon("M6 6l12 12M18 6L6 18")}</a>`}
        </header>
        <div id="stage">
          <img id="picture" alt="${say("live.picture")}" draggable="false" hidden />
          <input id="keys" aria-label="${say("live.keys")}" autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false" />
          <p id="notice" role="status"></p>
        </div>
        <footer>
          <button id="keyboard">${say("live.keyboard")}</button>
          <button id="paste">${say("live.paste")}</button>
          <button id="tab">${say("live.nextField")}</button>
          <button id="enter">${say("live.enter")}</button>
        </footer>
      </main>
      <dialog id="dialog" aria-labelledby="question">
        <form method="dialog">
          <small>${say("live.pageSays")}</small>
          <p id="question"></p>
          <input id="reply" aria-label="${say("live.yourAnswer")}" autocomplete="off" />
          <button value="ok" class="primary">${say("live.ok")}</button>
          <button id="dismiss" value="cancel">${say("live.cancel")}</button>
        </form>
      </dialog>
      <dialog id="choices" aria-labelledby="subject">
        <strong id="subject"></strong>
        <input id="search" type="search" aria-label="${say("live.search")}" placeholder="${say("live.search")}" autocomplete="off" />
        <div id="options"></div>
        <button id="choose" class="primary">${say("live.ok")}</button>
        <button id="keep">${say("live.cancel")}</button>
      </dialog>
      <script type="module" nonce="${nonce}">${raw(script)}</script>`,
  );
}
