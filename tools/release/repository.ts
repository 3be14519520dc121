// The addresses that follow from the repository's URL, laid out as on GitHub.
import { Refusal } from "../../core/base/errors.ts";
import manifest from "../../deno.json" with { type: "json" };

const TAG = `v${manifest.version}`;

/** The URL of the repository's page, with no `.git` or slash at its end. Plain HTTP is for loopback alone. */
export function parseRepository(text: string): string {
  const url = URL.parse(text);
  const isSafe = url?.protocol === "https:" || url?.protocol === "http:" && url.hostname === "127.0.0.1";
  // The text is not repeated, since it may hold a token.
  if (!url || !isSafe || url.href !== url.origin + url.pathname) {
    throw new Refusal("--repository must be like https://HOST/OWNER/NAME, with no login, query or fragment.");
  }
  return url.href.replace(/\/$/, "").replace(/\.git$/, "");
}

/** Where this version's files are downloaded from. */
export function downloadsOf(repository: string): string {
  return `${repository}/releases/download/${TAG}`;
}

/** A page of the repository's top folder, with its relative links and images pointed at this version's files. */
export function withAbsoluteLinks(markdown: string, repository: string): string {
  const base = repository.replaceAll("(", "%28").replaceAll(")", "%29");
  return markdown.replace(
    /(!?)(\[[^\]]*\])\((?!\w+:|#)/g,
    (_, image, label) => `${image}${label}(${base}/${image ? "raw" : "blob"}/${TAG}/`,
  );
}
