import { strToU8, zipSync } from "fflate";

/** A number with one of the workbook's formats. */
type Formatted = { date: number } | { zeros: number };
type Cell = string | number | boolean | null | Formatted;

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

function cellXml(cell: Cell, at: string) {
  if (cell === null) return "";
  if (typeof cell === "string") return `<c r="${at}" t="inlineStr"><is><t>${Bun.escapeHTML(cell)}</t></is></c>`;
  if (typeof cell === "boolean") return `<c r="${at}" t="b"><v>${Number(cell)}</v></c>`;
  if (typeof cell === "number") return `<c r="${at}"><v>${cell}</v></c>`;
  return "date" in cell ? `<c r="${at}" s="1"><v>${cell.date}</v></c>` : `<c r="${at}" s="2"><v>${cell.zeros}</v></c>`;
}

function rowsXml(rows: Cell[][]) {
  const cells = (row: Cell[], r: number) => row.map((cell, c) => cellXml(cell, String.fromCharCode(65 + c) + r));
  return rows.map((row, at) => `<row r="${at + 1}">${cells(row, at + 1).join("")}</row>`).join("");
}

/** An XLSX file. A tab is its rows, or their XML. */
export function workbook(tabs: Record<string, Cell[][] | string>): Uint8Array {
  const each = (xml: (name: string, n: number) => string) => Object.keys(tabs).map(xml).join("");
  const relation = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const files: Record<string, string> = {
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${each((name, n) => `<sheet name="${name}" sheetId="${n + 1}" r:id="t${n}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((_, n) => relation(`t${n}`, "worksheet", `worksheets/sheet${n}.xml`))}${relation("s", "styles", "styles.xml")}</Relationships>`,
    "xl/styles.xml": `<styleSheet ${MAIN}><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
  };
  for (const [n, rows] of Object.values(tabs).entries()) {
    const data = typeof rows === "string" ? rows : rowsXml(rows);
    files[`xl/worksheets/sheet${n}.xml`] = `<worksheet ${MAIN}><sheetData>${data}</sheetData></worksheet>`;
  }
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(xml)])), { level: 1 });
}
