const OPENS = /\bpr\W{1,8}(?:create|new)\b|\bpull-request\b|\/pulls(?![\w/])|create_?pull|pulls\.create\b/i;

/** Whether text that could not be analysed may open a pull request. */
export function mayOpenPullRequest(text: string): boolean {
  return OPENS.test(text.replace(/\\\n|["'\\]|(?:-R|--repo)[ =]\S+/g, ""));
}
