/* global PIXI, Phaser */
// Runs an engine's recipe on the atlas of each view, and then draws the view's items in place of the recipe's.

const AsyncFunction = (async () => {}).constructor;

async function pixi({ recipe, loaders }, view) {
  const app = (globalThis.app ??= new PIXI.Application());
  if (!app.renderer) {
    const [width, height] = view.size;
    const background = new Uint8Array(view.background);
    await app.init({ width, height, background, autoStart: false, preserveDrawingBuffer: true });
    const folder = `${location.origin}/ktx`;
    PIXI.setKTXTranscoderPath({ jsUrl: `${folder}/libktx.js`, wasmUrl: `${folder}/libktx.wasm` });
    new Function(loaders)();
  }
  PIXI.Cache.reset();
  await new AsyncFunction("app", recipe.replace("atlas.json", `${view.atlas}.json`))(app);
  app.stage.removeChildren();
  for (const [name, x, y, degrees, scaleX, scaleY] of view.items) {
    app.stage.addChild(PIXI.Sprite.from(name)).updateTransform({ x, y, scaleX, scaleY }).angle = degrees;
  }
  app.render();
  return app.canvas.toDataURL();
}

async function phaser({ recipe, mipmaps }, view) {
  const [folder, file] = view.atlas.split("/");
  const Demo = new Function(`${recipe.replace(/"atlas((\.anims)?\.json)"/g, `"${file}$1"`)}; return Demo;`)();
  const scene = await new Promise((resolve) => {
    class Watched extends Demo {
      create() {
        super.create();
        resolve(this);
      }
    }
    new Phaser.Game({
      type: Phaser.WEBGL,
      width: view.size[0],
      height: view.size[1],
      backgroundColor: `rgb(${view.background.slice(0, 3)})`,
      loader: { path: `${folder}/` },
      ...(folder.includes("mipmaps") && { mipmapFilter: mipmaps }),
      banner: false,
      audio: { noAudio: true },
      preserveDrawingBuffer: true,
      scene: Watched,
    });
  });
  scene.children.getChildren().forEach((child) => child.setVisible(false));
  for (const [name, x, y, degrees, scaleX, scaleY] of view.items) {
    scene.add.image(x, y, "atlas", name).setScale(scaleX, scaleY).setAngle(degrees);
  }
  const { game } = scene;
  game.loop.stop();
  game.step(0, 0);
  const picture = game.canvas.toDataURL();
  const context = game.renderer.gl.getExtension("WEBGL_lose_context");
  game.destroy(true);
  game.step(0, 0);
  context.loseContext(); // a page may have only a few
  return picture;
}

globalThis.run = async (input) => {
  const pictures = [];
  for (const view of input.views) {
    pictures.push(await { pixi, phaser }[input.kind](input, view));
  }
  return pictures;
};
