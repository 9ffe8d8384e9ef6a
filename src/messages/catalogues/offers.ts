import type { Catalogue } from "../language.ts";

const STATE_ZH =
  "{state, select, queued {正在排队} planned {等待批准} scheduled {已定时} running {正在运行} paused {已暂停} done {已完成} cancelled {已取消} other {已失败}}";
const KIND_ZH = "{kind, select, undo {撤销} other {重试}}";

/** Why a job does not allow what was asked of it. */
export const offers = {
  "offer.wrongState": {
    en: "{id} is {state}, so {offer, select, approve {it does not wait for approval} edit {it can no longer be edited} leaveOut {its rows can no longer be left out} login {it does not wait for a login} resume {it cannot be resumed} pause {it cannot be paused} cancel {it cannot be cancelled} other {it has no row to settle}}.",
    zh: `{id} ${STATE_ZH}，{offer, select, approve {无需批准} edit {不能再修改} leaveOut {不能排除其中的行} login {无需登录} resume {不能继续} pause {不能暂停} cancel {不能取消} other {没有待确认的行}}。`,
  },
  "offer.dryRun": {
    en: "{id} was a dry run, which cannot be approved. Run the recipe again.",
    zh: "{id} 是试运行，不能批准。请重新运行该配方。",
  },
  "offer.followUpEdited": {
    en: "An undo or a retry cannot be edited. Approve or cancel it.",
    zh: "撤销或重试不能修改。请批准或取消。",
  },
  "offer.beingCancelled": { en: "{id} is being cancelled.", zh: "{id} 正在取消。" },
  "offer.awaitsApproval": {
    en: "{id} waits for approval. Approve it to start it.",
    zh: "{id} 正在等待批准，批准后才会开始。",
  },
  "offer.stillActive": {
    en: "{id} is still {state}. Wait for it, or pause or cancel it first.",
    zh: `{id} ${STATE_ZH}。请等它结束，或先暂停或取消。`,
  },
  "offer.neverApproved": {
    en: "{id} was never approved, so there is nothing to {kind}.",
    zh: `{id} 从未获得批准，没有可${KIND_ZH}的内容。`,
  },
  "offer.notUndoable": {
    en: "{id} cannot be undone: only values of set or add that its action sends can be put back.",
    zh: "{id} 无法撤销：只有实际发送过的字段值才能还原。",
  },
  "offer.rowsTaken": {
    en: "{id} has nothing to {kind}: {by} has taken its rows.",
    zh: `{id} 没有可${KIND_ZH}的行：这些行已由 {by} 处理。`,
  },
  "offer.noRows": {
    en: "{id} has nothing to {kind}: it has no {kind, select, undo {done} other {skipped or failed}} rows.",
    zh: `{id} 没有可${KIND_ZH}的行：它没有{kind, select, undo {已完成} other {跳过或失败}}的行。`,
  },
  "plan.repeatsAdd": {
    en: "This repeats {id}, which added the same {days, plural, =0 {within the last day} one {# day ago} other {# days ago}}. Approving adds it again.",
    zh: "这与 {id} 重复：{days, plural, =0 {过去一天内} other {# 天前}}已经加过相同的数量。批准后会再加一次。",
  },
  "plan.replaced": { en: "Replaced by the newer plan {id}.", zh: "已被更新的计划 {id} 取代。" },
  "plan.closedByNew": { en: "Closed when a new conversation began.", zh: "已随新对话的开始而关闭。" },
  "plan.edited": { en: "Edited by {name}", zh: "已由 {name} 修改" },
  "plan.cancelledBy": { en: "Cancelled by {name}", zh: "已由 {name} 取消" },
  "plan.expired": { en: "Nobody approved it within 24 hours.", zh: "24 小时内无人批准。" },
  "plan.tooOld": {
    en: "The plan of {id} has expired: it is more than 24 hours old. Plan it again.",
    zh: "{id} 的计划已超过 24 小时，已过期。请重新生成计划。",
  },
  "plan.changedSince": {
    en: "{id} has changed since it was shown: {rows, plural, one {# row} other {# rows}} will change now. Look again, then approve.",
    zh: "{id} 显示之后已有变化：现在将修改 {rows} 行。请重新查看后再批准。",
  },
  "request.expired": {
    en: "This request expired after 24 hours, or when a backup was restored. Ask again.",
    zh: "此请求已因超过 24 小时或恢复备份而过期。请重新提出。",
  },
  "request.answered": {
    en: "This request was already {state}.",
    zh: "此请求已{state, select, approved {批准} replaced {修改} other {取消}}。",
  },
  "tap.invalid": {
    en: "This button is no longer valid. Send /jobs, or ask again.",
    zh: "此按钮已失效。请发送 /jobs 查看，或重新提出。",
  },
  "tap.operatorOnly": {
    en: "Only an operator can do that. One can open this with /job {id}.",
    zh: "只有操作员可以执行此操作。操作员可发送 /job {id} 打开。",
  },
  "tap.askerGone": {
    en: "{name} no longer has access, so their request cannot run. Cancel it.",
    zh: "{name} 已无权限，其请求无法执行。请取消。",
  },
  "tap.done": {
    en: "{verb, select, approve {Approved} pause {Pausing} resume {Resumed} other {Cancelled}}",
    zh: "{verb, select, approve {已批准} pause {正在暂停} resume {已继续} other {已取消}}",
  },
  "tap.alreadyApproved": { en: "{id} was already approved by {name}.", zh: "{id} 已由 {name} 批准。" },
  "tap.alreadyCancelled": {
    en: "{id} is cancelled, and nothing was sent. {reason}",
    zh: "{id} 已取消，未发送任何内容。{reason}",
  },
  "form.tooLong": { en: "Too long to edit here: {names}", zh: "太长，无法在这里修改：{names}" },
  "tap.editTitle": { en: "Edit", zh: "修改" },
  "tap.editInWords": { en: "Or say in words what should be different.", zh: "也可以直接用文字说明要怎么改。" },
  "tap.editValues": {
    en: "Reply with name=value for each change. The values now:",
    zh: "请按“名称=值”回复每项修改。当前的值：",
  },
  "tap.editNothing": { en: "This has no values to edit.", zh: "没有可修改的值。" },
} satisfies Catalogue;
