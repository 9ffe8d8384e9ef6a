import type { Context } from "hono";
import { html, raw } from "hono/html";
import type { Language } from "../messages/index.ts";
import { sayIn } from "../tools/wording/index.ts";
import { htmlLang, logo, script, styles } from "./assets.ts";

let built: Promise<string> | undefined;

/** The sign-in page. Its script and styles are inline, since the console's own files need a session. */
export async function signInPage(c: Context, status: 200 | 401, language: Language): Promise<Response> {
  built ??= script("sign-in");
  const say = sayIn(language);
  const [before, command, after] = say("signIn.how").split("`");
  const nonce = crypto.randomUUID();
  const own = `script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; connect-src 'self'`;
  const policy = `default-src 'none'; ${own}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;
  const page = html`<!doctype html>
    <html lang="${htmlLang(language)}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <title>${say("button.login")} · Pincer</title>
        <link rel="icon" href="data:," />
        <style nonce="${nonce}">${raw(styles("base", "sign-in"))}</style>
      </head>
      <body>
        <main>
          ${raw(logo())}
          <h1>${say("signIn.title")}</h1>
          <p>${before}<code>${command}</code>${after}</p>
          <p role="alert" data-no-cookies="${say("signIn.noCookies")}" data-no-answer="${say("signIn.noAnswer")}" hidden></p>
        </main>
        <script type="module" nonce="${nonce}">${raw(await built)}</script>
      </body>
    </html>`;
  return c.html(page, status, { "content-security-policy": policy });
}
