import inlay from "inlay/vite";
import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  plugins: [inlay()],
});
