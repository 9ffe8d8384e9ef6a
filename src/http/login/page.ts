import { readFileSync } from "node:fs";
import { join } from "node:path";
import { html, raw } from "hono/html";

type Html = ReturnType<typeof html>;

export async function buildScript(): Promise<string> {
  const { outputs } = await Bun.build({ entrypoints: [join(import.meta.dir, "client/main.ts")], minify: true });
  return new Blob(outputs).text();
}

export function contentPolicy(nonce: string): string {
  const own = `script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; connect-src 'self'`;
  return `default-src 'none'; ${own}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;
}

function layout(nonce: string, body: Html): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content" />
        <meta name="robots" content="noindex" />
        <title>Live view · Pincer</title>
        <link rel="icon" href="data:," />
        <style nonce="${nonce}">${raw(readFileSync(join(import.meta.dir, "page.css"), "utf8"))}</style>
      </head>
      <body>${body}</body>
    </html>`;
}

export function refusedPage(reason: string, nonce: string): Html {
  return layout(
    nonce,
    html`<main id="card"><small>Pincer</small><h1>This link does not work</h1><p>${reason}</p></main>`,
  );
}

const SIGN_IN = {
  title: "Sign in to your site",
  text: "You will see a tab of Pincer's browser. Sign in there, then tap Done. What you type goes to that tab only: the model and the chat never see it.",
};

const EXISTING_TAB = {
  title: "Show Pincer how",
  text: "You will see a tab of Pincer's browser. Make your change there, then tap Done. Pincer notes the calls that the page makes meanwhile.",
};

const icon = (path: string): Html => html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}" /></svg>`;

export function viewPage({
  existingTab,
  script,
  nonce,
}: {
  existingTab: boolean;
  script: string;
  nonce: string;
}): Html {
  const { title, text } = existingTab ? EXISTING_TAB : SIGN_IN;
  return layout(
    nonce,
    html`<main id="card">
        <small>Pincer</small>
        <h1 id="title">${title}</h1>
        <p id="text" role="status">${text}</p>
        <button id="open" class="primary">Open the tab</button>
        <small id="once">This link works once.</small>
      </main>
      <main id="view" hidden>
        <header>
          <button id="back" class="icon" aria-label="Back">${icon("M15 5l-7 7 7 7")}</button>
          <button id="reload" class="icon" aria-label="Reload">${icon("M19 12a7 7 0 1 1-2.5-5.4M17.5 3v4.5H13")}</button>
          <div id="address"><strong id="host">Opening…</strong><small id="remark"></small></div>
          <button id="done" class="primary">Done</button>
        </header>
        <div id="stage">
          <img id="picture" alt="The tab" draggable="false" hidden />
          <input id="keys" aria-label="Type into the tab. Escape leaves." autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false" />
          <p id="notice" role="status"></p>
        </div>
        <footer>
          <button id="keyboard">Keyboard</button>
          <button id="paste">Paste</button>
          <button id="tab">Next field</button>
          <button id="enter">Enter</button>
        </footer>
      </main>
      <dialog id="dialog" aria-labelledby="question">
        <form method="dialog">
          <small>The page says</small>
          <p id="question"></p>
          <input id="reply" aria-label="Your answer" autocomplete="off" />
          <button value="ok" class="primary">OK</button>
          <button id="dismiss" value="cancel">Cancel</button>
        </form>
      </dialog>
      <script type="module" nonce="${nonce}">${raw(script)}</script>`,
  );
}
