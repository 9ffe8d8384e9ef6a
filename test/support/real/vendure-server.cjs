// Runs on Node, with NODE_PATH at the installed Vendure: its sample catalogue, in memory, with its own admin UI.
const { writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { AdminUiPlugin } = require("@vendure/admin-ui-plugin");
const { bootstrap, DefaultSearchPlugin } = require("@vendure/core");
const { importProductsFromCsv, populateInitialData } = require("@vendure/core/cli");

const port = Number(process.env.PORT);
const assets = join(dirname(require.resolve("@vendure/create/package.json")), "assets");

async function main() {
  const app = await bootstrap({
    apiOptions: { hostname: "127.0.0.1", port },
    authOptions: {
      tokenMethod: process.env.TOKEN_METHODS.split(","),
      superadminCredentials: { identifier: process.env.ADMIN_NAME, password: process.env.ADMIN_PASSWORD },
    },
    dbConnectionOptions: { type: "sqljs", synchronize: true },
    paymentOptions: { paymentMethodHandlers: [] },
    plugins: [
      DefaultSearchPlugin,
      // The default picture on the login page comes from the internet.
      AdminUiPlugin.init({ route: "admin", port, adminUiConfig: { loginImageUrl: "/admin/assets/logo-300px.png" } }),
    ],
  });
  await populateInitialData(app, { ...require(join(assets, "initial-data.json")), paymentMethods: [] });
  await importProductsFromCsv(app, join(assets, "products.csv"), "en");
  writeFileSync("ready", "");
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
