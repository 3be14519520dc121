import { createHash } from "node:crypto";
import type { Graph } from "../../core/inspect/viz/graph.ts";
import type { GateCounts } from "../../gates/kit/refusal_log.ts";
import { visible } from "../output.ts";
import type { Savings } from "./savings.ts";
import baseStyle from "./page/base.css" with { type: "text" };
import charts from "./page/charts.js" with { type: "text" };
import detail from "./page/detail.js" with { type: "text" };
import dom from "./page/dom.js" with { type: "text" };
import main from "./page/main.js" with { type: "text" };
import savings from "./page/savings.js" with { type: "text" };
import sideStyle from "./page/side.css" with { type: "text" };
import viewsStyle from "./page/views.css" with { type: "text" };
import views from "./page/views.js" with { type: "text" };
import { basename, dirname, join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { sha256 } from "../../core/base/hash.ts";
import { slug } from "../../core/base/text.ts";
import { writeAtomic } from "../../core/base/store/files.ts";
import { ensureStateDir, realPath, statOf } from "../../core/base/store/paths.ts";
import type { Root } from "../../core/base/store/root.ts";

interface PageData extends Graph, Savings {
  name: string;
  date: string;
  gates: GateCounts[];
  /** How many lines and files could not be read. */
  unread: number;
}

/** How every page starts, and so how one is told from a file of the user's. */
const PAGE_START = '<!doctype html>\n<html lang="en" data-generator="trimwrit viz">';

/** A browser turns CRLF into LF before it hashes. */
function inline(source: string): { text: string; hash: string } {
  const text = source.replaceAll("\r", "");
  return { text, hash: `'sha256-${createHash("sha256").update(text).digest("base64")}'` };
}

/** The whole page. Users' text enters it only as JSON, and the script only ever makes text nodes of that. */
export function renderPage(data: PageData): string {
  // A page that loads nothing cannot import, so the modules become one, each after those that it uses.
  const script = inline([dom, charts, views, savings, detail, main].join("").replace(/^import [^;]*;/gm, ""));
  const sheet = inline(baseStyle + viewsStyle + sideStyle);
  const policy = `default-src 'none'; script-src ${script.hash}; style-src ${sheet.hash}; base-uri 'none'; ` +
    "form-action 'none'; require-trusted-types-for 'script'";
  const json = JSON.stringify(data, (_, value) => typeof value === "string" ? visible(value) : value);
  return `${PAGE_START}
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>trimwrit</title>
<style>${sheet.text}</style>
<body>
<noscript>This page needs JavaScript. trimwrit viz --json prints the graph.</noscript>
<script type="application/json" id="data">${json.replaceAll("<", "\\u003c")}</script>
<script type="module">${script.text}</script>
`;
}

/** One page for each root, where no other user and no `git add` can reach it. */
export function privatePagePath({ dir }: Root): string {
  return join(ensureStateDir("viz"), `${slug(basename(dir), 4) || "root"}-${sha256(realPath(dir)).slice(0, 8)}.html`);
}

function isPage(path: string): boolean {
  const start = new Uint8Array(PAGE_START.length);
  const file = Deno.openSync(path);
  try {
    file.readSync(start);
  } finally {
    file.close();
  }
  return new TextDecoder().decode(start) === PAGE_START;
}

/** Writes a new file for the user's eyes alone, or replaces an earlier page. Refuses to replace anything else. */
export function savePage(path: string, page: string): void {
  const present = statOf(path);
  if (present?.isDirectory) throw new Refusal(`${path} is a folder. Give --out a file, such as harness.html.`);
  if (present && !(present.isFile && (present.size === 0 || isPage(path)))) {
    throw new Refusal(`${path} exists and is not a page from trimwrit viz. Give --out another file, or delete it.`);
  }
  if (!present) {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(path, "", { mode: 0o600 });
  }
  writeAtomic(path, page, { durable: false });
}
