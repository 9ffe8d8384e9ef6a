import type { Catalogue } from "../language.ts";

export const browser = {
  "browser.maskedText": {
    en: "Not sent: a value holds “[secret]”, which is what Pincer shows in place of a hidden token. Leave that field out, or give its real value.",
    zh: "未发送：有一个值含有“[secret]”，这是 Pincer 隐藏令牌时显示的占位文字。请去掉该字段，或填入真实的值。",
  },
} satisfies Catalogue;
