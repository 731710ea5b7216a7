// What the server sends and takes. Each type is the JSON of the Rust type with its name.

interface Message {
  text: string;
  /** Such as `sniper.toml:12:3`. */
  place: string | null;
  file: string | null;
  line: number | null;
  hint: string | null;
  notes: string[];
}

type Verdict = "pass" | "inconclusive" | "fail";

interface Status {
  /** Rises whenever anything here changes. */
  version: number;
  /** Rises with each edit, and with each change on the disk. */
  revision: number;
  folder: string;
  unsaved_files: number;
  can_undo: boolean;
  can_redo: boolean;
  /** Files that have unsaved edits, and have changed on the disk too. */
  conflicts: string[];
  scenarios: ScenarioStatus[];
  jobs: Partial<Record<JobKind, JobStatus>>;
}

interface ScenarioStatus {
  file: string;
  name: string;
  question: string | null;
  /** `stale` figures are from before the last edit. */
  freshness: "stale" | "rough" | "sharp";
  /** Changes whenever there is a new result. */
  result: number;
  is_audited: boolean;
  mistakes: Message[];
  warnings: Message[];
  glance: Glance | null;
  check: CheckGlance | null;
}

interface Glance {
  method: string;
  endings: GlanceLine[];
  rounds: GlanceLine;
}

interface GlanceLine {
  label: string;
  colour: string | null;
  value: number;
  text: string;
  saved: SavedLine | null;
}

interface SavedLine {
  value: number;
  text: string;
  /** `null` where luck would explain the difference. */
  change: string | null;
}

interface CheckGlance {
  /** `null` with neither an expectation nor a baseline. */
  verdict: Verdict | null;
  expectations: ExpectedGlance[];
  baseline: "missing" | "held" | "moved";
}

interface ExpectedGlance {
  metric: string;
  range: string;
  value: string;
  verdict: Verdict;
}

interface Form {
  name: string;
  options: Field[];
  settings: Field[];
  units: UnitForm[];
  roster: string[];
  expectations: WantedRange[];
  metrics: string[];
  tables: string[];
}

interface UnitForm {
  name: string;
  fields: Field[];
}

interface Field {
  place: Place;
  label: string;
  given: string | null;
  /** What it is when the scenario does not say. */
  usual: string | null;
  choices: string[] | null;
  about: string;
}

type Place =
  | { of: "name" | "max_rounds" | "trials" }
  | { of: "setting"; name: string; label: string | null }
  | { of: "unit"; unit: string; name: string; label: string | null };

interface WantedRange {
  metric: string;
  min: string;
  max: string;
}

interface TableGrid {
  name: string;
  meaning: string;
  file: string;
  is_built_in: boolean;
  left_names: string[];
  top_names: string[];
  rows: string[][];
  columns: string[][];
  cells: GridCell[][];
}

interface GridCell {
  labels: string[];
  title: string;
  address: string;
  text: string;
  saved: string | null;
  meaning: string | null;
  fill: string;
  ink: string;
  disorder: string[];
  /** What the scenario itself puts in its place. */
  overruled: string | null;
  matters: string | null;
}

interface TextFile {
  file: string;
  text: string;
  home: "folder" | "built_in" | "outside";
}

interface StartChoices {
  sheets: string[];
  games: GameChoice[];
  mistakes: Message[];
}

interface GameChoice {
  name: string;
  about: string;
  tables: number;
  fitting: string[];
}

interface FileChange {
  file: string;
  is_new: boolean;
  lines: ChangedLine[];
  cells: ChangedCell[];
  notes: string[];
}

interface ChangedLine {
  is_added: boolean;
  text: string;
}

interface ChangedCell {
  labels: string[];
  title: string;
  address: string;
  from: string;
  to: string;
}

interface TypedCell {
  labels: string[];
  text: string;
}

type Edit =
  | { kind: "cells"; scenario: string; table: string; cells: TypedCell[] }
  | { kind: "scenario"; scenario: string; change: ScenarioChange }
  | { kind: "add_scenario"; like: string; name: string }
  | { kind: "text"; file: string; text: string }
  | { kind: "copy_rules"; scenario: string }
  | { kind: "start"; game: string; sheets: string[] };

type ScenarioChange =
  | { kind: "value"; place: Place; text: string }
  | { kind: "add_unit" }
  | { kind: "enlist" | "copy_unit" | "remove_unit"; unit: string }
  | { kind: "rename_unit"; unit: string; name: string }
  | { kind: "want"; number: number; range: Partial<WantedRange> | null };

interface Edited {
  revision: number;
  refused: RefusedCell[];
  /** The file of a new scenario. */
  added: string | null;
}

interface RefusedCell {
  /** Its place among the cells that were sent. */
  number: number;
  message: Message;
}

type SweptInput = { of: "value"; place: Place } | { of: "cell"; table: string; labels: string[] };

type Question =
  | { kind: "sweep"; scenario: string; input: SweptInput; values: string; metric: string }
  | { kind: "matchups"; scenario: string; budget: string; every_row: boolean; metric: string }
  | { kind: "price"; scenario: string; budget: string; every_row: boolean; with_stats: boolean }
  | { kind: "audit"; scenario: string; metric: string }
  | { kind: "trace"; scenario: string; seed: string; condition: string; is_brief: boolean }
  | { kind: "odds"; scenario: string | null; rolls: string[] }
  | { kind: "tune"; scenario: string; table: string }
  | { kind: "baseline"; scenarios: string[] };

type JobKind = Question["kind"];

interface JobStatus {
  id: number;
  /** Of the files that it was asked about. */
  revision: number;
  state: "working" | "answered" | "stopped" | "failed";
  done: number;
  total: number;
  unit: string;
  news: string | null;
  mistakes: Message[];
}

type ResultOf = { of: "scenario"; scenario: string } | { of: "job"; kind: JobKind };

interface ShownResult {
  html: string | null;
  /** A trace, which has no page. */
  text: string | null;
  command: string;
  warnings: Message[];
  offer: Offer | null;
}

interface Offer {
  finding: string;
  scenario: string;
  table: string;
  cells: ChangedCell[];
}

/** Each call, with what it takes and what it gives. */
interface Calls {
  status: [{ after: number }, Status];
  focus: [{ scenario: string }, null];
  form: [{ scenario: string }, Form];
  table: [{ scenario: string; table: string }, TableGrid];
  texts: [{ scenario: string }, TextFile[]];
  games: [object, StartChoices];
  edit: [{ edit: Edit }, Edited];
  undo: [object, Edited];
  redo: [object, Edited];
  changes: [object, FileChange[]];
  save: [{ revision: number }, null];
  discard: [object, Edited];
  settle: [{ file: string; keep: "mine" | "theirs" }, Message[]];
  ask: [{ question: Question }, null];
  stop: [{ kind: JobKind }, null];
  dismiss: [{ kind: JobKind }, null];
  result: [{ result: ResultOf }, ShownResult];
  save_report: [{ result: ResultOf }, string];
}

/** A description of an element, which `dom.js` brings the page into line with. */
interface Markup {
  tag: string;
  props: Props;
  children: (Markup | string)[];
}

type Child = Markup | string | null | undefined | false | Child[];

type Handlers = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => unknown;
};

interface Props extends Handlers {
  /** An element is reused only for markup with the same key. */
  key?: string;
  /** Called with the element after each drawing. */
  drawn?: (element: HTMLElement) => void;
  [attribute: string]: unknown;
}
