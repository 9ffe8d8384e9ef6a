import type { Context } from "hono";
import { html, raw } from "hono/html";
import { logo, script, styles } from "./assets.ts";

let built: Promise<string> | undefined;

/** The same for everyone, and whole in itself: the console's own files need a session. */
export async function signInPage(c: Context, status: 200 | 401): Promise<Response> {
  built ??= script("sign-in");
  const nonce = crypto.randomUUID();
  const own = `script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; connect-src 'self'`;
  const policy = `default-src 'none'; ${own}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <title>Sign in · Pincer</title>
        <link rel="icon" href="data:," />
        <style nonce="${nonce}">${raw(styles("base", "sign-in"))}</style>
      </head>
      <body>
        <main>
          ${raw(logo())}
          <h1>Sign in to Pincer</h1>
          <p>Run <code>pincer console</code> where Pincer is installed, and open the link that it prints.</p>
          <p role="alert" hidden></p>
        </main>
        <script type="module" nonce="${nonce}">${raw(await built)}</script>
      </body>
    </html>`;
  return c.html(page, status, { "content-security-policy": policy });
}
