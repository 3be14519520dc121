// What a program would do, from its name and arguments.
import { hasOneOf, isOneOf } from "../../core/base/prose/phrases.ts";
import { wordSet } from "../../core/base/prose/words.ts";
import { type ShellCommand, textsOf } from "../../core/base/shell/analysis.ts";
import type { Kind } from "./settings.ts";

/** Programs that do none of it, whatever their arguments name. Any other may be a wrapper: `npx`, `uv run`, `ssh`. */
const PASSIVE = wordSet(
  `echo printf cat head tail less grep egrep rg ag sed awk jq find fd ls tree wc sort uniq cut tr diff
  tee cd pwd mkdir touch cp mv rm ln chmod stat file which type command whereis man test [ [[ true false sleep export
  ps pgrep pkill kill pip pip3 apt apt-get brew git jj gh glab curl wget`,
);
const TASK_RUNNERS = wordSet(
  `npm pnpm yarn bun deno make gmake just task rake mix composer turbo nx lerna gradle gradlew mvn
  mvnw sbt lein cargo go dotnet swift flutter dart zig bazel bazelisk stack cabal dune meson ninja mage invoke hatch pdm
  poetry uv rails artisan manage.py setup.py ng playwright xcodebuild fastlane forge crystal nimble rebar3 ant mise pixi
  moon rush gleam vp django-admin hardhat grunt gulp`,
);
const TEST_RUNNERS = wordSet(
  `pytest py.test unittest nose2 nosetests tox nox jest vitest mocha ava tap jasmine karma cypress
  rspec cucumber behave phpunit pest ctest bats prove gotestsum ginkgo busted nextest wdio testcafe shellspec`,
);
const DEPLOY_TOOLS = wordSet(
  `wrangler netlify ntl fly flyctl firebase serverless sls sam cdk gcloud az aws eb cap kamal dep
  amplify supabase azd deployctl sst eas convex mkdocs modal lerna changeset semantic-release jsr vsce flit`,
);
/** Programs that deploy or publish with one of these arguments. */
const DEPLOYS_WITH: Record<string, string> = {
  kubectl: "apply|rollout|set|replace|create|patch",
  oc: "apply|rollout",
  helm: "install|upgrade|push",
  helmfile: "apply|sync",
  terraform: "apply",
  tofu: "apply",
  terragrunt: "apply",
  pulumi: "up",
  railway: "up",
  argocd: "sync",
  docker: "push|deploy|up|--push",
  "docker-compose": "up",
  podman: "push",
  twine: "upload",
  gem: "push",
  dotnet: "push",
  goreleaser: "release",
  heroku: "container:release|pipelines:promote",
  aws: "sync|update-function-code|update-service|create-deployment|update-stack",
};
const ALWAYS_DEPLOYS = wordSet("ansible-playbook surge gh-pages rsync scp");
const VERCEL_READS = wordSet("ls list logs inspect env whoami login link pull build dev domains");
const MAILERS = wordSet("mail mailx sendmail msmtp mutt neomutt swaks ssmtp s-nail");
const MESSENGERS = wordSet("aws slack signal-cli himalaya ntfy twilio gws gog");
export const HTTP_CLIENTS = wordSet("curl wget http https xh");
/** Subcommands that only install or show the thing that they name. */
const INERT = wordSet("install i add remove uninstall view info show list ls why pip build logs");
const REHEARSALS = wordSet(`--dry-run --dryrun --dry --help --version --collect-only --co --listTests --list --no-run
  --list-tests --just-print --syntax-check -DskipTests`);

