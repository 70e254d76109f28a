// Each engine loads an imported atlas as the manual says, at each scale, and draws its sprites in a row.
/* global PIXI, Phaser */
const CELL = 64;

function readRow(canvas, names, widths) {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.drawImage(canvas, 0, 0);
  const colourAt = (i) => [...context.getImageData(i * CELL + 4, 4, 1, 1).data].slice(0, 3);
  return Object.fromEntries(names.map((name, i) => [name, { width: widths[i], colour: colourAt(i) }]));
}

async function pixi({ scales, sprites }) {
  const names = Object.values(sprites);
  const app = new PIXI.Application();
  await app.init({ width: CELL * names.length, height: CELL, autoStart: false });
  const drawn = {};
  for (const { scale, url } of scales) {
    PIXI.Assets.cache.reset();
    await PIXI.Assets.load(url);
    app.stage.removeChildren();
    const row = names.map((name) => app.stage.addChild(PIXI.Sprite.from(name)));
    row.forEach((sprite, i) => (sprite.x = i * CELL));
    app.render();
    drawn[scale] = readRow(
      app.canvas,
      names,
      row.map(({ width }) => width),
    );
  }
  return drawn;
}

function phaserAtScale({ key, path, sprites, animations }, { url, animationsUrl }) {
  const names = Object.values(sprites);
  return new Promise((resolve, reject) => {
    function preload() {
      this.load.multiatlas(key, url, path);
      this.load.animation("animations", animationsUrl);
    }
    function create() {
      const row = names.map((name, i) => this.add.image(i * CELL, 0, key, name).setOrigin(0));
      for (const name of Object.values(animations)) {
        if (this.anims.get(name)?.frames[0]?.frame.texture.key !== key) {
          reject(new Error(`the animation ${name} has not found its frames`));
        }
      }
      this.game.events.once("postrender", () => {
        resolve(
          readRow(
            this.game.canvas,
            names,
            row.map(({ width }) => width),
          ),
        );
        this.game.destroy(true);
      });
    }
    new Phaser.Game({
      type: Phaser.CANVAS,
      width: CELL * names.length,
      height: CELL,
      audio: { noAudio: true },
      scene: { preload, create },
    });
  });
}

async function phaser(atlas) {
  const drawn = {};
  for (const variant of atlas.scales) {
    drawn[variant.scale] = await phaserAtScale(atlas, variant);
  }
  return drawn;
}

globalThis.drawers = { pixi, phaser };
