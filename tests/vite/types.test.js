// The types of sprite and animation names, as TypeScript judges them.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import ts from "typescript";
import { eventually, Game, GREEN, importing, PACKAGE, png, RED } from "./game.js";

const TYPES = "src/inlay-atlases.d.ts";
const typesOf = (game) => readFileSync(game.path(TYPES), "utf8");

/** The text at each place where the compiler finds fault. */
function faults(game) {
  mkdirSync(game.path("node_modules"), { recursive: true });
  symlinkSync(PACKAGE, game.path("node_modules/inlay"));
  const program = ts.createProgram(
    game
      .list("src")
      .filter((name) => name.endsWith(".ts"))
      .map((name) => game.path(`src/${name}`)),
    {
      strict: true,
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      lib: ["lib.es2020.d.ts"],
      skipDefaultLibCheck: true,
      types: [],
    },
  );
  return ts
    .getPreEmitDiagnostics(program)
    .map(({ file, start, length }) => file.text.substr(start, length))
    .sort();
}

test("a wrong name fails to compile, in each kind of import", async (t) => {
  const odd = "it's \"*\u2028 `${x}`";
  const game = new Game(t, {
    "src/sprites/run_1.png": png(RED),
    "src/sprites/run_2.png": png(GREEN),
    [`src/sprites/${odd}.png`]: png(RED),
    "src/ui/sprites/ok.png": png(RED),
    "src/ui/inlay.json": { name: "ui", input: "sprites" },
    "src/main.js": 'import "./game.ts";',
    "src/game.ts": `/// <reference types="inlay/client" />
      import url, { animations, animationsUrl, scales, sprites, type SpriteName } from "./sprites?atlas";
      import * as ui from "./ui/sprites?atlas";
      import * as aliased from "@/ui/inlay.json?atlas=ui&format=phaser";
      import type { SpriteName as Unpacked } from "./later?atlas";
      const right: string[] = [url, sprites.run_1, animations.run, ui.sprites.ok, aliased.animationsUrl, scales[0].url];
      const names: [SpriteName, Unpacked] = [${JSON.stringify(odd)}, "anything"];
      const wrong = [sprites.run_3, animations.walk, ui.sprites.run_2, aliased.sprites.cancel];
      const misspelt: SpriteName = "rnu_1";
      const onlyForPhaser: string = animationsUrl;
      Object.assign(globalThis, { right, names, wrong, misspelt, onlyForPhaser });`,
  });
  await game.build({ resolve: { alias: { "@": game.path("src") } } });
  assert.deepEqual(faults(game), ["cancel", "misspelt", "onlyForPhaser", "run_2", "run_3", "walk"]);
});

test("the types follow the art, and keep imports that no page has needed yet", async (t) => {
  const game = new Game(t, {
    "tsconfig.json": {},
    "src/art/first.png": png(RED),
    "src/level/art/twin.png": png(RED),
    "src/boss/dragon.png": png(RED),
    "src/main.js": `${importing("./art?atlas")} globalThis.later = () => import("./level/level.js");`,
    "src/level/level.js": importing("./art?atlas", "../boss?atlas"),
  });
  await game.build();
  const built = typesOf(game);
  assert.match(built, /"dragon"[^]*"first"\n.*"twin"/);

  await game.serve({ server: { preTransformRequests: false } });
  await game.server.ssrLoadModule("/src/main.js");
  assert.equal(typesOf(game), built);

  await game.server.ssrLoadModule("/src/level/level.js");
  game.write({ "src/level/level.js": importing("./art?atlas") });
  renameSync(game.path("src/art/first.png"), game.path("src/art/second.png"));
  await eventually(() => assert.match(typesOf(game), /"second"\n.*"twin"/));
  assert.doesNotMatch(typesOf(game), /first|dragon/);
});

test("a file that is not ours is left alone", async (t) => {
  const game = new Game(t, {
    "src/art/a.png": png(RED),
    "src/main.js": importing("./art?atlas"),
    "tsconfig.json": {},
    [TYPES]: "// mine\n",
  });
  await game.build({ options: { types: false } });
  await game.build();
  assert.equal(typesOf(game), "// mine\n");
  assert.equal(
    game.log.filter((line) => /inlay-atlases\.d\.ts: .*did not write.*types:/.test(line)).length,
    1,
  );
  await game.build({ options: { types: "types/art.d.ts" } });
  assert.ok(existsSync(game.path("types/art.d.ts")));
});
