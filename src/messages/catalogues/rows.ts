import type { Catalogue } from "../language.ts";

/** Why a row or a job ended as it did. A row's reason is a clause, which follows the row's name. */
export const rows = {
  "row.empty": { en: "empty", zh: "空" },
  "row.clauses": { en: "{first}; {second}", zh: "{first}；{second}" },
  "row.items": { en: "{first}, {second}", zh: "{first}、{second}" },
  "row.fieldValue": { en: "{field} {value}", zh: "{field} {value}" },
  "row.wasValue": { en: "{field} (was {value})", zh: "{field}（原为 {value}）" },

  "row.leftOut": { en: "left out before the approval", zh: "批准前已排除" },
  "row.noKey": { en: "its key yields no text or number", zh: "这一行没有可用的编号" },
  "row.noValue": { en: "its change could not be worked out: {cause}", zh: "无法算出这一行的改动：{cause}" },
  "row.noNumber": {
    en: "{field} is {value}, which is no number to add to",
    zh: "{field}的值是“{value}”，不是数字，无法加减",
  },
  "row.readOnly": { en: "{field} cannot be changed", zh: "{field}不能修改" },
  "row.altersKey": {
    en: "the change would alter the row's key, so it could not be checked",
    zh: "这次修改会改变该行的编号，之后将无法核对",
  },
  "row.noUndo": { en: "it could not be undone: {why}", zh: "改了以后将无法撤销：{why}" },
  "row.exists": { en: "a record with the {field} {value} exists already", zh: "{field}为 {value} 的记录已经存在" },
  "row.createdEarlier": { en: "an earlier line has the {field} {value} too", zh: "前面已有一行的{field}也是 {value}" },

  "row.gone": { en: "it is gone", zh: "这条记录已不存在" },
  "row.notInRead": { en: "the site gave no row with the key {key}", zh: "网站没有返回编号为 {key} 的记录" },
  "row.notListed": { en: "it is no longer in the listing", zh: "它已不在列表中" },
  "row.unreadable": { en: "it could not be read: {why}", zh: "无法读取：{why}" },
  "row.goneUndeleted": {
    en: "the site turned the delete away, and now has no such row. Is the browser signed in to another store?",
    zh: "网站没有接受这次删除，现在却找不到这一行。浏览器是不是登录了另一家店铺？",
  },
  "row.listShifts": {
    en: "the list kept changing while it was read, so a record may have been missed",
    zh: "读取期间列表一直在变化，可能漏掉了某条记录",
  },
  "row.otherThing": {
    en: "the site now calls this row “{label}”. Is the browser signed in to another store?",
    zh: "网站上这一行现在叫“{label}”。浏览器是不是登录了另一家店铺？",
  },
  "row.moved": { en: "{field} is now {now}; it was {was} in the preview", zh: "{field}现在是 {now}，预览时是 {was}" },
  "row.movedSinceBackup": {
    en: "{field} is now {now}, and was {was} in the backup: this change may have been made since",
    zh: "{field}现在是 {now}，备份时是 {was}：这项修改可能已经执行过",
  },
  "row.readLacks": {
    en: "reading the row gives no {field}, so it cannot be checked",
    zh: "读取结果里没有{field}，无法核对",
  },
  "row.wouldDiffer": {
    en: "{field} would now become {now}, not {was} as approved",
    zh: "{field}现在算出来是 {now}，不是批准的 {was}",
  },
  "row.belowZero": {
    en: "{field} is now {now}, and would fall to {next}",
    zh: "{field}现在是 {now}，再减会变成 {next}",
  },
  "row.whereFails": { en: "it no longer meets the condition", zh: "它已不再符合条件" },
  "row.whereLacks": {
    en: "it no longer meets the condition (reading the row gives no {fields})",
    zh: "它已不再符合条件（读取结果里没有 {fields}）",
  },
  "row.argumentLost": {
    en: "reading the row gives no {name}, which the write would then empty",
    zh: "读取结果里没有 {name}，写入会把它清空",
  },
  "row.argumentDiffers": {
    en: "{name} would now be {now}, not {was} as approved",
    zh: "{name} 现在会是 {now}，不是批准的 {was}",
  },
  "row.changesMore": {
    en: "its write would also change {field} to {value}, which the card does not show",
    zh: "这次写入还会把{field}改为 {value}，而卡片上没有显示",
  },
  "row.hasTwin": { en: "a record like it exists", zh: "已有一条相同的记录" },
  "row.unseenSinceBackup": {
    en: "it may have been written since the backup was taken, and {why}",
    zh: "备份之后它可能已被写入，而且{why}",
  },
  "row.otherFieldMoved": { en: "another of its fields has changed", zh: "它的其他字段已被改动" },

  "row.accepted": { en: "the site accepted the write", zh: "网站接受了写入" },
  "row.stoppedBeforeAnswer": { en: "Pincer stopped before the site answered", zh: "网站答复之前 Pincer 已停止" },
  "row.doneAlthough": { en: "holds the new value, although: {said}", zh: "已是新值，尽管：{said}" },
  "row.still": { en: "{field} is still {found}, not {wanted}", zh: "{field}仍是 {found}，不是 {wanted}" },
  "row.holdsOther": { en: "{field} is {found}, not {wanted}", zh: "{field}是 {found}，不是 {wanted}" },
  "row.unchanged": { en: "the record is still there, unchanged", zh: "记录仍在，没有变化" },
  "row.unseen": { en: "there is no way to read the row back", zh: "无法回读这一行" },
  "row.vanished": { en: "the row can no longer be found", zh: "已找不到这一行" },
  "row.notCreated": { en: "the new record cannot be found", zh: "找不到新建的记录" },
  "row.createdTwice": { en: "the site now has this record more than once", zh: "网站上这条记录出现了不止一次" },
  "row.earlierDoubt": { en: "an earlier attempt had no clear answer", zh: "之前的一次尝试没有明确答复" },
  "row.doubtThen": { en: "an attempt had no clear answer, and now {why}", zh: "有一次尝试没有明确答复，而现在{why}" },
  "row.overtaken": {
    en: "{said}; before that could be checked, {job} changed the row too, from {from}",
    zh: "{said}；核对之前，{job} 也改了这一行，当时是{from}",
  },
  "row.perhapsOvertaken": {
    en: "{said}; before that could be checked, {job} may have changed the row too",
    zh: "{said}；核对之前，{job} 可能也改了这一行",
  },
  "row.emptied": { en: "the write also emptied {fields}", zh: "这次写入还清空了{fields}" },
  "row.half": {
    en: "{landed} changed, but {rest} {sure, select, true {did not} other {may not have}}: {why}",
    zh: "{landed}已修改，但{rest}{sure, select, true {没有修改} other {不确定是否修改}}：{why}",
  },
  "row.halfCreated": {
    en: "it was created, but its {rest} {sure, select, true {was not set} other {may not be set}}: {why}",
    zh: "记录已新建，但{rest}{sure, select, true {没有写入} other {不确定是否写入}}：{why}",
  },
  "row.halfBegun": {
    en: "its {landed} was created, but the rest {sure, select, true {was not} other {may not have been}}: {why}",
    zh: "{landed}已新建，但其余部分{sure, select, true {没有完成} other {不确定是否完成}}：{why}",
  },
  "row.neverSent": { en: "it was never sent", zh: "这部分从未发送" },
  "row.cancelledMidway": { en: "the job was cancelled", zh: "任务已取消" },
  "row.tookTooLong": { en: "the site took too long", zh: "网站响应太慢" },
  "row.notChecked": { en: "it was sent, and could not be checked: {why}", zh: "已发送，但无法核对：{why}" },
  "row.mayStillArrive": { en: "{said}; the write may still arrive", zh: "{said}；这次写入仍可能生效" },

  "undo.moved": {
    en: "{field} is now {now}; the job left it at {was}",
    zh: "{field}现在是 {now}，任务结束时是 {was}",
  },
  "undo.inDoubt": {
    en: "{count, plural, one {# row is} other {# rows are}} left out, since it is not known what was written. Settle {count, plural, one {it} other {them}} first.",
    zh: "有 {count} 行不清楚写入了什么，未列入。请先确认它们的结果。",
  },
  "undo.noSuchRow": { en: "{id} has no row {key} that can be undone.", zh: "{id} 里没有可以撤销的行 {key}。" },
  "undo.noSuchField": {
    en: "{id} did not change {field}. It changed: {fields}.",
    zh: "{id} 没有修改 {field}。它修改的是：{fields}。",
  },

  "pause.firstInDoubt": {
    en: "The first write, to {label}, is in doubt: {why}. Look at it on the site, then Resume or Cancel.",
    zh: "第一次写入（{label}）结果不明：{why}。请到网站上看一下，再选择继续或取消。",
  },
  "pause.failures": {
    en: "{count} rows in a row went wrong. The last: {why}",
    zh: "连续 {count} 行出错。最后一行：{why}",
  },
  "pause.unreadable": {
    en: "Rows cannot be read just now. Resume later. {why}",
    zh: "暂时读不到数据，请稍后继续。{why}",
  },
  "pause.emptied": {
    en: "The write also emptied {fields}. Undo puts back what it can. Resume accepts this for the other rows too.",
    zh: "写入时还清空了 {fields}。撤销会尽量恢复；选择继续，表示其余各行也接受这一点。",
  },
  "pause.browser": {
    en: "{why} While pincer serve runs, the job goes on by itself when the browser is back.",
    zh: "{why} 只要 pincer serve 在运行，浏览器恢复后任务会自动继续。",
  },
  "pause.throttled": {
    en: "The site keeps saying to slow down. Resume later. {why}",
    zh: "网站一直要求放慢速度，请稍后继续。{why}",
  },
  "pause.disk": {
    en: "The disk is full, or cannot be written. Free some space, then Resume.",
    zh: "磁盘已满或无法写入。请腾出空间后继续。",
  },

  "plan.tooLongToRelist": {
    en: "With no read for one row, the list is read again as the job goes, and this list takes over {seconds} seconds: sales made meanwhile would be erased. Give the recipe a read, or narrow its source.",
    zh: "没有读取单行的方法时，任务要边执行边重读列表，而这个列表读一遍超过 {seconds} 秒，期间的销售会被覆盖。请为配方加上 read，或缩小范围。",
  },
  "caution.unsent": { en: "The action does not send the new value of {fields}.", zh: "请求里不包含 {fields} 的新值。" },
  "caution.unsafeToRepeat": {
    en: "Unsafe to repeat: a write that gets no clear answer is not sent again, and is left for you to check.",
    zh: "此操作不能重复：没有得到明确答复的写入不会重发，需要你自己核对。",
  },
  "caution.unseenRepeats": {
    en: "If a connection drops, this browser may send a write twice, and Pincer cannot read the result to notice.",
    zh: "连接中断时，这个浏览器可能把同一次写入发送两遍，而 Pincer 无法回读结果来发现。",
  },
  "caution.neverRead": {
    en: "Rows cannot be read first, so a change made since they were listed may be overwritten.",
    zh: "写入前无法先读取，所以列出之后发生的改动可能被覆盖。",
  },
  "caution.leavesListing": {
    en: "The source filters by {filter}: with no read, a row that leaves the listing cannot be undone.",
    zh: "列表按 {filter} 筛选：没有读取单行的方法时，改完后不在列表里的行无法撤销。",
  },
} satisfies Catalogue;