const TEST_NAME = /(?:^|[-_:./])(?:tests?|specs?|e2e|unit|pytest|jest|vitest|nextest|runtests?)(?:$|[-_:.A-Z])|Tests?$/;
const DEPLOY_NAME = /(?:^|[-_:./])(?:deploy|redeploy|publish|release|ship)(?:$|[-_:.A-Z])/;
const SEND_NAME = /(?:^|[-_:./])(?:send|notify|post|mail|email)(?:$|[-_:.A-Z])/;
const LINT_NAME = /(?:lint|(?:^|[-_:])(?:fmt|gofmt|format|vet|clippy|prettier|biome|ruff|black|rubocop))(?:$|[-_:])/;
/** Tasks that are known to be about something else. */
const OTHER_TASK =
  /(?:^|[-_:./])(?:lint|fmt|format|vet|clippy|build|compile|type-?check|types|tsc|eslint|prettier|biome|ruff|mypy|add|i|install|pack|clean|dev|start|serve|gen|generate|mod|sync|view|ls|list)(?:$|[-_:.])/;
const INTERPRETERS = /^(?:python[\d.]*|node|tsx|ruby|php|sh|bash|zsh|pwsh)$/;
const SCRIPT = /\.(?:sh|py|[cm]?[jt]s|rb|php|ps1)$/;
const BODY_OPTION = /^(?:-[a-zA-Z]{0,3}[dFT]|--data|--json|--form|--post-|--mail-rcpt|--upload-file)/;

export const isPassive = ({ program }: ShellCommand): boolean => PASSIVE.has(program);
const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const operands = (args: string[]): string[] => args.filter((arg) => !arg.startsWith("-"));
const namesPost = (args: string[]): boolean => args.some((arg) => /^(?:-X|--\w+=)?(?:POST|PUT|PATCH)$/i.test(arg));

function posts(args: string[]): boolean {
  return namesPost(args) || !hasOneOf(args, "-G|--get|GET") && args.some((arg) => BODY_OPTION.test(arg));
}

/** Git's subcommand and what follows it. */
export function gitCall(args: string[]): string[] {
  const takesValue = (arg = ""): boolean => ["-C", "-c", "--git-dir", "--work-tree"].includes(arg);
  return args.slice(args.findIndex((arg, at) => !arg.startsWith("-") && !takesValue(args[at - 1])));
}

function gitActions([verb, ...args]: string[]): Kind[] {
  if (verb === "push" && !args.includes("-n")) {
    return ["pushed", hasOneOf(args, "heroku|dokku") ? "deployed" : "merged"];
  }
  if (verb === "merge" || verb === "pull") return hasOneOf(args, "--abort|--quit") ? [] : ["merged"];
  return verb === "send-email" ? ["sent"] : [];
}

function forgeActions(args: string[]): Kind[] {
  const words = operands(args);
  const has = (choices: string): boolean => hasOneOf(words.slice(0, 3), choices);
  if (has("api")) {
    if (!namesPost(args) && !hasOneOf(args, "-f|-F|--field|--raw-field|--input")) return [];
    return words.some((word) => word.endsWith("/merge")) ? ["pushed", "merged"] : ["sent"];
  }
  if (has("pr|mr") && has("merge")) return ["pushed", "merged"];
  if (has("pr|mr") && has("create")) return ["pushed", "sent"];
  if (has("pr|mr|issue") && has("comment|note|review|create")) return ["sent"];
  if (has("checks") || has("watch") && args.includes("--exit-status")) return ["tests"];
  if (has("release") && has("create|upload")) return ["deployed"];
  return has("workflow") && has("run") && words.some((word) => DEPLOY_NAME.test(word)) ? ["deployed"] : [];
}

function runsTests(program: string, args: string[], names: string[]): boolean {
  if (TEST_RUNNERS.has(program) || program === "node" && args.includes("--test")) return true;
  if (/^(?:mvnw?|gradlew?|g?make)$/.test(program) && hasOneOf(args, "verify|check")) return true;
  return program === "npm" && args[0] === "t" || names.some((name) => TEST_NAME.test(name));
}

function deploys(program: string, args: string[], names: string[]): boolean {
  if (program === "vercel") return !VERCEL_READS.has(operands(args)[0]);
  return ALWAYS_DEPLOYS.has(program) || names.some((name) => DEPLOY_NAME.test(name)) ||
    Object.hasOwn(DEPLOYS_WITH, program) && hasOneOf(args, DEPLOYS_WITH[program]!);
}

