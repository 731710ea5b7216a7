// Every scenario, always in view, so that an edit shows its effect on all of them.

import { h } from "./dom.js";
import { endings, standing } from "./glance.js";
import { link } from "./route.js";

/**
 * @param {ScenarioStatus[]} scenarios
 * @param {ScenarioStatus} open
 */
export function sidebar(scenarios, open) {
  return h("aside", { "aria-label": "Scenarios" }, scenarios.map((scenario) =>
    h("a.scenario", {
      key: scenario.file,
      href: link({ scenario: scenario.file }),
      "aria-current": scenario === open && "true",
      "data-scenario": scenario.file,
    },
    h("div.spread", {}, h("b", {}, scenario.name), standing(scenario)),
    endings(scenario))));
}
