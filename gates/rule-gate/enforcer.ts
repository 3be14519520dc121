/** The words of a text that could be a path, a file name or a plugin's name. */
export function namesIn(text: string): string[] {
  const tokens = text.replaceAll("\\", "/").match(/[\w./-]{1,300}/g) ?? [];
  return tokens.map((token) => token.replace(/\.+$/, ""));
}

/** Whether a name is a path under one of the folders. A document enforces nothing, wherever it lies. */
export function isEnforcerPath(name: string, folders: readonly string[]): boolean {
  if (/\.(?:md|mdx|txt|rst)$/i.test(name) || name.endsWith("/") || name.includes("/memory")) return false;
  return folders.some((folder) => `/${name}`.includes(`/${folder.replace(/^\.?\/|\/$/g, "")}/`));
}