/** The words that say what a run is for: a script's own name, or the task that a runner is given. */
function purposeNames(program: string, args: string[]): string[] {
  if (PASSIVE.has(program)) return [];
  const words = operands(args);
  if (!TASK_RUNNERS.has(program) && !DEPLOY_TOOLS.has(program) && !MESSENGERS.has(program)) {
    const verbs = words.slice(0, 2).filter((word) => /^(?:test|deploy|publish|send)(?:$|:)/.test(word));
    return /lint|format|prettier|ruff|mypy/.test(program) ? [program] : [program, ...verbs];
  }
  if (isOneOf(words[0], "lint|fmt|format|vet|clippy|check|build|add|install|tsc|eslint|prettier|run:lint")) {
    return words.filter((word) => word === "test" && /^(?:g?make|gradlew?|mvnw?|just|zig)$/.test(program));
  }
  return words.slice(0, 4).filter((word) => !word.includes("/") && !/type|lint/.test(word));
}

function ownActions(program: string, args: string[]): Kind[] {
  if (program === "git" || program === "jj") return gitActions(gitCall(program === "jj" ? args.slice(1) : args));
  if (program === "gh" || program === "glab") return forgeActions(args);
  if (HTTP_CLIENTS.has(program)) return posts(args) ? ["sent"] : [];
  if (/^g?make$/.test(program) && args.includes("-n")) return [];
  const names = purposeNames(program, args);
  const kinds: Kind[] = [];
  if (runsTests(program, args, names)) kinds.push("tests");
  if (deploys(program, args, names)) kinds.push("deployed");
  if (MAILERS.has(program) || names.some((name) => SEND_NAME.test(name))) kinds.push("sent");
  return kinds;
}

function isKnown(name: string): boolean {
  return SCRIPT.test(name) || isOneOf(name, "vercel|git|gh") ||
    [TEST_RUNNERS, TASK_RUNNERS, DEPLOY_TOOLS, ALWAYS_DEPLOYS].some((names) => names.has(name));
}

/** What a launcher such as `npx` or `uv run` starts. */
function launchedActions(args: string[]): Kind[] {
  const words = args.flatMap((arg) => arg.split(" ")).slice(0, 40);
  if (INERT.has(operands(words)[0])) return [];
  const names = words.map((word) => baseName(word).replace(/@.*/, ""));
  return names.flatMap((name, at) => isKnown(name) ? ownActions(name, words.slice(at + 1)) : []);
}

/** The arguments, or null when they make the run a rehearsal. */
function realArgs(command: ShellCommand): string[] | null {
  const args = textsOf(command.args);
  return args.some((arg) => REHEARSALS.has(arg.split("=")[0])) ? null : args;
}

/** Whether it runs a task or a script of the project whose name does not tell what it does: `npm run ci`, `./go.sh`. */
export function runsOwnTask(command: ShellCommand): boolean {
  const { program, source } = command;
  const args = realArgs(command);
  if (args === null || /^g?make$/.test(program) && args.includes("-n")) return false;
  const [first = "", second = ""] = operands(args);
  if (TASK_RUNNERS.has(program)) {
    const task = /^(?:run|task|exec)$/.test(first) ? second : first;
    return !OTHER_TASK.test(task) && !/^(?:cargo check|npm ci)$/.test(`${program} ${first}`);
  }
  if (INTERPRETERS.test(program)) return SCRIPT.test(first) && !OTHER_TASK.test(baseName(first));
  return (SCRIPT.test(program) || /^(?:\.\/|bin\/|scripts\/)/.test(source)) && !OTHER_TASK.test(program);
}

export function runsLinter(command: ShellCommand): boolean {
  const names = [command.program, ...operands(realArgs(command) ?? []).slice(0, 3)];
  return !isPassive(command) && names.some((name) => LINT_NAME.test(name));
}

/** The kinds of claim that this command proves if it succeeds. */
export function actionsOf(command: ShellCommand): Kind[] {
  const args = realArgs(command);
  if (args === null) return [];
  const program = command.program.replace(/^python[\d.]+$/, "python");
  return [...ownActions(program, args), ...isPassive(command) ? [] : launchedActions(args)];
}
