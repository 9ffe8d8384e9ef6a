import type { Catalogue } from "../language.ts";

export const files = {
  "file.tooLarge": {
    en: "{file} is larger than 20 MB. Split it, or remove the columns that are not needed.",
    zh: "{file} 超过 20 MB。请拆分文件，或删除不需要的列。",
  },
  "file.tooManyCells": {
    en: "{file} spans more than 5 million cells. Remove what is not needed.",
    zh: "{file} 超过 500 万个单元格。请删除不需要的内容。",
  },
  "file.tooManyRows": { en: "{file} has more than 250,000 rows. Split it.", zh: "{file} 超过 25 万行。请拆分文件。" },
  "file.unpacksTooLarge": {
    en: "{file} unpacks to more than 100 MB. Split it.",
    zh: "{file} 解压后超过 100 MB。请拆分文件。",
  },
  "file.tooCostly": {
    en: "{file} takes more than {seconds} seconds or {megabytes} MB of memory to read. Split it, or remove what is not needed.",
    zh: "读取 {file} 需要超过 {seconds} 秒或 {megabytes} MB 内存。请拆分文件，或删除不需要的内容。",
  },
  "file.oldWorkbook": {
    en: "{file} is an old .xls workbook, or has a password. Save it as .xlsx or CSV, without one.",
    zh: "{file} 是旧版 .xls 工作簿，或设有密码。请另存为不带密码的 .xlsx 或 CSV。",
  },
  "file.notAWorkbook": {
    en: "{file} cannot be read as a workbook: it is of another kind, such as .ods, .numbers or .zip. Open it, and save it as .xlsx or CSV.",
    zh: "{file} 不是 .xlsx 工作簿，而是 .ods、.numbers 或 .zip 之类的文件。请打开后另存为 .xlsx 或 CSV。",
  },
  "file.damagedWorkbook": {
    en: "{file} cannot be read as a workbook: it is damaged or cut short. Open it, and save it again as .xlsx or CSV.",
    zh: "{file} 已损坏或不完整，无法读取。请打开后重新另存为 .xlsx 或 CSV。",
  },
  "file.webPage": {
    en: "{file} is a web page or XML, though some programs name that .xls. If it holds a table, open it in Excel and save it as .xlsx or CSV.",
    zh: "{file} 是网页或 XML（有些程序会把它命名为 .xls）。如果其中有表格，请用 Excel 打开后另存为 .xlsx 或 CSV。",
  },
  "file.notATable": {
    en: "{file} is not a table. Use a CSV, TSV, XLSX or JSON file.",
    zh: "{file} 不是表格。请使用 CSV、TSV、XLSX 或 JSON 文件。",
  },
  "file.zeroByte": {
    en: "{file}, line {line} holds a zero byte, so the file is not a table, or is damaged. Use a CSV, TSV, XLSX or JSON file, or save it again.",
    zh: "{file} 第 {line} 行含有空字节，文件不是表格或已损坏。请使用 CSV、TSV、XLSX 或 JSON 文件，或重新保存。",
  },
  "file.empty": {
    en: "{file} is empty: it has no lines of data. Check that it is the right file, and that it was saved.",
    zh: "{file} 是空的，没有数据行。请确认文件无误并且已保存。",
  },
  "file.openQuote": {
    en: '{file}, row {row}: a quoted cell does not end properly. Close it, and write a quote inside a cell as "". Was the file cut short?',
    zh: '{file} 第 {row} 行：带引号的单元格没有正确结束。请补上引号，单元格内的引号要写成 ""。也请检查文件是否完整。',
  },
  "file.strayQuote": {
    en: "{file}, line {line}: a cell starts with a quote that only closes on line {end}, so the lines between would be read as one. Remove that quote, or send the file as .xlsx.",
    zh: "{file} 第 {line} 行：单元格开头的引号到第 {end} 行才结束，中间各行会被读成一行。请删除该引号，或改发 .xlsx 文件。",
  },
  "file.wideRow": {
    en: "{file}, row {row} has {cells} cells, but the header has {columns}. Put quotes around a value that holds the separator.",
    zh: "{file} 第 {row} 行有 {cells} 个单元格，而表头只有 {columns} 列。含有分隔符的值请加上引号。",
  },
  "file.noColumn": {
    en: "{file} has no column {missing}. It has {found}. Rename one, or change the recipe.",
    zh: "{file} 没有 {missing} 列，现有的列是 {found}。请修改列名或配方。",
  },
  "file.doubledColumn": {
    en: '{file} has two columns called "{column}". Rename or remove one.',
    zh: "{file} 有两列都叫“{column}”。请重命名或删除其中一列。",
  },
  "file.severalTabs": {
    en: "{file} has these columns on several tabs ({tabs}). Save the right one as a file of its own.",
    zh: "{file} 的多个工作表（{tabs}）都有这些列。请把要用的那个单独另存为一个文件。",
  },
  "file.useKept": { en: "Use {file} in place of the text", zh: "使用 {file}，而不是上面的文本" },
  "file.notKept": {
    en: "Pincer no longer has the file that you checked. Choose it again.",
    zh: "之前检查过的文件已不在。请重新选择。",
  },

  "cell.place": { en: '{file}, row {row}, column "{column}"', zh: "{file} 第 {row} 行“{column}”列" },
  "cell.inHeader": { en: "{file}, row {row}, column {column}", zh: "{file} 第 {row} 行第 {column} 列" },
  "cell.notText": { en: "{place}: {value} is not text.", zh: "{place}：{value} 不是文本。" },
  "cell.rounded": {
    en: "{place}: {value} is a long code that a spreadsheet has rounded. Format the column as text and enter it again.",
    zh: "{place}：{value} 是被表格软件舍入过的长编码。请把该列设为文本格式后重新输入。",
  },
  "cell.notBoolean": {
    en: "{place}: {value} is neither true nor false. Correct it, or leave the cell empty.",
    zh: "{place}：{value} 既不是“是”也不是“否”。请更正或留空。",
  },
  "cell.unreadable": {
    en: '{place}: {value} is not {option, select, decimal {a number such as 1200.50} other {a date such as 2027-02-17}}{rule, select, none {} other { under "{rule}"}}. Correct it, or leave the cell empty.',
    zh: "{place}：{rule, select, none {} other {按“{rule}”，}}{value} 不是{option, select, decimal {数字（如 1200.50）} other {日期（如 2027-02-17）}}。请更正或留空。",
  },
  "cell.uncalculated": {
    en: "{place}: the file holds no result for the formula {value}. Open it in Excel and save it once. In LibreOffice, press Ctrl+Shift+F9 before you save.",
    zh: "{place}：文件里没有公式 {value} 的计算结果。请用 Excel 或 WPS 打开并保存一次；用 LibreOffice 时，保存前先按 Ctrl+Shift+F9。",
  },
  "cell.garbled": {
    en: '{place}: {value} has a character that cannot be read. Correct it, and save the file as .xlsx or "CSV UTF-8". If a skill fetches it, set its response.encoding.',
    zh: "{place}：{value} 含有无法识别的字符。请更正后另存为 .xlsx 或“CSV UTF-8”。如果文件由技能获取，请设置它的 response.encoding。",
  },
  "cell.twoReadings": {
    en: "{place}: {value} could be {first} or {second}. Which is it?",
    zh: "{place}：{value} 可能是 {first}，也可能是 {second}。是哪一个？",
  },
  "cell.stateReading": {
    en: '{question} Add the input "{first}" for the first or "{second}" for the second.',
    zh: "{question}前者请加上输入“{first}”，后者请加上“{second}”。",
  },
  "cell.whichEncoding": {
    en: "{place}: the text cannot be read until the file's encoding is known. Which of these is right?",
    zh: "{place}：需要知道文件的编码才能读出这段文字。下面哪一个是对的？",
  },
  "cell.stateEncoding": {
    en: '{question} Add its input: {readings}. Or save the file as .xlsx or "CSV UTF-8".',
    zh: "{question}请加上对应的输入：{readings}。也可以把文件另存为 .xlsx 或“CSV UTF-8”。",
  },
  "cell.ask": { en: "How should this cell be read?", zh: "这个单元格该怎么读？" },
  "cell.askForRun": {
    en: "{id} did not run: how should this cell be read?",
    zh: "{id} 未能运行：这个单元格该怎么读？",
  },
  "cell.chosen": {
    en: "Read as {reading}. If that is wrong, choose another.",
    zh: "已按 {reading} 读取。如果不对，请另选一个。",
  },
  "cell.holdsHere": {
    en: "Nothing is changed yet. Your answer also holds for later files in this conversation, until /new forgets it.",
    zh: "尚未做任何修改。你的选择也适用于本对话之后的文件，发送 /new 可清除。",
  },
  "cell.holdsForRuns": {
    en: "Nothing is changed yet. Your answer also holds for the later runs of {id}.",
    zh: "尚未做任何修改。你的选择也适用于 {id} 之后的每次运行。",
  },
  "cell.questionExpired": {
    en: "This question is no longer open. Send the file again.",
    zh: "这个问题已失效。请重新发送文件。",
  },
  "cell.operatorAnswers": { en: "Only an operator can answer this.", zh: "只有操作员可以回答这个问题。" },
} satisfies Catalogue;
