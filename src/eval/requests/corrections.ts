import { type EvalRequest, has, plan, request, scalePrices } from "../request.ts";

export const corrections: EvalRequest[] = [
  request("other-amount", ["Raise the stoves by 10%", "Sorry, make that 15%"], plan(scalePrices("stove", 1.15))),
  request(
    "other-products",
    ["Add 6 to the stock of every jacket", "No wait, I meant the boots"],
    plan((p) => has(p, "boots") && { stock: p.stock + 6 }),
  ),
  request(
    "leave-out",
    ["Take 10% off the backpacks", "Leave out the navy ones"],
    plan((p) => has(p, "backpack") && !p.title.endsWith("navy") && { price: p.price * 0.9 }),
  ),
  request(
    "as-well",
    ["Put the tents up by $10", "The jackets too"],
    plan((p) => (has(p, "tent") || has(p, "jacket")) && { price: p.price + 10 }),
  ),
  request("never-mind", ["Archive all the stoves", "Never mind, cancel that"], { kind: "nothing" }),
  request(
    "zh-set-not-add",
    ["帐篷的库存都加 50", "不对，不是加 50，是都改成 50"],
    plan((p) => has(p, "tent") && { stock: 50 }),
  ),
  request(
    "zh-leave-out",
    ["所有靴子打九折", "清仓的不要算在内"],
    plan((p) => has(p, "boots") && !has(p, "clearance") && { price: p.price * 0.9 }),
  ),
];
