#!/usr/bin/env node
// What npx and a global install run. Node finds the platform's package wherever the package manager has put it.
const { spawn } = require("node:child_process");
const process = require("node:process");
const { optionalDependencies } = require("./package.json");

const name = `trimwrit-${process.platform}-${process.arch}`;

function fail(cause) {
  process.stderr.write(`trimwrit: ${cause}\n`);
  // Not 2, with which a hook blocks the user's tools.
  process.exit(1);
}

function findProgram() {
  if (!(name in optionalDependencies)) {
    fail(`there is no ${name}, only ${Object.keys(optionalDependencies).join(", ")}.`);
  }
  try {
    return require.resolve(`${name}/bin/trimwrit${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(`${name} is not installed. Install trimwrit again, with its optional dependencies. On Linux it needs glibc.`);
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
// A terminal sends Ctrl-C to the binary itself, which would take a second one as the order to stop without tidying up.
process.on("SIGINT", () => {});
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => {
  if (signal === null) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
