import { Database } from "bun:sqlite";
import { join } from "node:path";
import { $ } from "bun";
import { type BackOffice, byId, follow, PASSWORD } from "./back-office.ts";
import { ensureDebianPackages } from "./install.ts";
import { freePort, Servers } from "./servers.ts";

/** The database that Debian's package migrates and fills with Redmine's defaults. */
const INSTALLED = "/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default";

// Its form has no option for 35 % done, and rounds 1.337 hours to minutes.
const SERVER = `
Dir.chdir "/usr/share/redmine"
require "./config/environment"
Setting.notified_events = []
Setting.per_page_options = "8,50"
Issue.transaction do
  User.current = admin = User.find_by!(login: "admin")
  admin.update!(password: "${PASSWORD}", must_change_passwd: false)
  project = Project.create!(name: "Works", identifier: "works", is_public: false, trackers: Tracker.all)
  Member.create!(project: project, user: admin, roles: Role.givable.first(1))
  areas = IssueCustomField.create!(name: "Areas", field_format: "list", possible_values: %w[north south], multiple: true,
    is_for_all: true, trackers: Tracker.all)
  1.upto(24) do |n|
    Issue.create!(project: project, author: admin, tracker_id: 1 + n % 2, subject: "Task #{n} & more", start_date: "2027-01-15",
      description: "Café\\r\\nsecond line", assigned_to: n % 3 == 0 ? admin : nil, is_private: n % 5 == 0,
      estimated_hours: n == 3 ? 1.337 : n, done_ratio: n % 6 == 2 ? 35 : 10,
      custom_field_values: { areas.id => %w[north south].first(n % 3) })
  end
end
$:.unshift(*Dir["/usr/share/rubygems-integration/all/gems/webrick-*/lib"])
require "rack/handler/webrick"
Rack::Handler::WEBrick.run(Rails.application, Host: "127.0.0.1", Port: Integer(ENV["PORT"]), AccessLog: [])
`;

/** Redmine on loopback, with a copy of the installed database. Half of its issues are of tracker 1. */
export async function startRedmine(): Promise<BackOffice> {
  await ensureDebianPackages(["redmine-sqlite", "redmine", "ruby-webrick"]);
  const servers = new Servers();
  const [port, file] = [freePort(), join(servers.folder, "redmine.db")];
  const url = `http://127.0.0.1:${port}`;
  await $`cp ${INSTALLED} ${file}`;
  await Bun.write(join(servers.folder, "serve.rb"), SERVER);
  const env = {
    PORT: String(port),
    RAILS_ENV: "production",
    RAILS_SERVE_STATIC_FILES: "1",
    REDMINE_INSTANCE: "default",
    DATABASE_URL: `sqlite3:${file}?timeout=20000`,
  };
  await servers.start(["ruby", "serve.rb"], env, async () => (await fetch(`${url}/login`)).ok);

  return {
    url,
    list: `${url}/projects/works/issues`,
    async logIn(page) {
      await page.goto(`${url}/login`);
      await page.locator("#username").fill("admin");
      await page.locator("#password").fill(PASSWORD);
      await follow(page, "#login-submit");
    },
    async logOut(page) {
      await page.goto(`${url}/logout`);
      await follow(page, "#content [type=submit]");
    },
    async records() {
      using db = new Database(file, { readonly: true });
      const sql = `SELECT *, (SELECT group_concat(value) FROM custom_values WHERE customized_id = i.id) AS areas FROM issues i`;
      return byId(
        db
          .query(sql)
          .all()
          .map(({ lock_version: _version, updated_on: _time, ...issue }: any) => issue),
      );
    },
    stop: () => servers.stop(),
  };
}
