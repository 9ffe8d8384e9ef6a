import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createCanvas, GlobalFonts } from "@napi-rs/canvas";
import { Chart, type ChartConfiguration, type ChartItem, registerables } from "chart.js";

export interface Point {
  label: string;
  value: number;
  /** The value as a person reads it. */
  text: string;
  /** Its place on a line's axis, where the labels are dates or numbers. */
  x?: number;
}

export interface Drawing {
  kind: "bar" | "line";
  title: string;
  notes: string[];
  points: Point[];
  /** Words a number on a line's axis of values. */
  tick(value: number): string;
}

/** Laid out at a phone's width, so that a chat shows the text at its own size. */
const WIDTH = 400;
const PIXEL_RATIO = 3;
const BAR_HEIGHT = 24;
const LINE_HEIGHT = 250;
const LABEL_WIDTH = 150;
const TICK_ROOM = 14;
const MOST_X_LABELS = 4;
const MOST_DOTS = 40;
const [INK, FAINT, GRID, COLOUR] = ["#1f2933", "#52606d", "#e4e7eb", "#2563eb"];

/** Noto Sans SC comes in slices of its characters. Each is a family here, and the next one's fallback. */
function registerFont(): string {
  const folder = join(dirname(fileURLToPath(import.meta.resolve("@fontsource-variable/noto-sans-sc"))), "files");
  const slices = readdirSync(folder).sort().reverse();
  for (const [at, file] of slices.entries()) GlobalFonts.registerFromPath(join(folder, file), `Noto${at}`);
  return slices.map((_, at) => `Noto${at}`).join(",");
}

const FAMILY = registerFont();
const TITLE_FONT = { size: 16, weight: "bold" } as const;
Chart.register(...registerables);
Object.assign(Chart.defaults.font, { family: FAMILY, size: 13 });
Chart.defaults.color = INK;

const ruler = createCanvas(1, 1).getContext("2d");

/** Breaks a text into at most `most` lines of this width, between words where it can. */
function wrapped(text: string, font: string, width: number, most: number): string[] {
  ruler.font = `${font} ${FAMILY}`;
  const fits = (line: string): boolean => ruler.measureText(line).width <= width;
  const words = Array.from(new Intl.Segmenter("zh", { granularity: "word" }).segment(text), ({ segment }) => segment);
  const lines = [""];
  for (const piece of words.flatMap((word) => (fits(word) ? word : [...word]))) {
    if (fits(lines.at(-1) + piece)) lines.push(lines.pop() + piece);
    else if (lines.length < most) lines.push(piece.trimStart());
    else return [...lines.slice(0, -1), `${lines.at(-1)?.trimEnd()}…`];
  }
  return lines;
}

/** Left to itself, Chart.js gives each of two axes a quarter of the width, and cuts their labels off. */
function widenFor(labels: string[]): (axis: { width: number }) => void {
  ruler.font = `13px ${FAMILY}`;
  const width = Math.max(...labels.map((label) => ruler.measureText(label).width)) + TICK_ROOM;
  return (axis) => void Object.assign(axis, { width });
}

/** Bars lie on their side, where long names have room. Each value stands at the right, on an axis of its own. */
function bars({ points }: Drawing): { height: number; config: ChartConfiguration } {
  const labels = points.map(({ label }) => wrapped(label, "13px", LABEL_WIDTH, 2));
  const texts = points.map(({ text }) => text);
  const plain = { grid: { display: false }, border: { display: false }, ticks: { autoSkip: false } };
  const rowHeight = labels.some((lines) => lines.length > 1) ? BAR_HEIGHT * 1.5 : BAR_HEIGHT;
  const dataset = { data: points.map(({ value }) => value), backgroundColor: COLOUR, maxBarThickness: 18 };
  const scales = {
    x: { display: false, bounds: "data" },
    y: { ...plain, afterFit: widenFor(labels.flat()) },
    values: { ...plain, type: "category", position: "right", offset: true, labels: texts, afterFit: widenFor(texts) },
  } as const;
  return {
    height: 8 + points.length * rowHeight,
    config: { type: "bar", data: { labels, datasets: [dataset] }, options: { indexAxis: "y", scales } },
  };
}

