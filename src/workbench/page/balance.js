// What "Balance this" found, with its edits to accept or reject.

import { call } from "./api.js";
import { fieldOf, h } from "./dom.js";
import { isOutdated, jobOf, jobProgress } from "./job.js";
import { button, counted } from "./parts.js";
import { ResultPanel } from "./result.js";
import { attempt, redraw, sendEdit } from "./state.js";

const result = new ResultPanel();

/** @type {WeakSet<ChangedCell>} */
const unticked = new WeakSet();

/** @type {WeakSet<Offer>} */
const revealed = new WeakSet();

/** @param {string} table The one that is open. */
export function balancing(table) {
  const job = jobOf("tune");
  if (job?.state !== "answered") {
    return jobProgress("tune");
  }
  const report = result.draw({ of: "job", kind: "tune" }, job.id, isOutdated(job));
  const offer = result.fetched.isFresh ? result.fetched.data?.offer : null;
  return offer?.table === table && h("section.card.offer", { drawn: (card) => reveal(card, offer) },
    isOutdated(job) && h("p.message.warning", {}, "This is from before your last edit. Balance it again."),
    h("div.spread", {},
      h("h2", {}, offer.finding),
      h("div.row", {},
        offer.cells.length > 0 && acceptButton(offer, isOutdated(job)),
        button(offer.cells.length > 0 ? "Reject" : "Close", () => attempt(dismiss)))),
    h("div.offered", {}, offer.cells.map(offeredCell)),
    report);
}

/**
 * Under a tall table, a new offer would be out of sight.
 * @param {HTMLElement} card
 * @param {Offer} offer
 */
function reveal(card, offer) {
  if (!revealed.has(offer)) {
    revealed.add(offer);
    card.querySelector(".offered")?.scrollIntoView({ block: "nearest" });
  }
}

/** @param {ChangedCell} cell */
function offeredCell(cell) {
  const tick = (/** @type {Event} */ event) => {
    if (fieldOf(event).checked) {
      unticked.delete(cell);
    } else {
      unticked.add(cell);
    }
    redraw();
  };
  return h("label.tick", {},
    h("input", { type: "checkbox", checked: !unticked.has(cell), onchange: tick }),
    h("span", {}, `${cell.title}: ${cell.from} → `, h("b", {}, cell.to), h("span.quiet", {}, ` · ${cell.address}`)));
}

/**
 * @param {Offer} offer
 * @param {boolean} isOld
 */
function acceptButton({ scenario, table, cells: offered }, isOld) {
  const cells = offered.filter((cell) => !unticked.has(cell)).map(({ labels, to }) => ({ labels, text: to }));
  const accept = async () => {
    await sendEdit({ kind: "cells", scenario, table, cells });
    await dismiss();
  };
  return button(`Accept ${counted(cells.length, "edit")}`, () => attempt(accept), {
    class: "primary",
    disabled: isOld || cells.length === 0,
  });
}

function dismiss() {
  return call("dismiss", { kind: "tune" });
}
