import { chromium } from "playwright-core";
import { delimiter, join } from "node:path";
import { existsSync } from "node:fs";

/** The system's Chromium, with no GPU and no traffic of its own. */
export const launchChromium = () =>
    chromium.launch({
        executablePath: (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync),
        args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
    });

/**
 * Waits until the review page has drawn its open case.
 * @param {import("playwright-core").Page} page
 */
export const drawn = (page) => page.waitForSelector("#case[aria-busy=false]");
