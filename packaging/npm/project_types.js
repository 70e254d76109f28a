// Writes build/npm/project.d.ts: TypeScript's types for a project, from the JSON Schema that the options table gives.
import fs from "node:fs";

/** @typedef {Record<string, any>} Schema */

/** @type {Record<string, string>} */
const DEFINITIONS = { atlas: "AtlasOptions", rule: "Rule", animation: "Animation" };

/** @param {Schema} schema @param {string} reference */
const follow = (schema, reference) =>
  reference
    .split("/")
    .slice(1)
    .reduce((part, key) => part[key], schema);

/** The alternatives that a value may be. @param {Schema} node @returns {string[]} */
function forms(node) {
  if (node.$ref) {
    return [DEFINITIONS[node.$ref.split("/").at(-1)]];
  }
  if (node.anyOf || node.enum || "const" in node) {
    return (
      node.anyOf?.flatMap(forms) ??
      (node.enum ?? [node.const]).map((/** @type {unknown} */ it) => JSON.stringify(it))
    );
  }
  return [node.type ?? "unknown"].flat().map((type) => {
    switch (type) {
      case "integer":
        return "number";
      case "array":
        return `readonly (${typeOf(node.items ?? {})})[]`;
      case "object": // as a pair or a rectangle, it has the array's items under names
        return `{ [key: string]: ${typeOf(node.additionalProperties ?? node.items ?? {})} }`;
      case "string":
        return node.pattern === "[.]lua$" ? "`${string}.lua`" : "string";
      default:
        return type;
    }
  });
}

/** @param {Schema} node */
const typeOf = (node) => [...new Set(forms(node))].join(" | ");

/** @param {Schema} schema @param {Schema} object @param {(key: string) => boolean} isWanted */
function members(schema, object, isWanted = () => true) {
  return Object.entries(object.properties)
    .filter(([key]) => isWanted(key))
    .map(([key, given]) => {
      const node = given.$ref?.startsWith("#/properties/") ? follow(schema, given.$ref) : given;
      const usual = "default" in node ? `\n   * @default ${JSON.stringify(node.default)}` : "";
      const comment = `  /**\n   * ${`${node.description}${usual}`.replaceAll("*/", "*\\/")}\n   */\n`;
      return `${comment}  ${JSON.stringify(key)}${object.required?.includes(key) ? "" : "?"}: ${typeOf(node)};\n`;
    })
    .join("");
}

/** @param {Schema} schema */
function projectTypes(schema) {
  const { atlas, rule, animation } = schema.definitions;
  const isOption = (/** @type {string} */ key) => "$ref" in atlas.properties[key];
  return [
    `/** The options of a pack, named as their flags are. */\nexport interface Options {\n${members(schema, atlas, isOption)}}`,
    `export interface AtlasOptions extends Options {\n${members(schema, atlas, (key) => !isOption(key))}}`,
    `/** What a project file holds. */\nexport interface Project extends AtlasOptions {\n${members(schema, schema, (key) => !(key in atlas.properties))}}`,
    `export interface Rule {\n${members(schema, rule)}}`,
    `export interface Animation {\n${members(schema, animation)}}`,
  ].join("\n\n");
}

const root = new URL("../../", import.meta.url);
const schema = JSON.parse(fs.readFileSync(new URL("docs/inlay.schema.json", root), "utf8"));
fs.mkdirSync(new URL("build/npm", root), { recursive: true });
fs.writeFileSync(new URL("build/npm/project.d.ts", root), projectTypes(schema));
