import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { basename } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../core/base/errors.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { checksumLines, INSTALL_SCRIPT, writeInstallers } from "./installers.ts";
import { startDownloads } from "./mock_downloads.ts";
import { executableName, packageName, PLATFORMS, thisPlatform } from "./platforms.ts";
import { downloadsOf, parseRepository, withAbsoluteLinks } from "./repository.ts";

const OWN = packageName(thisPlatform());
const TARGET = "~/.local/bin/trimwrit";
const script = (body) => `#!/bin/sh\n${body}\n`;
const namesIn = (folder) => Array.from(Deno.readDirSync(folder), ({ name }) => name).sort();

/** A release in the project's folder, whose binaries print their own names. */
function release(box, repository) {
  const binaries = PLATFORMS.map((platform) => {
    const name = executableName(packageName(platform), platform);
    box.write({ [name]: script(`echo ${name}`) });
    return { platform, path: box.path(name) };
  });
  writeInstallers(box.dir, binaries, parseRepository(repository));
  return binaries;
}

const piped = (box, env) => box.exec(["sh"], { stdin: box.read("install.sh"), env });

function installFile(box, body, env) {
  box.write({ built: script(body) });
  return box.exec(["sh", INSTALL_SCRIPT, "built"], { env });
}

describe("a release's install script", () => {
  it("downloads this platform's binary from a URL that stays text, and says a PATH line that works", async () => {
    using box = new Sandbox();
    await using site = startDownloads(box.dir, "/o'w$&ner/$(id>ran);[x]");
    release(box, site.repository);
    const folder = box.path("~/l'été $HOME");
    const { code, stdout, stderr } = await piped(box, { TRIMWRIT_INSTALL_DIR: folder, SHELL: "/bin/zsh" });
    assertEquals(code, 0, stderr);
    const [, line] = /~\/\.zshrc:\n(.*)/.exec(stdout);
    assertEquals((await box.exec(["sh", "-c", `${line}; trimwrit`])).stdout, `${OWN}\n`);
    assertEquals(namesIn(folder), ["trimwrit"]);
  });

  for (const [system, name] of [["Darwin arm64", "darwin-arm64"], ["Linux aarch64", "linux-arm64"], ["SunOS i86pc"]]) {
    it(`takes ${name ?? "nothing"} on ${system}`, async () => {
      using box = new Sandbox({ "fake/uname": script(`set -- "$1" ${system}; [ "$1" = -s ] && echo $2 || echo $3`) });
      Deno.chmodSync(box.path("fake/uname"), 0o755);
      await using site = startDownloads(box.dir);
      release(box, site.repository);
      const { code, stdout, stderr } = await piped(box, { PATH: `${box.path("fake")}:${box.env.PATH}` });
      assertEquals(code, name ? 0 : 1);
      assertStringIncludes(stdout + stderr, name ? `Installed trimwrit-${name} ` : "knows no trimwrit-sunos-i86pc");
    });
  }

  for (
    const [fault, cause, spoil] of [
      ["changed", "the checksum of", (box) => box.write({ [OWN]: script("touch ran") })],
      ["missing", "could not download", (box) => Deno.removeSync(box.path(OWN))],
    ]
  ) {
    it(`neither runs nor installs a binary that is ${fault}`, async () => {
      using box = new Sandbox({ [TARGET]: "old" });
      await using site = startDownloads(box.dir);
      release(box, site.repository);
      spoil(box);
      const { code, stderr } = await piped(box);
      assertEquals([code, box.read(TARGET), namesIn(box.path("~/.local/bin"))], [1, "old", ["trimwrit"]]);
      assertStringIncludes(stderr, cause);
      assert(!namesIn(box.dir).includes("ran"));
    });
  }
});

describe("installing a built binary", () => {
  it("replaces the old one without changing what a process has open", async () => {
    using box = new Sandbox({ [TARGET]: "old" });
    const running = Deno.openSync(box.path(TARGET));
    assertEquals((await installFile(box, "echo new")).code, 0);
    assertEquals([await new Response(running.readable).text(), box.read(TARGET)], ["old", script("echo new")]);
  });

  it("keeps the old one when the new one does not start", async () => {
    using box = new Sandbox({ [TARGET]: "old" });
    assertStringIncludes((await installFile(box, "exit 1")).stderr, "does not start");
    assertEquals(box.read(TARGET), "old");
  });

  it("prefers a folder on the PATH, and names another trimwrit that comes first", async () => {
    using box = new Sandbox({ "other/trimwrit": script("") });
    const PATH = `${box.path("other")}:${box.path("~/bin")}:${box.env.PATH}`;
    assertEquals(
      (await installFile(box, "echo new", { PATH })).stdout,
      `Installed new as ${box.path("~/bin/trimwrit")}\nNext, in a project: trimwrit init\n`,
    );
    Deno.chmodSync(box.path("other/trimwrit"), 0o755);
    assertStringIncludes((await installFile(box, "echo new", { PATH })).stdout, "other/trimwrit comes first");
  });

  it("refuses a place that cannot hold it", async () => {
    using box = new Sandbox({ "taken/trimwrit/file": "" });
    const causes = { bin: "not an absolute", [box.path("built")]: "be written to", [box.path("taken")]: "is a folder" };
    for (const [folder, cause] of Object.entries(causes)) {
      const { code, stderr } = await installFile(box, "echo new", { TRIMWRIT_INSTALL_DIR: folder });
      assertEquals(code, 1);
      assertStringIncludes(stderr, cause);
    }
  });
});

it("the formula gives each system its own file and checksum, and the URL as text", () => {
  using box = new Sandbox();
  const paths = release(box, 'https://example.com/a"%23{b}').slice(0, 4).map(({ path }) => path);
  const [, mac, linux] = box.read("trimwrit.rb").split(/on_macos|on_linux/);
  const blocks = Array.from((linux + mac).matchAll(/on_(\w+) do\s+url "([^"#]*)"\s+sha256 "(\w+)"/g));
  assertEquals(blocks.map(([, cpu]) => cpu), ["intel", "arm", "intel", "arm"]);
  assertEquals(blocks.map(([, , url, sum]) => `${sum}  ${basename(url)}\n`).join(""), checksumLines(paths));
  assertEquals(blocks[0][2], `${downloadsOf("https://example.com/a%22%23%7Bb%7D")}/trimwrit-linux-x64`);
});

describe("the repository's URL", () => {
  it("is taken as people copy it", () => {
    for (const end of ["", "/", ".git", ".git/"]) {
      assertEquals(parseRepository(`https://example.com/a/b${end}`), "https://example.com/a/b");
    }
  });

  it("is refused when it is no plain, safe address", () => {
    const others = ["https://me:key@example.com/a", "https://example.com/a?b", "https://example.com/a#{b}"];
    for (const text of ["", "a/b", "git@example.com:a/b", "http://example.com/a", ...others]) {
      assertThrows(() => parseRepository(text), Refusal);
    }
  });

  it("goes before relative links alone", () => {
    const page = withAbsoluteLinks("[a\nb](x.md#y) ![c](z.png) [d](#e) [f](https://example.org)", "https://h/(r)");
    assertEquals(
      page.replace(/\/v[^/]+/g, "/TAG"),
      "[a\nb](https://h/%28r%29/blob/TAG/x.md#y) ![c](https://h/%28r%29/raw/TAG/z.png) [d](#e) [f](https://example.org)",
    );
  });
});
