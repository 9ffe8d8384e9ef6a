import type { Catalogue } from "../language.ts";

/** What the chat says by itself, and the errors that an operator meets there. */
export const notices = {
  "notice.restarted": {
    en: "Pincer restarted while it was working on this, so part of it may be done. Check, then ask again.",
    zh: "Pincer 在处理这件事时重启了，可能已完成一部分。请先核对，再重新提出。",
  },
  "notice.dropped": {
    en: "{name} no longer has access, so their request was dropped.",
    zh: "{name} 已没有权限，其请求已被丢弃。",
  },
  "notice.wentWrong": { en: "Something went wrong: {why}", zh: "出错了：{why}" },
  "notice.nameValue": { en: "Write each value as name=value.", zh: "每个值请写成“名称=值”。" },
  "notice.quoteWhole": { en: "Put the whole value of {name} in quotes.", zh: "请把 {name} 的整个值放在引号里。" },
  "notice.noAccess": { en: "You have no access to this bot.", zh: "你没有使用这个机器人的权限。" },
  "notice.pairingCode": {
    en: "Your pairing code is {code}. It expires within {minutes} minutes. To let you in, the owner of this bot runs:\npincer pair {code}",
    zh: "你的配对码是 {code}，{minutes} 分钟内有效。请让机器人的所有者运行：\npincer pair {code}",
  },
  "notice.cardAnswered": {
    en: "That card was already answered, so it cannot be edited.",
    zh: "这张卡片已经处理过，不能再修改。",
  },
  "notice.editNeedsRead": {
    en: "Planning this again makes a read that needs approval. Cancel it, and ask again.",
    zh: "重新生成计划需要一次须经批准的读取。请取消后重新提出。",
  },
  "ended.editLost": { en: "The plan it edits was answered first", zh: "它所修改的计划已先被处理" },
  "notice.fileNotSent": { en: "{file} could not be sent: {why}", zh: "{file} 发送失败：{why}" },
  "notice.operatorsLink": { en: "Only an operator can be sent such a link.", zh: "这类链接只能发给操作员。" },
  "notice.invite": {
    en: "I cannot write here. Add me with /invite, or send me a direct message.",
    zh: "我无法在这里发消息。请用 /invite 邀请我，或者私信我。",
  },
  "notice.notStarted": { en: "Nothing was started. {why}", zh: "没有开始任何操作。{why}" },
  "notice.formNotOpened": { en: "The form did not open. {why}", zh: "表单没有打开。{why}" },
  "notice.linkIsDirect": { en: "The link is in a direct message.", zh: "链接已私信给你。" },
  "notice.linkInConsole": { en: "The link is in the console's chat.", zh: "链接在控制台的聊天里。" },
  "notice.signIn": {
    en: "Sign in to {host} with this link. It works once, for a few minutes.{job, select, none {} other { Tap Done there, and {job} goes on.}}",
    zh: "请用这个链接登录 {host}。链接只能用一次，几分钟内有效。{job, select, none {} other {登录后点“完成”，{job} 就会继续。}}",
  },
  "notice.approved": {
    en: "{failed, select, true {Approved, but it failed} other {Approved and done}}: {title}",
    zh: "{failed, select, true {已批准，但执行失败} other {已批准并完成}}：{title}",
  },
  "notice.operatorsOnly": {
    en: "Only an operator may do that. Ask one.",
    zh: "只有操作员可以这样做。请找一位操作员。",
  },
  "notice.nothingChanged": { en: "{why} Nothing was changed.", zh: "{why} 没有做任何修改。" },
  "notice.noRequest": {
    en: "There is no request {id}; it may have expired. Ask again.",
    zh: "没有请求 {id}，可能已过期。请重新提出。",
  },
  "pause.onRequest": { en: "Paused on request.", zh: "已按要求暂停。" },
  "notice.needsNoSettling": {
    en: "Row {key} of {job} is {state}, and needs no settling.",
    zh: "{job} 的记录 {key} {state, select, done {已完成} failed {已失败} skipped {已跳过} other {尚未执行完}}，无需确认。",
  },
  "notice.noRow": { en: "{job} has no row with the key {key}.", zh: "{job} 中没有行键为 {key} 的记录。" },
  "notice.beingPlanned": {
    en: "An undo or retry of {job} is already being planned.",
    zh: "{job} 的撤销或重试计划正在生成。",
  },
  "ended.replaced": {
    en: "A newer {kind} took its place.",
    zh: "已被更新的{kind, select, undo {撤销} other {重试}}计划取代。",
  },
  "notice.noJob": {
    en: 'There is no job "{id}". The list of jobs shows their ids.',
    zh: "没有任务“{id}”。任务列表里有各任务的编号。",
  },
  "notice.noHook": {
    en: 'There is no hook "{id}". List the hooks to see their ids.',
    zh: "没有 Webhook“{id}”。列表里有它们的编号。",
  },
  "notice.noSchedule": {
    en: 'There is no schedule "{id}". List the schedules to see their ids.',
    zh: "没有定时任务“{id}”。列表里有它们的编号。",
  },
  "notice.noCron": {
    en: '"{given}" is neither a cron expression such as "0 8 * * MON", nor a time such as 2027-02-17T08:00 ({why}).',
    zh: "“{given}”既不是 0 8 * * MON 这样的 cron 表达式，也不是 2027-02-17T08:00 这样的时间（{why}）。",
  },
  "notice.timePassed": {
    en: '"{given}" has passed, or never comes. Give a time in the future.',
    zh: "“{given}”已经过去，或永远不会到来。请给一个将来的时间。",
  },
  "notice.sameKey": {
    en: "Two different rows have the key {key}. Choose a key that tells them apart, or merge them.",
    zh: "有两条不同的记录用了同一个行键 {key}。请换一个能区分它们的行键，或把它们合并。",
  },
  "notice.noFile": {
    en: 'This conversation has no file "{file}". Send it in the chat first.',
    zh: "这个对话里没有文件“{file}”。请先把它发到聊天里。",
  },
  "notice.downloadTooLarge": {
    en: "{name} is over {megabytes} MB. Send a smaller file.",
    zh: "{name} 超过了 {megabytes} MB。请发送小一些的文件。",
  },
  "notice.recipeDisabled": {
    en: "The recipe {id} is in the toolkit {toolkit}, which is disabled. Run pincer toolkits enable {toolkit}.",
    zh: "配方 {id} 属于已停用的工具包 {toolkit}。请运行 pincer toolkits enable {toolkit}。",
  },
  "notice.skillDisabled": {
    en: "The skill {id} is in the toolkit {toolkit}, which is disabled. Run pincer toolkits enable {toolkit}.",
    zh: "技能 {id} 属于已停用的工具包 {toolkit}。请运行 pincer toolkits enable {toolkit}。",
  },
} satisfies Catalogue;
