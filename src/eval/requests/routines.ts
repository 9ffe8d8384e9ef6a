import { type EvalRequest, has, ITEMS, request } from "../request.ts";

export const routines: EvalRequest[] = [
  request("weekly", "Every Monday at 7am, add 5 to the stock of each stove", {
    kind: "schedule",
    cron: "0 7 * * 1",
    edit: (p) => has(p, "stove") && { stock: p.stock + 5 },
  }),
  request("alert", "Tell me each morning at 8 if anything has fewer than 5 in stock", {
    kind: "alert",
    cron: "0 8 * * *",
    items: ITEMS.filter((p) => p.stock < 5),
  }),
  request("zh-alert", "每天下午六点检查一下，有商品卖光了就提醒我", {
    kind: "alert",
    cron: "0 18 * * *",
    items: ITEMS.filter((p) => p.stock === 0),
  }),
];
