// A study that runs in the background: starting it, its progress, and stopping it.

import { call } from "./api.js";
import { h } from "./dom.js";
import { button, mistakes } from "./parts.js";
import { attempt, editsArrived, isBehind, revision, state } from "./state.js";

/** @param {Question} question */
export function ask(question) {
  state.alerts = [];
  return attempt(async () => {
    await editsArrived();
    await call("ask", { question });
  });
}

/** @param {JobKind} kind */
export function jobOf(kind) {
  return state.status?.jobs[kind];
}

/**
 * Whether anything has been edited since it was asked for.
 * @param {JobStatus} job
 */
export function isOutdated(job) {
  return isBehind() || job.revision !== revision();
}

/**
 * How far a job has got, or why it gave no answer.
 * @param {JobKind} kind
 */
export function jobProgress(kind) {
  const job = jobOf(kind);
  switch (job?.state) {
    case "working":
      return h("div.progress", { role: "status" },
        h("progress", { max: job.total || null, ...(job.total ? { value: job.done } : {}), key: String(job.total > 0) }),
        h("span.quiet", {}, job.total ? `${job.done.toLocaleString("en")} of ${job.total.toLocaleString("en")} ${job.unit}` : "Working…"),
        button("Stop", () => attempt(() => call("stop", { kind }))),
        job.news && h("p", {}, job.news));
    case "stopped":
      return h("p.quiet", { role: "status" }, "Stopped.");
    case "failed":
      return mistakes(job.mistakes);
    default:
      return null;
  }
}