function line({ points, tick }: Drawing): { height: number; config: ChartConfiguration } {
  const data = points.map(({ x, value }, at) => ({ x: x ?? at, y: value }));
  const [min = 0, max = 0] = [data[0]?.x, data.at(-1)?.x];
  const labels = new Map(data.map(({ x }, at) => [x, wrapped(points[at]?.label ?? "", "13px", 85, 2)]));
  // Only real points are labelled: the one nearest to each even step.
  const nearest = (x: number): number =>
    data.reduce((best, one) => (Math.abs(one.x - x) < Math.abs(best - x) ? one.x : best), min);
  const steps = Array.from({ length: MOST_X_LABELS }, (_, at) => min + ((max - min) * at) / (MOST_X_LABELS - 1));
  const apart = (x: number, at: number, all: number[]): boolean =>
    at === 0 || Math.min(x - (all[at - 1] ?? 0), at === all.length - 1 ? Infinity : max - x) >= (max - min) / 4.5;
  const ticks = [...new Set(steps.map(nearest))].filter((x, at, all) => x === max || apart(x, at, all));
  const pointRadius = points.length > MOST_DOTS ? 0 : 3;
  const dataset = { data, borderColor: COLOUR, backgroundColor: COLOUR, borderWidth: 2, pointRadius, clip: 5 };
  const config: ChartConfiguration = {
    type: "line",
    data: { datasets: [dataset] },
    options: {
      scales: {
        x: {
          type: "linear",
          ...(max > min && { min, max }),
          grid: { color: GRID },
          afterFit: (axis) => void Object.assign(axis, { paddingRight: axis.paddingRight + TICK_ROOM }),
          afterBuildTicks: (axis) => Object.assign(axis, { ticks: ticks.map((value) => ({ value })) }),
          ticks: { autoSkip: false, maxRotation: 0, callback: (x) => labels.get(Number(x)) },
        },
        y: {
          beginAtZero: true,
          grid: { color: GRID },
          ticks: { color: FAINT, maxTicksLimit: 6, callback: (value) => tick(Number(value)) },
        },
      },
    },
  };
  return { height: LINE_HEIGHT, config };
}

/** A chart as a PNG. This module is heavy, so it is imported at first use. */
export async function drawChart(drawing: Drawing): Promise<Uint8Array> {
  const { height, config } = (drawing.kind === "bar" ? bars : line)(drawing);
  const title = wrapped(drawing.title, "bold 16px", WIDTH - 40, 2);
  const notes = drawing.notes.flatMap((note) => wrapped(note, "13px", WIDTH - 40, 2));
  const canvas = createCanvas(WIDTH, Math.ceil(height + 36 + title.length * 20 + notes.length * 16));
  const context = canvas.getContext("2d");
  const plugins = {
    legend: { display: false },
    title: { display: true, text: title, align: "start", font: TITLE_FONT, padding: { bottom: 2 } },
    subtitle: { display: true, text: notes, align: "start", color: FAINT, padding: { bottom: 10 } },
  } as const;
  const fixed = { responsive: false, animation: false, devicePixelRatio: PIXEL_RATIO } as const;
  // Chart.js is typed for a browser's canvas, whose interface this one has.
  const chart = new Chart(canvas as unknown as ChartItem, {
    ...config,
    options: { ...config.options, ...fixed, plugins, layout: { padding: 12 } },
  });
  try {
    // A chat with a dark theme would show black text on black through a transparent picture.
    Object.assign(context, { globalCompositeOperation: "destination-over", fillStyle: "#fff" });
    context.fillRect(0, 0, canvas.width, canvas.height);
    return await canvas.encode("png");
  } finally {
    chart.destroy();
  }
}
