import type { Catalogue } from "../language.ts";

export const browser = {
  "browser.maskedText": {
    en: "Not sent: a value holds “[secret]”, which is what Pincer shows in place of a hidden token. Leave that field out, or give its real value.",
    zh: "未发送：有一个值含有“[secret]”，这是 Pincer 隐藏令牌时显示的占位文字。请去掉该字段，或填入真实的值。",
  },
  "browser.notSignedIn": {
    en: "The browser is not signed in to {host}.",
    zh: "浏览器尚未登录 {host}。",
  },
  "browser.noRemote": {
    en: "No browser answers at {address} ({why}). Start Chrome there with --remote-debugging-port={port} --user-data-dir=$HOME/pincer-chrome (it opens no port for your everyday folder), or turn on chrome://inspect/#remote-debugging and click Allow. Or correct the CDP address (PINCER_CDP_URL, or the profile’s).",
    zh: "{address} 上没有浏览器响应（{why}）。请在那里用 --remote-debugging-port={port} --user-data-dir=$HOME/pincer-chrome 启动 Chrome（使用日常的数据目录时它不会打开端口），或开启 chrome://inspect/#remote-debugging 并点“允许”。也可以更正 CDP 地址（PINCER_CDP_URL 或该配置的地址）。",
  },
  "browser.appArmor": {
    en: "{program} cannot start its sandbox, which Ubuntu’s AppArmor allows only to programs that it knows. Run this once, then try again: {command}",
    zh: "{program} 无法启动沙箱：Ubuntu 的 AppArmor 只允许已登记的程序这样做。请运行一次以下命令，然后重试：{command}",
  },
} satisfies Catalogue;
