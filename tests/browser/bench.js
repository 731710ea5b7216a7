// A workbench in a folder of its own, and a page of Chromium on it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const BINARY = resolve(process.env.SIMULATE ?? "target/release/simulate");
const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];

/** Only a fault makes a test wait so many milliseconds. */
const PATIENCE = 120_000;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? findBrowser() });
after(() => browser.close());

function findBrowser() {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => BROWSERS.map((name) => join(folder, name)));
  return paths.find(existsSync) ?? assert.fail("Install Chromium, or give its path in CHROMIUM.");
}

/** The game in which one hit kills. Ann needs 11 and strikes first, so she wins two fights in three. */
export const DUEL = "tests/studies/duel";

/** A test with a page on a copy of some folder, or on an empty one. Any error in the page, or request elsewhere, fails it. */
export function benchTest(name, original, body) {
  test(name, async () => {
    const folder = mkdtempSync(join(tmpdir(), "workbench-"));
    if (original) {
      cpSync(original, folder, { recursive: true });
    }
    const server = spawn(BINARY, ["open", "--no-browser"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
    const [address] = await once(createInterface(server.stdout), "line");
    const context = await browser.newContext({
      viewport: { width: 1280, height: 720 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    try {
      const page = await context.newPage();
      const faults = [];
      page.setDefaultTimeout(PATIENCE);
      page.on("pageerror", (error) => faults.push(error));
      page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
      await page.goto(address);
      await body(new Bench(page, folder, server));
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      server.kill();
      rmSync(folder, { recursive: true });
    }
  });
}

class Bench {
  constructor(page, folder, server) {
    Object.assign(this, { page, folder, server });
  }

  files() {
    return readdirSync(this.folder);
  }

  read(file) {
    return readFileSync(join(this.folder, file), "utf8");
  }

  write(file, text) {
    writeFileSync(join(this.folder, file), text);
  }

  simulate(...words) {
    return spawnSync(BINARY, words, { cwd: this.folder, encoding: "utf8" });
  }

  /** Goes to a screen, a table or a study. */
  open(name) {
    return this.page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  }

  press(name) {
    return this.page.getByRole("button", { name }).click();
  }

  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  cell(labels) {
    return this.page.locator(`[data-cell="${labels}"]`);
  }

  scenario(file) {
    return this.page.locator(`[data-scenario="${file}"]`);
  }

  /** Waits until a scenario's first side is shown, as a fresh and final figure, to win so often. */
  wins(file, text) {
    return this.scenario(file).locator(".sharp td.now").first().filter({ hasText: text }).waitFor();
  }

  async save() {
    await this.press("Save…");
    await this.page.getByRole("dialog").getByRole("button", { name: /^Save \d/ }).click();
    await this.sees(/^Saved \d/);
  }
}
