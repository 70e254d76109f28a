// Where this copy of the editor lies, and its storage.
import { Database } from "../database.js";

export const SITE = new URL(".", location.href).pathname;

export const database = new Database(SITE);

/** crypto.randomUUID is missing where the page comes by plain http. */
export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @param {keyof typeof ASSETS} name */
export async function download(name) {
  const response = await fetch(ASSETS[name]).catch(() => null);
  if (!response?.ok) {
    throw new Error(`${ASSETS[name]} cannot be loaded. Check the connection, and reload the page.`);
  }
  return response.blob();
}
