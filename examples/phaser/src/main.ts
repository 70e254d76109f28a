// Strike the slimes. The project gives the animations their timing, and two frames of the attack a "hit" box.
import Phaser from "phaser";
import url, { animations, animationsUrl, key, path, sprites } from "../../demo/inlay.json?atlas";

const [WIDTH, HEIGHT, GROUND, TILE] = [768, 384, 292, 48];
const PIXELS_A_MILLISECOND = 0.12;

type Box = { x: number; y: number; w: number; h: number };

class Meadow extends Phaser.Scene {
  hero!: Phaser.GameObjects.Sprite;
  slime!: Phaser.GameObjects.Sprite;
  struck = 0;

  preload() {
    this.load.multiatlas(key, url, path);
    this.load.animation("animations", animationsUrl);
  }

  create() {
    for (let x = 0; x < WIDTH; x += TILE) {
      this.add.image(x, HEIGHT - 2 * TILE, key, sprites["tiles/grass_edge"]).setOrigin(0);
      this.add.image(x, HEIGHT - TILE, key, sprites["tiles/dirt"]).setOrigin(0);
    }
    this.add.image(260, 70, key, sprites["fx/cloud"]);
    this.add.image(110, GROUND, key, sprites["props/cottage"]);
    this.add.image(680, GROUND, key, sprites["props/pine"]);

    this.slime = this.add.sprite(480, GROUND, key).play(animations["slime/hop"]);
    this.hero = this.add.sprite(280, GROUND, key).play(animations["hero/idle"]);
    this.hero.on("animationcomplete", () => this.hero.play(animations["hero/idle"]));
    this.input.keyboard!.on("keydown-SPACE", () => this.hero.play(animations["hero/attack"], true));
  }

  update(_time: number, milliseconds: number) {
    const { hero, slime } = this;
    slime.x = Math.max(slime.x - PIXELS_A_MILLISECOND * milliseconds, hero.x + 70);

    // Boxes are measured from the top-left of the untrimmed frame.
    const hit = (hero.frame.customData as { boxes?: { hit?: Box } }).boxes?.hit;
    if (hit && hero.getTopLeft().x + hit.x + hit.w > slime.getLeftCenter().x) {
      this.struck++;
      slime.x = WIDTH + slime.width;
    }
    document.querySelector("#score")!.textContent = `Slimes struck: ${this.struck}`;
  }
}

new Phaser.Game({ parent: "game", width: WIDTH, height: HEIGHT, backgroundColor: "#a8dcf8", scene: Meadow });
