// The workbench as a designer uses it. In the duel, the one who strikes first wins p / (1 - (1 - p)(1 - q)) of fights.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DUEL, benchTest } from "./bench.js";

benchTest("from an empty folder and a workbook to a balanced table in that workbook", null, async (bench) => {
  const { page } = bench;
  await page.locator("input[type=file]").setInputFiles("tests/studies/own_workbook/charts.xlsx");
  await page.locator("[data-game=firefight]").getByRole("button", { name: "Start with my tables" }).click();
  await bench.scenario("sniper.toml").getByRole("link").click();
  await page.locator(".report svg").first().waitFor();
  assert.deepEqual(bench.files(), []);

  await bench.press("Add a range");
  await bench.scenario("sniper.toml").getByText("Fails").waitFor();
  await bench.open("Tables");
  await bench.open("Regular hit");
  await bench.press("Balance this");
  await bench.press(/^Accept \d+ edit/);
  await bench.scenario("sniper.toml").getByText("Passes").waitFor();
  const shown = await bench.scenario("sniper.toml").locator("td.now").first().textContent();
  await bench.save();

  const checked = bench.simulate("check", "sniper.toml", "--json");
  assert.equal(checked.status, 0, checked.stdout + checked.stderr);
  const { mean } = JSON.parse(checked.stdout).checks[0];
  const onThePage = parseFloat(shown.replace(/^[▲▼] /, ""));
  assert.ok(Math.abs(100 * mean - onThePage) <= 0.005, `the page has ${shown}, and the check ${mean}`);
  assert.notDeepEqual(readFileSync(`${bench.folder}/charts.xlsx`), readFileSync("tests/studies/own_workbook/charts.xlsx"));
});

benchTest("every built-in game starts, and has every screen", null, async (bench) => {
  const { page } = bench;
  await page.locator("[data-game]").first().waitFor();
  const games = await page.locator("[data-game]").evaluateAll((cards) => cards.map((card) => card.dataset.game));
  for (const game of games) {
    await page.locator(`[data-game=${game}] button`).click();
    await bench.open("Scenario");
    await page.locator(".unit input").first().waitFor();
    await page.locator(".report svg").first().waitFor();
    await bench.open("Tables");
    await page.locator(".grid").or(page.getByText("no tables")).waitFor();
    await bench.open("Rules");
    assert.match(await page.locator("textarea").inputValue(), /round/);
    assert.equal(await page.locator(".mistake").count(), 0, game);
    await bench.press("Undo");
  }
});

benchTest("a table is edited from the keyboard, with undo and redo", DUEL, async (bench) => {
  const { keyboard } = bench.page;
  await bench.open("Tables");
  await bench.page.getByRole("grid").focus();
  await keyboard.press("ArrowDown");
  await keyboard.press("Tab");
  await keyboard.type("6\n");
  await bench.wins("duel.toml", "85.7");
  await bench.scenario("duel.toml").getByText("66.6").waitFor();
  await keyboard.press("ArrowRight");
  await keyboard.type("16");
  await keyboard.press("Tab");
  await bench.wins("duel.toml", "92.3");
  await keyboard.press("Control+z");
  await bench.wins("duel.toml", "85.7");
  await keyboard.press("Control+y");
  await bench.wins("duel.toml", "92.3");

  await bench.page.reload();
  await bench.cell("heavy,veteran").getByText("16", { exact: true }).waitFor();
  await bench.save();
  assert.equal(bench.read("hit.csv"), "armour,green,trained,veteran\nnone,11,6,3\nlight,16,6,6\nheavy,19,16,16\n");
});

benchTest("a pasted block marks its bad value and its cell out of order", DUEL, async (bench) => {
  const { page } = bench;
  await bench.open("Tables");
  await bench.cell("light,trained").click();
  await page.evaluate(() => navigator.clipboard.writeText("1\t6\r\nlots\t11\r\n"));
  await page.keyboard.press("Control+v");
  await bench.wins("duel.toml", "100%");
  await page.locator('[data-cell="light,trained"].disordered').waitFor();
  await page.locator('[data-cell="heavy,trained"].bad').getByText("lots").waitFor();
  await page.getByRole("alert").getByText("lots").waitFor();

  await bench.cell("heavy,trained").click();
  await page.keyboard.press("Escape");
  await bench.cell("heavy,trained").getByText("16", { exact: true }).waitFor();
});

benchTest("a number from before an edit is marked until the new one comes", DUEL, async (bench) => {
  const { page } = bench;
  await bench.open("Tables");
  await bench.wins("duel.toml", "66.6");
  const held = [];
  await page.route("**/call", (route) => (route.request().postDataJSON().call === "edit" ? held.push(route) : route.continue()));
  await bench.cell("light,trained").click();
  await page.keyboard.type("6\n");
  await bench.scenario("duel.toml").getByText("out of date").waitFor();
  assert.equal(await bench.scenario("duel.toml").locator(".endings.stale").count(), 1);
  await page.unrouteAll();
  await Promise.all(held.map((route) => route.continue().catch(() => {})));
  await bench.wins("duel.toml", "85.7");
});

