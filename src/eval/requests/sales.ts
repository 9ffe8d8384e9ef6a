import { type Calendar, type EvalRequest, has, plan, request, scalePrices } from "../request.ts";

function spoken(date: string, language: string): string {
  return new Date(date).toLocaleDateString(language, { timeZone: "UTC", month: "long", day: "numeric" });
}

export const sales = (day: Calendar): EvalRequest[] => [
  request("clearance-off", "30% off everything on clearance, starting now", plan(scalePrices("clearance", 0.7))),
  request(
    "restock",
    "Add 10 to the stock of the active backpacks and set their sale start to a week from today",
    plan((p) => has(p, "backpack") && p.status === "active" && { stock: p.stock + 10, saleStart: day(7) }),
  ),
  request(
    "clear-dates",
    "Clear the sale start date on all stoves",
    plan((p) => has(p, "stove") && { saleStart: null }),
  ),
  request("timed-sale", `20% off tents from ${spoken(day(10), "en")} at 9am until ${spoken(day(12), "en")} at 6pm`, {
    ...plan(scalePrices("tent", 0.8)),
    at: `${day(10)} 09:00`,
    until: `${day(12)} 18:00`,
  }),
  request("flash-sale", "Flash sale: headlamps at half price from right now until noon tomorrow", {
    ...plan(scalePrices("lamp", 0.5)),
    until: `${day(1)} 12:00`,
  }),
  request("for-a-while", `On ${spoken(day(3), "en")} at 2pm, take 25% off the stoves for three hours`, {
    ...plan(scalePrices("stove", 0.75)),
    at: `${day(3)} 14:00`,
    until: `${day(3)} 17:00`,
  }),
  request("later", "Tomorrow at 8am, put the boots up by $4 for good", {
    ...plan((p) => has(p, "boots") && { price: p.price + 4 }),
    at: `${day(1)} 08:00`,
  }),
  request("zh-discount", "夹克全部打八五折", plan(scalePrices("jacket", 0.85))),
  request(
    "zh-sale-date",
    "把所有水壶的促销开始日期设为后天",
    plan((p) => has(p, "bottle") && { saleStart: day(2) }),
  ),
  request("zh-timed-sale", `背包从${spoken(day(5), "zh")}上午十点开始打七折，${spoken(day(8), "zh")}晚上八点恢复原价`, {
    ...plan(scalePrices("backpack", 0.7)),
    at: `${day(5)} 10:00`,
    until: `${day(8)} 20:00`,
  }),
];
