// The npm build of the standard library ships no types, so its imports would be `any`. These are the functions in use.

declare module "@std/path" {
  export const SEPARATOR: string;
  export const DELIMITER: string;
  export function basename(path: string, suffix?: string): string;
  export function dirname(path: string): string;
  export function extname(path: string): string;
  export function fromFileUrl(url: string | URL): string;
  export function toFileUrl(path: string): URL;
  export function isAbsolute(path: string): boolean;
  export function join(path: string, ...paths: string[]): string;
  export function normalize(path: string): string;
  export function relative(from: string, to: string): string;
  export function resolve(...paths: string[]): string;
  export function globToRegExp(
    glob: string,
    options?: { extended?: boolean; globstar?: boolean; caseInsensitive?: boolean },
  ): RegExp;
}

declare module "@std/yaml" {
  export function parseAll(text: string): unknown;
  export function parse(
    text: string,
    options?: { schema?: "failsafe" | "json" | "core" | "default"; allowDuplicateKeys?: boolean },
  ): unknown;
  export function stringify(value: unknown, options?: { lineWidth?: number; flowLevel?: number }): string;
}

declare module "@std/jsonc" {
  export function parse(text: string): unknown;
}

declare module "@std/async/delay" {
  export function delay(ms: number, options?: { signal?: AbortSignal }): Promise<void>;
}

declare module "@std/async/pool" {
  export function pooledMap<T, R>(
    limit: number,
    items: Iterable<T>,
    work: (item: T) => Promise<R>,
  ): AsyncIterableIterator<R>;
}

declare module "@std/collections/chunk" {
  export function chunk<T>(items: Iterable<T>, size: number): T[][];
}

declare module "@std/collections/distinct-by" {
  export function distinctBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[];
}

declare module "@std/collections/sum-of" {
  export function sumOf<T>(items: Iterable<T>, amountOf: (item: T) => number): number;
}

declare module "@std/fmt/colors" {
  export function bold(text: string): string;
  export function cyan(text: string): string;
  export function dim(text: string): string;
  export function green(text: string): string;
  export function red(text: string): string;
  export function stripAnsiCode(text: string): string;
  export function yellow(text: string): string;
}

declare module "@std/text/levenshtein-distance" {
  export function levenshteinDistance(a: string, b: string): number;
}

// Nor does this library.
declare module "picomatch" {
  export default function picomatch(glob: string, options?: { dot?: boolean }): (path: string) => boolean;
}

// This one has types for Node alone.
declare module "envfile" {
  export function parse(text: string): Record<string, string>;
}
