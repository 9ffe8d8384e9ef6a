import { cpSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import type { Page } from "puppeteer-core";
import { type BackOffice, byId } from "./back-office.ts";
import { aptGet, cached, ensureDebianPackages, run } from "./install.ts";
import { freePort, Servers } from "./servers.ts";

const ADMIN = { name: "admin", password: "pincer-test" };

/** Unpacked, not installed: the package would bring a web server that listens on every address. */
async function unpack(folder: string) {
  await aptGet("update");
  await run(["apt-get", "download", "wordpress", "libjs-underscore", "libjs-cropper", "php-getid3"], folder);
  for (const file of readdirSync(folder)) await run(["dpkg", "-x", file, "."], folder);
}

const config = (url: string, socket: string) => `<?php
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:${socket}');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '${url}');
define('WP_SITEURL', '${url}');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
`;

// No mail is sent, and no avatar comes from the internet.
const INSTALL = `
define('WP_INSTALLING', true);
function wp_new_blog_notification() {}
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';
wp_install('Field notes', '${ADMIN.name}', 'admin@blog.example', false, '', '${ADMIN.password}');
update_option('show_avatars', 0);
update_option('permalink_structure', '');`;

async function startDatabase(servers: Servers): Promise<string> {
  const [data, socket] = [join(servers.folder, "data"), join(servers.folder, "db.sock")];
  mkdirSync(data);
  const options = ["--no-defaults", `--datadir=${data}`, `--socket=${socket}`, `--user=${userInfo().username}`];
  const command = ["/usr/sbin/mariadbd", ...options, "--skip-networking", "--skip-grant-tables"];
  await servers.start(command, {}, async () => {
    if (!existsSync(socket)) return false;
    await run([
      "php",
      "-r",
      `(new mysqli('localhost', 'root', '', '', 0, '${socket}'))->query('CREATE DATABASE wordpress');`,
    ]);
    return true;
  });
  return socket;
}

/** Real WordPress on loopback, freshly installed, with plain permalinks. */
export async function startWordPress() {
  await ensureDebianPackages(["php-cli", "php-mysql", "php-xml", "mariadb-server-core"]);
  const unpacked = await cached("wordpress", unpack);
  const servers = new Servers();
  const address = `127.0.0.1:${freePort()}`;
  const url = `http://${address}`;
  const root = join(servers.folder, "share/wordpress");
  cpSync(join(unpacked, "usr/share"), join(servers.folder, "share"), { recursive: true, verbatimSymlinks: true });
  await Bun.write(join(root, "wp-config.php"), config(url, await startDatabase(servers)));
  await run(["php", "-r", INSTALL], root);
  await servers.start(["php", "-S", address, "-t", root], {}, async () => (await fetch(`${url}/wp-login.php`)).ok);

  return {
    url,
    /** Runs PHP inside WordPress as its administrator, and gives what that returns. */
    php: (code: string): Promise<any> =>
      $`php -r ${`require 'wp-load.php'; wp_set_current_user(1); echo json_encode((function () { ${code} })());`}`
        .cwd(root)
        .json(),
    async logIn(page: Page) {
      await page.goto(`${url}/wp-login.php?redirect_to=/wp-admin/edit.php`);
      // The page moves the focus by itself, a moment after loading.
      await page.waitForSelector("#user_login:focus");
      await page.locator("#user_login").fill(ADMIN.name);
      await page.locator("#user_pass").fill(ADMIN.password);
      await Promise.all([page.waitForNavigation(), page.click("#wp-submit")]);
      await page.waitForSelector("#wpadminbar");
    },
    async logOut(page: Page) {
      await page.goto(`${url}/wp-admin/edit.php`);
      await page.goto(await page.$eval("#wp-admin-bar-logout a", (link) => link.href));
      await page.waitForSelector("#loginform");
    },
    stop: () => servers.stop(),
  };
}

export type WordPress = Awaited<ReturnType<typeof startWordPress>>;

const POSTS = `
  mkdir('wp-content/mu-plugins');
  file_put_contents('wp-content/mu-plugins/classic.php', '<?php add_filter("use_block_editor_for_post", "__return_false");');
  update_user_meta(1, 'edit_post_per_page', 8);
  wp_delete_post(1, true);
  $news = wp_create_category('News');
  $gear = wp_create_category('Gear');
  for ($n = 1; $n <= 24; $n++) {
    $id = wp_insert_post([
      'post_title' => "Note $n", 'post_status' => 'publish', 'post_date' => "2024-03-$n 09:15:20",
      'post_content' => "<p>Café $n</p>\\n<p>More <b>here</b></p>", 'post_excerpt' => "Short $n",
      'post_category' => [$n % 2 ? $news : $gear], 'tags_input' => ['tent', 'tag' . $n % 3],
      'comment_status' => $n % 3 ? 'open' : 'closed', 'meta_input' => ['shelf' => "S$n"],
    ]);
    if ($n == 5) stick_post($id);
  }`;

const READ_POSTS = `
  return array_map(fn($post) => [
    'id' => $post->ID, 'shelf' => get_post_meta($post->ID, 'shelf'), 'sticky' => is_sticky($post->ID),
    'terms' => wp_get_object_terms($post->ID, ['category', 'post_tag'], ['fields' => 'slugs']),
  ] + array_diff_key((array) $post, ['post_modified' => 0, 'post_modified_gmt' => 0]), get_posts(['numberposts' => -1]));`;

/** WordPress's own list and classic editor. Half of its posts are in the category "news". */
export async function startWordPressPages(): Promise<BackOffice> {
  const wordpress = await startWordPress();
  await wordpress.php(`require 'wp-admin/includes/taxonomy.php'; ${POSTS}`);
  const records = async () => byId(await wordpress.php(READ_POSTS));
  return { ...wordpress, list: `${wordpress.url}/wp-admin/edit.php`, records };
}
