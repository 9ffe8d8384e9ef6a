import { type EvalRequest, request } from "../request.ts";

export const unclear: EvalRequest[] = [
  request("no-amount", "Raise the tent prices", { kind: "question" }),
  request("no-products", "Make them 10% cheaper", { kind: "question" }),
  request("no-field", "Change the boots to 20", { kind: "question" }),
  request("no-file", "Update the stock from the spreadsheet", { kind: "question" }),
  request("which-one", "Set the price of the Trail pack to $65. Just that one product", { kind: "question" }),
  request("not-sold", "Take 10% off all the kayaks", { kind: "nothing" }),
  request("zh-no-amount", "背包搞个促销吧", { kind: "question" }),
  request("zh-vague", "把不要的商品删掉", { kind: "question" }),
  request("zh-no-such-field", "把所有帐篷的重量改成 2 公斤", { kind: "nothing" }),
];
