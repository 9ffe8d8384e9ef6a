import type { Catalogue } from "../language.ts";

/** Why a call of a site failed. A site's own words stay as they are. */
export const sites = {
  "site.withAdvice": { en: "{failure} {advice}", zh: "{failure}{advice}" },
  "site.redirected": {
    en: "{host} redirected to {to}, which {skill} is not bound to.",
    zh: "{host} 跳转到了 {to}，而 {skill} 不能访问那里。",
  },
  "site.timedOut": { en: "{host} did not answer within {seconds} s.", zh: "{host} 在 {seconds} 秒内没有响应。" },
  "site.dropped": {
    en: "The connection to {host} ended with no answer.",
    zh: "与 {host} 的连接中断了，没有收到回复。",
  },
  "site.browserLost": {
    en: "The browser went away while {host} was being called.",
    zh: "访问 {host} 时浏览器断开了。",
  },
  "site.unreachable": { en: "{host} cannot be reached: {why}.", zh: "无法连接 {host}：{why}。" },
  "site.nextPageFailed": {
    en: "{host} went on to a page that failed: HTTP {status}.",
    zh: "{host} 随后跳转的页面出错了：HTTP {status}。",
  },
  "site.pageForResult": {
    en: "{host} answered with a page, not with a result.",
    zh: "{host} 返回的是网页，而不是结果。",
  },
  "site.pageForData": {
    en: "{host} sent a page where {skill} expects {type}.",
    zh: "{host} 返回了网页，而 {skill} 需要的是 {type}。",
  },
  "site.tooLarge": {
    en: "The reply of {host} is larger than {megabytes} MB. Ask for less at a time.",
    zh: "{host} 的回复超过了 {megabytes} MB。请减少每次请求的数量。",
  },
  "site.brokenJson": { en: "{host} sent broken JSON.", zh: "{host} 返回的 JSON 不完整。" },
  "site.slowDown": { en: "{host} asked to slow down.", zh: "{host} 要求放慢速度。" },
  "site.answered": { en: "{host} answered {answer}", zh: "{host} 返回了 {answer}" },
  "site.conflict": { en: "It was changed by someone else.", zh: "已被其他人修改。" },
  "site.loggedOut": { en: "{host} has logged the browser out.", zh: "{host} 的登录已失效。" },
  "site.keyRefused": {
    en: "{host} does not accept the key. Check {names}.",
    zh: "{host} 不接受这个密钥。请检查 {names}。",
  },
  "site.noRecord": { en: "The site has no such record.", zh: "网站上没有这条记录。" },
  "site.noPage": { en: "{host} sent no page.", zh: "{host} 没有返回网页。" },
  "site.browserLostOnPage": {
    en: "The browser went away while a page of {host} was read.",
    zh: "读取 {host} 的页面时浏览器断开了。",
  },
} satisfies Catalogue;
