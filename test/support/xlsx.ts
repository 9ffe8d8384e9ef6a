import { strToU8, zipSync } from "fflate";

/** A number with one of the workbook's formats, or a cell's own XML. */
type Special = { date: number } | { zeros: number } | { xml: string; type?: string };
type Cell = string | number | boolean | null | Special;

interface Options {
  /** Ranges of the first tab, such as C2:C4. */
  merged?: string[];
  /** Elements of workbook.xml, before and after its tabs. */
  properties?: string;
  calculation?: string;
  chartTab?: boolean;
  /** Rewrites each XML part. */
  spell?: (xml: string) => string;
}

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE = "http://schemas.openxmlformats.org/package/2006";

function cellXml(cell: Cell, at: string) {
  if (cell === null) return "";
  if (typeof cell === "string") return `<c r="${at}" t="inlineStr"><is><t>${Bun.escapeHTML(cell)}</t></is></c>`;
  if (typeof cell === "boolean") return `<c r="${at}" t="b"><v>${Number(cell)}</v></c>`;
  if (typeof cell === "number") return `<c r="${at}"><v>${cell}</v></c>`;
  if ("xml" in cell) return `<c r="${at}" t="${cell.type ?? "n"}">${cell.xml}</c>`;
  return "date" in cell ? `<c r="${at}" s="1"><v>${cell.date}</v></c>` : `<c r="${at}" s="2"><v>${cell.zeros}</v></c>`;
}

export function rowsXml(rows: Cell[][]) {
  const cells = (row: Cell[], r: number) => row.map((cell, c) => cellXml(cell, String.fromCharCode(65 + c) + r));
  return rows.map((row, at) => `<row r="${at + 1}">${cells(row, at + 1).join("")}</row>`).join("");
}

/** An XLSX file. A tab is its rows, or their XML. */
export function workbook(tabs: Record<string, Cell[][] | string>, options: Options = {}): Uint8Array {
  const { merged = [], properties = "", calculation = "", chartTab, spell = (xml) => xml } = options;
  const each = (xml: (name: string, n: number) => string) => Object.keys(tabs).map(xml).join("");
  const relation = (id: number, type: string, target: string) =>
    `<Relationship Id="rId${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const relations = (xml: string) => `<Relationships xmlns="${PACKAGE}/relationships">${xml}</Relationships>`;
  const part = (path: string, type: string) =>
    `<Override PartName="/xl/${path}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  const chart = chartTab ? '<sheet name="Chart" sheetId="99" r:id="rId99"/>' : "";
  const files: Record<string, string> = {
    "[Content_Types].xml": `<Types xmlns="${PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${part("workbook", "sheet.main")}${part("styles", "styles")}${each((_, n) => part(`worksheets/sheet${n}`, "worksheet"))}</Types>`,
    "_rels/.rels": relations(relation(1, "officeDocument", "xl/workbook.xml")),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}">${properties}<sheets>${chart}${each((name, n) => `<sheet name="${name}" sheetId="${n + 1}" r:id="rId${n}"/>`)}</sheets>${calculation}</workbook>`,
    "xl/_rels/workbook.xml.rels": relations(
      each((_, n) => relation(n, "worksheet", `worksheets/sheet${n}.xml`)) +
        relation(98, "styles", "styles.xml") +
        (chartTab ? relation(99, "chartsheet", "chartsheets/sheet1.xml") : ""),
    ),
    "xl/styles.xml": `<styleSheet ${MAIN}><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
    ...(chartTab && { "xl/chartsheets/sheet1.xml": `<chartsheet ${MAIN}/>` }),
  };
  for (const [n, rows] of Object.values(tabs).entries()) {
    const data = typeof rows === "string" ? rows : rowsXml(rows);
    const ranges = n === 0 ? merged.map((range) => `<mergeCell ref="${range}"/>`).join("") : "";
    files[`xl/worksheets/sheet${n}.xml`] =
      `<worksheet ${MAIN}><sheetData>${data}</sheetData>${ranges && `<mergeCells>${ranges}</mergeCells>`}</worksheet>`;
  }
  const entries = Object.entries(files).map(([path, xml]) => [path, strToU8(spell(xml))]);
  return zipSync(Object.fromEntries(entries), { level: 1 });
}