benchTest("the line-up is a form", DUEL, async (bench) => {
  const { page } = bench;
  const ann = page.locator("[data-unit=ann]");
  await bench.open("Scenario");
  await ann.locator("[name=skill]").selectOption("veteran");
  await bench.wins("duel.toml", "85.7");
  await ann.locator("[name=bonus]").fill("11");
  await page.keyboard.press("Enter");
  await ann.getByRole("alert").getByText("0 to 10").waitFor();
  await ann.locator("[name=bonus]").fill("5");
  await page.keyboard.press("Enter");
  await bench.wins("duel.toml", "100%");

  // She kills one Bob at once, and wins only if the other misses.
  await page.locator("[data-unit=bob]").getByRole("button", { name: "Copy" }).click();
  await bench.wins("duel.toml", "50");
  await page.locator('[data-unit="bob 2"]').getByRole("button", { name: "Remove" }).click();
  await bench.wins("duel.toml", "100%");

  page.once("dialog", (dialog) => dialog.accept("At dawn"));
  await bench.press("New scenario");
  await page.locator('aside [data-scenario="at_dawn.toml"][aria-current]').waitFor();
  await page.locator(".form input.title").first().fill("At dusk");
  await page.keyboard.press("Enter");
  await bench.scenario("at_dawn.toml").getByText("At dusk").waitFor();
  await bench.save();
  assert.match(bench.read("duel.toml"), /skill = "veteran"\nbonus = 5 {3}# her lucky charm/);
});

benchTest("the studies need no path, and show their commands", DUEL, async (bench) => {
  const { page } = bench;
  await bench.open("Tables");
  await bench.cell("light,trained").click();
  await bench.press("Sweep this cell");
  await bench.sees("simulate sweep duel.toml --vary 'tables.hit[light,trained]");
  await page.getByLabel("What to vary").selectOption({ label: "ann: bonus" });
  await bench.press("Run");
  await bench.sees("--vary units.ann.bonus=0..");
  await bench.press("Save report");
  await bench.sees("reports/duel");
  assert.match(bench.read("reports/duel/sweep.csv"), /0\.6666/);

  for (const study of ["Matchups", "Audit", "Trace"]) {
    await bench.open(study);
    await bench.press("Run");
    await bench.sees(`simulate ${study.toLowerCase()} duel.toml`);
  }
  await bench.open("Dice");
  await page.getByLabel("Rolls").fill("3d6");
  await bench.press("Run");
  await page.locator(".report").getByText("10.5").first().waitFor();
});

benchTest("a mistake in the rules is shown at its line", DUEL, async (bench) => {
  const { page } = bench;
  await bench.open("Rules");
  await page.locator("textarea").fill(bench.read("duel.rules").replace("tally hits", "tally hits hits"));
  await page.locator("#line-11.mistake").waitFor();
  await page.locator("textarea").fill(bench.read("duel.rules").replace("attacker.bonus)", "10)"));
  await bench.wins("duel.toml", "100%");
});

benchTest("a file that changes outside is picked up, or else the designer chooses", DUEL, async (bench) => {
  const table = bench.read("hit.csv");
  await bench.open("Tables");
  await bench.wins("duel.toml", "66.6");
  bench.write("hit.csv", table.replace("19,16,11", "19,16,16"));
  await bench.wins("duel.toml", "80");
  await bench.cell("light,trained").click();
  await bench.page.keyboard.type("6\n");
  await bench.wins("duel.toml", "92.3");
  bench.write("hit.csv", table);
  await bench.press("Keep my edits");
  await bench.wins("duel.toml", "85.7");
});

benchTest("a baseline is accepted with a button", DUEL, async (bench) => {
  await bench.press("Accept as baseline");
  await bench.sees("It agrees with its baseline.");
  await bench.save();
  assert.equal(bench.simulate("check", ".").status, 0);
});

benchTest("a user's text stays text", DUEL, async (bench) => {
  const markup = "<img src=x onerror=alert(1)>";
  bench.write("hit.csv", `${bench.read("hit.csv")}${markup},20,20,20\n`);
  bench.write("duel.toml", `# ${markup}\nname = "${markup}"\n${bench.read("duel.toml")}`);
  await bench.scenario("duel.toml").getByRole("link", { name: markup }).click();
  await bench.page.locator(".report h1").getByText(markup).waitFor();
  assert.equal(await bench.page.locator("main img, aside img").count(), 0);
  await bench.open("Tables");
  await bench.page.getByRole("rowheader", { name: markup }).waitFor();
});

benchTest("the page says when the workbench has stopped", DUEL, async (bench) => {
  await bench.wins("duel.toml", "66.6");
  bench.server.kill();
  await bench.sees("The workbench has stopped.");
  assert.equal(await bench.page.locator(".endings.sharp").count(), 0);
});
