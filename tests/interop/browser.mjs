import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { delimiter, join } from "node:path";
import { existsSync } from "node:fs";

/** @param {string} name */
const installed = (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)).find(existsSync);

const quietChromium = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

/** The system's Chromium, with no GPU and no traffic of its own. */
export const launchChromium = () => chromium.launch({ executablePath: installed("chromium"), args: quietChromium });

/** Both of the system's browsers, through Puppeteer, since Playwright can drive only its own build of Firefox. */
export const launchers = {
    Chromium: () => puppeteer.launch({ executablePath: installed("chromium"), args: [...quietChromium, "--no-sandbox"] }),
    Firefox: () => puppeteer.launch({ browser: "firefox", executablePath: installed("firefox-esr") ?? installed("firefox") }),
};

/**
 * Waits until the review page has drawn its open case.
 * @param {import("playwright-core").Page} page
 */
export const drawn = (page) => page.waitForSelector("#case[aria-busy=false]");
