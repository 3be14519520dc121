// The literal values of a JavaScript, TypeScript or JSON config. Nothing in it is run.
import type { ParseResult } from "@babel/parser";

type Statement = ParseResult["program"]["body"][number];
type Expression = Extract<Statement, { type: "ExpressionStatement" }>["expression"];
type Node = Statement | Expression | Extract<Expression, { type: "CallExpression" }>["arguments"][number];

/** A value that only running the file would give. */
export class Computed {
  /** `name` is the module and the properties that lead to it, such as `@eslint/js.configs.all`, or else empty. */
  constructor(readonly name: string, readonly line: number, readonly args: unknown[] = []) {}
}

/** For each object that was read, the line of each key. */
export const keyLines = new WeakMap<object, Map<string, number>>();

/** Variables may refer to each other, so a short file can spell a huge value. */
const MOST_VALUES = 200_000;

class Reader {
  private readonly variables = new Map<string, () => unknown>();
  private left = MOST_VALUES;

  /** What the module exports. */
  module(body: Statement[]): unknown {
    let exported: Node | undefined;
    for (const outer of body) {
      const node = outer.type === "ExportNamedDeclaration" ? outer.declaration : outer;
      if (node?.type === "ImportDeclaration") {
        for (const one of node.specifiers) {
          const member = one.type === "ImportSpecifier" && "name" in one.imported ? `.${one.imported.name}` : "";
          this.variables.set(one.local.name, () => new Computed(node.source.value + member, 0));
        }
      } else if (node?.type === "VariableDeclaration") {
        for (const { id, init } of node.declarations) {
          if (id.type === "Identifier" && init) this.variables.set(id.name, () => this.value(init));
          for (const one of id.type === "ObjectPattern" ? id.properties : []) {
            if (!init || one.type !== "ObjectProperty" || !("name" in one.key) || !("name" in one.value)) continue;
            const key = one.key.name;
            this.variables.set(one.value.name, () => this.member(this.value(init), key, 0));
          }
        }
      } else if (node?.type === "ExportDefaultDeclaration") exported = node.declaration as Node;
      else if (node?.type === "ExpressionStatement" && this.isExport(node.expression)) exported = node.expression.right;
      else if (node && /Statement$/.test(node.type) && node.type !== "EmptyStatement") {
        throw new Error(`line ${node.loc!.start.line} may change it as it runs`);
      }
    }
    if (!exported) throw new Error("it exports nothing");
    return this.value(exported);
  }

  private isExport(node: Expression): node is Extract<Expression, { type: "AssignmentExpression" }> {
    if (node.type !== "AssignmentExpression" || node.left.type !== "MemberExpression") return false;
    return "name" in node.left.property && node.left.property.name === "exports";
  }

  private member(holder: unknown, key: string, line: number): unknown {
    if (holder instanceof Computed) return new Computed(holder.name && `${holder.name}.${key}`, line);
    return Object.hasOwn(Object(holder), key) ? Object(holder)[key] : new Computed("", line);
  }

  private object(node: Extract<Node, { type: "ObjectExpression" }>): object {
    const [values, lines] = [new Map<string, unknown>(), new Map<string, number>()];
    const set = (key: string, value: unknown, line: number): void => {
      values.delete(key);
      values.set(key, value);
      lines.set(key, line);
    };
    for (const one of node.properties) {
      const { line } = one.loc!.start;
      if (one.type === "ObjectProperty" && !one.computed) {
        const key = "name" in one.key ? one.key.name : String(this.value(one.key as Node));
        set(key, this.value(one.value as Node), line);
        continue;
      }
      const spread = one.type === "SpreadElement" ? this.value(one.argument) : new Computed("", line);
      // What cannot be seen keeps its place among the keys, since it may override those before it.
      if (spread instanceof Computed) set(`...${one.start}`, spread, line);
      else {
        for (const [key, value] of Object.entries(spread ?? {})) {
          set(key, value, keyLines.get(spread as object)?.get(key) ?? line);
        }
      }
    }
    const object = Object.fromEntries(values);
    keyLines.set(object, lines);
    return object;
  }

  private list(nodes: (Node | null)[]): unknown[] {
    return nodes.flatMap((one) => one?.type === "SpreadElement" ? this.value(one.argument) : [one && this.value(one)]);
  }

  value(node: Node): unknown {
    if (--this.left < 0) throw new Error("it is too large");
    const { line } = node.loc!.start;
    switch (node.type) {
      case "StringLiteral":
      case "NumericLiteral":
      case "BooleanLiteral":
        return node.value;
      case "NullLiteral":
        return null;
      case "TemplateLiteral":
        return node.expressions.length === 0 ? node.quasis[0]!.value.cooked : new Computed("", line);
      case "TSAsExpression":
      case "TSSatisfiesExpression":
        return this.value(node.expression);
      case "AwaitExpression":
        return this.value(node.argument);
      case "ArrayExpression":
        return this.list(node.elements);
      case "ObjectExpression":
        return this.object(node);
      case "Identifier": {
        const value = this.variables.has(node.name) ? this.variables.get(node.name)!() : new Computed("", line);
        return value instanceof Computed ? new Computed(value.name, line, value.args) : value;
      }
      case "MemberExpression": {
        const key = !node.computed && "name" in node.property ? node.property.name : this.value(node.property as Node);
        if (typeof key !== "string") return new Computed("", line);
        return this.member(this.value(node.object as Node), key, line);
      }
      case "NewExpression":
      case "CallExpression": {
        const args = this.list(node.arguments);
        if ("name" in node.callee && node.callee.name === "require") return new Computed(String(args[0]), line);
        const callee = this.value(node.callee as Node);
        return new Computed(callee instanceof Computed ? callee.name : "", line, args);
      }
      default:
        return new Computed("", line);
    }
  }
}

/** JSON with comments is a JavaScript expression, so one parser gives the lines of both. Throws on bad syntax. */
export async function readLiterals(text: string, form: "module" | "json"): Promise<unknown> {
  const { parse, parseExpression } = await import("@babel/parser");
  const reader = new Reader();
  if (form === "json") return reader.value(parseExpression(text.trim() ? text : "{}"));
  return reader.module(parse(text, { sourceType: "unambiguous", plugins: ["typescript"] }).program.body);
}
