// Starts a Chromium that has WebGL without a GPU.
import { chromium } from "playwright-core";
import { onPath } from "../editor/launch.js";

export const launchWithWebGl = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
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
