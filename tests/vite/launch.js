// Starts a Chromium that has WebGL without a GPU.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const launchWithWebGl = () =>
  chromium.launch({
    executablePath:
      process.env.CHROMIUM ??
      process.env.PATH.split(delimiter)
        .map((folder) => join(folder, "chromium"))
        .find(existsSync),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-gpu-compositing",
      "--disable-accelerated-2d-canvas",
      "--force-color-profile=srgb",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
