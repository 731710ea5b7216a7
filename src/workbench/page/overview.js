// The game at a glance: each scenario with its result and its verdict.

import { h } from "./dom.js";
import { endings, standing } from "./glance.js";
import { ask, jobProgress } from "./job.js";
import { button, counted, mistakes, verdictBadge } from "./parts.js";
import { link } from "./route.js";
import { newScenarioButton } from "./scenario.js";
import { freshnessOf } from "./state.js";

const BASELINES = {
  missing: "It has no baseline yet.",
  held: "It agrees with its baseline.",
  moved: "It has moved from its baseline.",
};

/**
 * @param {Status} status
 * @param {ScenarioStatus} open
 */
export function overview(status, open) {
  const { scenarios } = status;
  const unaccepted = scenarios.filter(canTakeBaseline).map((scenario) => scenario.file);
  return h("main.overview", {},
    h("div.spread", {},
      h("h1", {}, summary(scenarios)),
      h("div.row", {},
        unaccepted.length > 1 && baselineButton(`Accept ${unaccepted.length} baselines`, unaccepted),
        newScenarioButton(open))),
    jobProgress("baseline"),
    h("div.cards", {}, scenarios.map(card)));
}

/** @param {ScenarioStatus[]} scenarios */
function summary(scenarios) {
  const all = counted(scenarios.length, "scenario");
  const isJudged = (/** @type {ScenarioStatus} */ scenario) =>
    freshnessOf(scenario) !== "stale" && (scenario.check || scenario.mistakes.length > 0);
  if (!scenarios.every(isJudged)) {
    return all;
  }
  const passing = scenarios.filter((scenario) => scenario.check?.verdict === "pass").length;
  const failing = scenarios.filter((scenario) => scenario.check?.verdict === "fail").length;
  return passing + failing === 0 ? all : `${all}: ${passing} passing, ${failing} failing`;
}

/** @param {ScenarioStatus} scenario */
function card(scenario) {
  const { check } = scenario;
  return h("section.card", { key: scenario.file, "data-scenario": scenario.file },
    h("div.spread", {},
      h("h2", {}, h("a", { href: link({ screen: "scenario", scenario: scenario.file }) }, scenario.name)),
      standing(scenario)),
    h("p.quiet", {}, scenario.question ?? scenario.file),
    mistakes(scenario.mistakes.slice(0, 1)),
    endings(scenario),
    check && h(`div.checks.${freshnessOf(scenario)}`, {},
      check.expectations.map((expected) => h("p.spread", {},
        h("span", {}, h("code", {}, expected.metric), ` is ${expected.value}, wanted ${expected.range}`),
        verdictBadge(expected.verdict))),
      h("p.spread", {},
        h("span", { class: check.baseline !== "moved" && "quiet" }, BASELINES[check.baseline]),
        canTakeBaseline(scenario) && baselineButton("Accept as baseline", [scenario.file]))));
}

/**
 * A baseline never waives a range that is wanted.
 * @param {ScenarioStatus} scenario
 */
function canTakeBaseline({ check }) {
  return check && check.baseline !== "held" && check.expectations.every((it) => it.verdict !== "fail");
}

/**
 * @param {string} label
 * @param {string[]} scenarios
 */
function baselineButton(label, scenarios) {
  const title = "From now on, a check fails when the balance moves from here";
  return button(label, () => ask({ kind: "baseline", scenarios }), { title });
}
