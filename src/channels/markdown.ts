import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from "marked";
import type { Span } from "./spans.ts";

type Style = Omit<Span, "text">;

// Wider than this, a phone wraps a grid's lines and its columns are lost.
const WIDEST_GRID = 60;
// A platform refuses the whole message for a link that it cannot use.
const USABLE_LINK = /^https?:\/\/(?:[a-z\d-]+\.)+[a-z]{2,}(?:[/?#][!-~]{0,1000})?$/i;

const MOST_EMPHASIS_MARKS = 500;

/** Pairing stars takes quadratic time, so a paragraph with very many stays as it is, and stalls nobody. */
class BoundedLexer extends Lexer {
  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.replace(/[^*_~]/g, "").length <= MOST_EMPHASIS_MARKS) return super.inlineTokens(source, tokens);
    tokens.push({ type: "text", raw: source, text: source });
    return tokens;
  }
}

/** Link definitions stay text: the parser would drop one that repeats a name. */
class TokenizerWithoutDefinitions extends Tokenizer {
  override def(): undefined {
    return undefined;
  }
}

export function markdownSpans(markdown: string): Span[] {
  try {
    const lexer = new BoundedLexer({ gfm: true, tokenizer: new TokenizerWithoutDefinitions() });
    return blocks(lexer.lex(markdown), "\n\n");
  } catch {
    // Nested too deeply for the parser.
    return [{ text: markdown }];
  }
}

function blocks(tokens: Token[], gap: string): Span[] {
  const shown = tokens.filter(({ type }) => type !== "space" && type !== "checkbox");
  return joined(
    shown.map((token) => spans(token, {})),
    gap,
  );
}

function inline(tokens: Token[], style: Style): Span[] {
  return tokens.flatMap((token, index) => {
    // Within a word, a star multiplies: 2*3*4.
    const multiplies = token.type === "em" && /[\p{L}\d]/u.test(tokens[index - 1]?.raw.at(-1) ?? "");
    return multiplies ? [{ ...style, text: token.raw }] : spans(token, style);
  });
}

function spans(anyToken: Token, style: Style): Span[] {
  // Only extensions add other tokens, and there are none.
  const token = anyToken as MarkedToken;
  switch (token.type) {
    case "paragraph":
      return inline(token.tokens, style);
    case "text":
      return token.tokens ? inline(token.tokens, style) : [{ ...style, text: token.raw }];
    case "heading":
    case "strong":
      return inline(token.tokens, { ...style, bold: true });
    case "em":
      return inline(token.tokens, { ...style, italic: true });
    case "del":
      // One tilde means "about": ~5 to ~10.
      return token.raw.startsWith("~~") ? inline(token.tokens, { ...style, strike: true }) : [{ text: token.raw }];
    case "codespan":
      return [{ text: token.text, code: "inline" }];
    case "code":
      return codeBlock(token);
    case "link":
    case "image":
      return link(token, style);
    case "blockquote":
      return [{ text: "│ " }, ...indented(blocks(token.tokens, "\n\n"), "│ ")];
    case "list":
      return list(token);
    case "table":
      return table(token);
    case "escape":
      return [{ ...style, text: token.text }];
    case "br":
      return [{ text: "\n" }];
    case "hr":
      return [{ text: "———" }];
    case "checkbox":
    case "space":
      return [];
    case "def":
    case "html":
    case "list_item":
      return [{ ...style, text: token.raw.replace(/\n+$/, "") }];
  }
}

function codeBlock({ text, lang }: Tokens.Code): Span[] {
  if (!lang) return [{ text, code: "block" }];
  if (text && /^[\w+#-]{1,20}$/.test(lang)) return [{ text, code: "block", language: lang }];
  return [{ text: `${lang}\n${text}`, code: "block" }];
}

function link({ href, title, text, tokens }: Tokens.Link | Tokens.Image, style: Style): Span[] {
  if (!text || href === text || href === `mailto:${text}` || href === `http://${text}`) {
    return [{ ...style, text: [text || href, title].filter(Boolean).join(" ") }];
  }
  const label = inline(tokens, style);
  const note = title ? [{ ...style, text: ` (${title})` }] : [];
  const linkable = USABLE_LINK.test(href) && label.every((span) => !span.code && !span.text.includes("@"));
  if (linkable) return [...label.map((span) => ({ ...span, link: href })), ...note];
  return [...label, { ...style, text: href ? ` (${href})` : "" }, ...note];
}

function list({ items, ordered }: Tokens.List): Span[] {
  const lines = items.map((item) => {
    const bullet = ordered ? `${/\d+[.)]/.exec(item.raw)?.[0]} ` : "• ";
    const box = item.task ? (item.checked ? "☑ " : "☐ ") : "";
    return [{ text: bullet + box }, ...indented(blocks(item.tokens, "\n"), "   ")];
  });
  return joined(lines, "\n");
}

/** A grid where it fits a phone, else one paragraph for each row. */
function table({ header, rows, align, raw }: Tokens.Table): Span[] {
  // The parser drops cells that have no heading.
  const cellsIn = (line: string): number => line.replace(/^\s*\||\\.|\|\s*$/g, "").split("|").length;
  if (raw.split("\n").some((line) => cellsIn(line) > header.length)) return [{ text: raw.trimEnd(), code: "block" }];

  const plain = (cell: Tokens.TableCell): string =>
    inline(cell.tokens, {})
      .map(({ text, link }) => (link ? `${text} (${link})` : text))
      .join("");
  const names = header.map(plain);
  const body = rows.map((row) => row.map(plain));
  const widths = names.map((name, column) =>
    body.reduce((widest, row) => Math.max(widest, Bun.stringWidth(row[column] ?? "")), Bun.stringWidth(name)),
  );
  if (body.length > 0 && widths.reduce((sum, width) => sum + width + 2, -2) > WIDEST_GRID) {
    const field = (cell: Tokens.TableCell, column: number): Span[] => [
      { text: `${names[column]}: ` },
      ...inline(cell.tokens, { bold: column === 0 }),
    ];
    return joined(
      rows.map((row) => joined(row.map(field), "\n")),
      "\n\n",
    );
  }
  const padded = (cell: string, column: number): string => {
    const padding = " ".repeat((widths[column] ?? 0) - Bun.stringWidth(cell));
    return align[column] === "right" ? padding + cell : cell + padding;
  };
  const rule = widths.map((width) => "-".repeat(width));
  const lines = [names, rule, ...body].map((row) => row.map(padded).join("  ").trimEnd());
  return [{ text: lines.join("\n"), code: "block" }];
}

function joined(pieces: Span[][], gap: string): Span[] {
  return pieces.flatMap((piece, index) => (index === 0 ? piece : [{ text: gap }, ...piece]));
}

function indented(lines: Span[], indent: string): Span[] {
  return lines.map((span) => (span.code ? span : { ...span, text: span.text.replaceAll("\n", `\n${indent}`) }));
}
