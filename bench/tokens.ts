// Tokens sent to the model for the main job, up to its card and for the closing reply, by OpenAI's tokenizer.
import { callTool, ModelServer } from "../test/support/model.ts";
import { printTable, target } from "./support/measure.ts";
import { startRig } from "./support/shop.ts";

const RECIPE = { resource: "products", add: { stock: 10 }, set: { saleStart: "{% $addDays($today, 7) %}" } };

async function tokensFor(rows: number): Promise<number[]> {
  const model = new ModelServer().script(
    callTool("plan_batch", { recipe: RECIPE }),
    "Every product has 10 more in stock.",
  );
  await using rig = await startRig(rows, model.env);
  const request = "add 10 to the stock of every product and start their sale a week from today";
  const { code, err } = await rig.pincer.run("chat", "--yes", "-m", request);
  await model.stop();
  if (code !== 0 || rig.shop.products().some(({ stock }) => stock < 10))
    throw new Error(`The job did not change every row. ${err}`);
  return model.requests.map(({ tokens }) => tokens);
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const few = await tokensFor(50);
const many = await tokensFor(5000);
printTable("Tokens sent", [
  ["Rows", "Up to the card", "Reply", "In all"],
  [50, ...few, sum(few)],
  [5000, ...many, sum(many)],
]);
target("5,000 rows / 50 rows", sum(many) / sum(few), { atMost: 1.1 });
target("Model calls up to the card", many.length - 1, { atMost: 1 });
target("Tokens up to the card", sum(many.slice(0, -1)), { atMost: 4000 });
