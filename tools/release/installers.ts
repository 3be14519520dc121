// The two files that download a release's binary. Each holds the checksums, so it installs that version or nothing.
import { createHash } from "node:crypto";
import { basename, join } from "@std/path";
import { shellQuote } from "../../core/base/shell/quote.ts";
import manifest from "../../deno.json" with { type: "json" };
import { MOTTO } from "../package/marketplace.ts";
import { REPOSITORY } from "../task.ts";
import type { Binary } from "./npm.ts";
import { downloadsOf } from "./repository.ts";

/** `deno task install` runs it as it is, on the binary that it has built. */
export const INSTALL_SCRIPT: string = join(REPOSITORY, "tools", "release", "install.sh");

function sha256(path: string): string {
  return createHash("sha256").update(Deno.readFileSync(path)).digest("hex");
}

/** Lines that `shasum -a 256 -c` reads. */
export function checksumLines(paths: readonly string[]): string {
  return paths.map((path) => `${sha256(path)}  ${basename(path)}\n`).join("");
}

function installScript(binaries: readonly Binary[], repository: string): string {
  const checksums = checksumLines(binaries.map(({ path }) => path));
  return Deno.readTextFileSync(INSTALL_SCRIPT).replace(
    "downloads=\nchecksums=\n",
    () => `downloads=${shellQuote(downloadsOf(repository))}\nchecksums=${shellQuote(`\n${checksums}`)}\n`,
  );
}

function rubyString(text: string): string {
  return `"${text.replace(/["#\\]/g, "\\$&")}"`;
}

function formula(binaries: readonly Binary[], repository: string): string {
  const systems = Object.entries({ darwin: "macos", linux: "linux" }).flatMap(([os, system]) => {
    const blocks = binaries.filter(({ platform }) => platform.os === os).map(({ platform, path }) =>
      `    on_${platform.cpu === "x64" ? "intel" : "arm"} do
      url ${rubyString(`${downloadsOf(repository)}/${basename(path)}`)}
      sha256 "${sha256(path)}"
    end\n`
    );
    return blocks.length > 0 ? [`  on_${system} do\n${blocks.join("")}  end\n`] : [];
  });
  return `class Trimwrit < Formula
  desc ${rubyString(MOTTO)}
  homepage ${rubyString(repository)}
  version "${manifest.version}"
  license "MIT"

${systems.join("\n")}
  def install
    bin.install Dir["trimwrit-*"].first => "trimwrit"
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/trimwrit --version")
  end
end
`;
}

/** Writes the install script and the Homebrew formula into `out`, and returns their paths. */
export function writeInstallers(out: string, binaries: readonly Binary[], repository: string): string[] {
  return Object.entries({ "install.sh": installScript, "trimwrit.rb": formula }).map(([name, textOf]) => {
    Deno.writeTextFileSync(join(out, name), textOf(binaries, repository));
    return join(out, name);
  });
}
