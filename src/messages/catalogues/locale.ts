import type { Catalogue } from "../language.ts";

export const locale = {
  "locale.language": {
    en: "Your language is English. 如需中文，请发送 /language zh",
    zh: "你的语言是中文。For English, send /language en",
  },
  "locale.languageSet": { en: "I will write to you in English.", zh: "好的，以后我用中文回复你。" },
  "locale.noSuchLanguage": {
    en: "Pincer does not speak “{given}”. Send /language en for English, or /language zh for 中文.",
    zh: "Pincer 不支持“{given}”。中文请发送 /language zh，英文请发送 /language en。",
  },
  "locale.zone": {
    en: "Your time zone is {zone}, where it is now {now}. To change it, send for example /timezone Europe/Berlin",
    zh: "你的时区是 {zone}，当地现在是 {now}。如需更改，请发送例如 /timezone Asia/Shanghai",
  },
  "locale.zoneSet": {
    en: "Your time zone is now {zone}, where it is {now}.",
    zh: "你的时区已设为 {zone}，当地现在是 {now}。",
  },
  "locale.noSuchZone": {
    en: "“{given}” is not a time zone that Pincer knows. Name a region and a city, such as /timezone Europe/Berlin",
    zh: "Pincer 不认识时区“{given}”。请写地区和城市，例如 /timezone Asia/Shanghai",
  },
} satisfies Catalogue;
