import { Refusal } from "../../core/base/errors.ts";

export interface Platform {
  /** What `deno compile --target` calls it. */
  triple: string;
  /** What npm and Node call it. */
  os: "linux" | "darwin" | "win32";
  cpu: "x64" | "arm64";
}

export const PLATFORMS: readonly Platform[] = [
  { triple: "x86_64-unknown-linux-gnu", os: "linux", cpu: "x64" },
  { triple: "aarch64-unknown-linux-gnu", os: "linux", cpu: "arm64" },
  { triple: "x86_64-apple-darwin", os: "darwin", cpu: "x64" },
  { triple: "aarch64-apple-darwin", os: "darwin", cpu: "arm64" },
  { triple: "x86_64-pc-windows-msvc", os: "win32", cpu: "x64" },
];

export function thisPlatform(): Platform {
  const platform = PLATFORMS.find(({ triple }) => triple === Deno.build.target);
  if (platform) return platform;
  throw new Refusal(`${Deno.build.target} has no release. deno task build makes a binary for it.`);
}

/** The name of the npm package that holds the platform's binary. The launchers rely on its form. */
export function packageName({ os, cpu }: Platform): string {
  return `trimwrit-${os}-${cpu}`;
}

export function executableName(stem: string, { os }: Platform): string {
  return os === "win32" ? `${stem}.exe` : stem;
}
