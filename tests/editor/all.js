// Every test of the editor in one process, so that they share a browser.
import { readdirSync } from "node:fs";

const names = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".test.js"));
// Imported from one module, they keep their order, and all are known before the first test ends.
const imports = names.sort().map((name) => `import ${JSON.stringify(new URL(name, import.meta.url))};`);
await import(`data:text/javascript,${encodeURIComponent(imports.join(""))}`);
