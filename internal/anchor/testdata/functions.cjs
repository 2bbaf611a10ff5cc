// Lists the functions and methods under a folder, one JSON object to a line, as TypeScript's own parser sees them.
const { createHash } = require("node:crypto");
const { readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const ts = require("typescript");

/**
 * Spells a node without what the tree still has of layout: parentheses, quotes around a key, a leading "|", and JSX's wrapping.
 * @param {import("typescript").Node} node
 * @returns {string}
 */
function spell(node) {
  if (ts.isParenthesizedExpression(node)) return spell(node.expression);
  if (ts.isParenthesizedTypeNode(node)) return spell(node.type);
  if (ts.isUnionTypeNode(node) && node.types.length === 1) return spell(node.types[0]);
  if (ts.isJsxText(node)) return node.text.replace(/\s+/g, "");
  if (ts.isJsxExpression(node) && node.expression?.text === " ") return "";
  const parts = [];
  ts.forEachChild(node, (child) => void parts.push(spell(child)));
  const kind = ts.isStringLiteral(node) && node.parent.name === node ? ts.SyntaxKind.Identifier : node.kind;
  const binding = ts.isVariableDeclarationList(node) ? node.flags & ts.NodeFlags.BlockScoped : "";
  return `(${kind} ${node.text ?? ""} ${node.operator ?? node.token ?? ""} ${node.isTypeOnly ?? ""} ${binding} ${parts.join("")})`;
}

/**
 * @param {import("typescript").SourceFile} file
 * @returns {Generator<[string, import("typescript").Node]>}
 */
function* functions(file) {
  for (const node of file.statements) {
    const variable = node.declarationList?.declarations[0];
    if (ts.isFunctionDeclaration(node) && node.name && node.body) yield [node.name.text, node];
    if (variable?.initializer && ts.isFunctionLike(variable.initializer)) yield [variable.name.getText(), node];
    if (!ts.isClassDeclaration(node) || !node.name) continue;
    for (const member of node.members) {
      if (member.body) yield [`${node.name.text}.${member.name?.getText() ?? "constructor"}`, member];
    }
  }
}

const root = process.argv[2];
for (const path of readdirSync(root, { recursive: true }).filter((name) => /\.[jt]sx?$/.test(name)).sort()) {
  const file = ts.createSourceFile(path, readFileSync(join(root, path), "utf8"), ts.ScriptTarget.Latest, true);
  /** @param {number} offset */
  const line = (offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
  for (const [name, node] of functions(file)) {
    const tree = createHash("sha256").update(spell(node)).digest("hex");
    console.log(JSON.stringify({ place: { path, start: line(node.getStart()), end: line(node.end) }, name, tree }));
  }
}
