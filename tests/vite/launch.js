// Starts a Chromium that has WebGL without a GPU. The benchmark uses it too.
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
      "--force-color-profile=srgb",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
