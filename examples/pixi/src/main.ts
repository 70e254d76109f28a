// Walk to the coins. The folder is packed by the inlay.json beside it, which gives the pivots and the frame rates.
import { AnimatedSprite, Application, Assets, Sprite, type Spritesheet } from "pixi.js";
import url, { animations, type AnimationName, type SpriteName } from "../../demo/sprites?atlas";

const [WIDTH, HEIGHT, GROUND, TILE] = [768, 384, 292, 48];
const PIXELS_A_MILLISECOND = 0.25;

async function start() {
  const app = new Application();
  await app.init({ width: WIDTH, height: HEIGHT, background: "#a8dcf8" });
  const sheet = await Assets.load<Spritesheet>(url);

  function place(name: SpriteName, x: number, y: number) {
    return app.stage.addChild(new Sprite({ texture: sheet.textures[name], x, y }));
  }

  function animate(name: AnimationName, x: number, y: number) {
    const textures = sheet.animations[name];
    return app.stage.addChild(
      new AnimatedSprite({ textures, x, y, updateAnchor: true, animationSpeed: 10 / 60, autoPlay: true }),
    );
  }

  for (let x = 0; x < WIDTH; x += TILE) {
    place("tiles/grass_edge", x, HEIGHT - 2 * TILE);
    place("tiles/dirt", x, HEIGHT - TILE);
  }
  place("fx/cloud", 260, 70);
  place("props/cottage", 110, GROUND);
  place("props/tree", 680, GROUND);

  const coins = new Set([400, 480, 560].map((x) => animate("props/coin", x, GROUND - 24)));
  const hero = animate("hero/idle", 280, GROUND);
  const score = document.querySelector("#score")!;

  const held = new Set<string>();
  addEventListener("keydown", ({ key }) => held.add(key));
  addEventListener("keyup", ({ key }) => held.delete(key));

  app.ticker.add(({ deltaMS }) => {
    const direction = Number(held.has("ArrowRight")) - Number(held.has("ArrowLeft"));
    const frames = sheet.animations[direction ? animations["hero/walk"] : animations["hero/idle"]];
    if (hero.textures !== frames) {
      hero.textures = frames;
      hero.play();
    }
    hero.scale.x = direction || hero.scale.x;
    hero.x = Math.min(Math.max(hero.x + direction * PIXELS_A_MILLISECOND * deltaMS, 0), WIDTH);
    for (const coin of coins) {
      if (Math.abs(coin.x - hero.x) < 30) {
        coins.delete(coin);
        coin.destroy();
      }
    }
    score.textContent = `Coins left: ${coins.size}`;
  });
  document.querySelector("#game")!.append(app.canvas);
}

start();
