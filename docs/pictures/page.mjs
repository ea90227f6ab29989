// Usage: node docs/pictures/page.mjs PAGE.html OUT.png
// Photographs a review page as it opens on a laptop.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { drawn, launchChromium } from "../../tests/interop/browser.mjs";

const [path, picture] = process.argv.slice(2);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1300, height: 760 }, deviceScaleFactor: 1.5 });
await page.goto(pathToFileURL(resolve(path)).href);
await drawn(page);
const player = await page.locator("#player").boundingBox();
await page.screenshot({ path: picture, fullPage: true, clip: { x: 0, y: 0, width: 1300, height: (player?.y ?? 0) + (player?.height ?? 720) + 4 } });
await browser.close();
