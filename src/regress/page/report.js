const byId = (id) => document.getElementById(id);
const results = JSON.parse(byId("results").textContent);
const OUTCOMES = ["failed", "error", "missing", "updated", "passed"];
const VIEWS = ["side", "slider", "flip", "diff"];
const tests = OUTCOMES.flatMap((outcome) => results.tests.filter((test) => test.outcome === outcome));
const state = { test: null, view: "side", outcome: null, picked: new Set() };
const rows = new Map(tests.map((test) => [test, makeRow(test)]));
const viewer = new Viewer(byId("stage"),
  (scale) => { byId("zoom").textContent = `${Math.round(scale * 100)}%`; },
  (pixel) => { byId("pointer").textContent = pixel ? `x ${pixel[0]}, y ${pixel[1]}` : ""; });

const number = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 1 ? 3 : 1 });
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const approvable = (test) => test.exit_status !== 0 && Boolean(test.images.actual);
const shellWord = (text) => (/^[\w+=,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** A page opened from disk knows where its folder is, even after a download from CI. */
function approveCommand(chosen) {
  const words = ["tessera", "approve"];
  if (location.protocol === "file:") words.push("--results", decodeURIComponent(new URL(".", location).pathname).slice(0, -1));
  if (chosen.some((test) => test.name.startsWith("-"))) words.push("--");
  return [...words, ...chosen.map((test) => test.name)].map(shellWord).join(" ");
}

function copy(text, button) {
  const field = document.body.appendChild(element("textarea", { value: text }));
  field.select();
  const copied = document.execCommand("copy"); // The newer clipboard API is missing on plain HTTP.
  field.remove();
  const label = button.firstChild;
  button.dataset.label ??= label.data;
  label.data = copied ? "Copied " : "Could not copy ";
  setTimeout(() => { label.data = button.dataset.label; }, 1200);
}

function makeRow(test) {
  const picture = test.images.actual ?? test.images.expected;
  const short = test.frame ? `${test.scene.split("/").pop().slice(0, -5)} · ${test.frame}` : test.name.split("/").pop();
  const row = element("div", { className: `test ${test.outcome}`, title: test.name, onclick: () => select(test) },
    picture ? element("img", { loading: "lazy", alt: "", src: picture }) : element("div", {}, test.exit_status ? "!" : "✓"),
    element("b", {}, short),
    element("small", {}, test.outcome === "missing" ? "no golden yet" : test.details.find((line) => line.includes("→")) ?? test.message));
  row.setAttribute("role", "option");
  return row;
}

function panesOf({ expected, actual, diff }) {
  const layers = [["Golden", expected], ["New", actual], ["Diff", diff]].filter(([, address]) => address);
  if (!diff || state.view === "side") return layers.map((layer) => [layer]);
  return state.view === "diff" ? [[["Red fails, amber is forgiven, blue is ignored", diff]]] : [layers.slice(0, 2)];
}

function setView(view) {
  state.view = view;
  for (const button of byId("views").children) button.setAttribute("aria-pressed", button.dataset.view === view);
  viewer.paused = false;
  viewer.show(state.test?.images.diff ? view : "side", panesOf(state.test?.images ?? {}));
}

function showFigures(comparison) {
  const figures = !comparison?.differing_pixels ? [] : [
    ["unequal pixels", comparison.differing_pixels], ["worst error", comparison.worst_error],
    ["mean error", comparison.mean_error], ...(comparison.severity ? [["severity (limit 1)", comparison.severity]] : [])];
  byId("figures").replaceChildren(...figures.map(([label, value]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, number(value)))));
}

function showApproval() {
  byId("approval").hidden = !approvable(state.test);
  byId("pick").checked = state.picked.has(state.test);
  byId("command").textContent = approveCommand(state.picked.size ? [...state.picked] : [state.test]);
}

function select(test) {
  if (!test) return;
  rows.get(state.test)?.setAttribute("aria-selected", false);
  state.test = test;
  rows.get(test).setAttribute("aria-selected", true);
  rows.get(test).scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${encodeURIComponent(test.name)}`);
  Object.assign(byId("outcome"), { className: `badge ${test.outcome}`, textContent: test.outcome });
  Object.assign(byId("message"), { className: test.outcome, textContent: test.message });
  byId("name").textContent = test.name;
  byId("details").replaceChildren(...test.details.map((line) => element("li", {}, line)));
  byId("tools").hidden = Object.keys(test.images).length === 0;
  byId("views").hidden = !test.images.diff;
  byId("to-change").hidden = !test.comparison?.where;
  showFigures(test.comparison);
  showApproval();
  setView(state.view);
  viewer.frame(null);
}

const listed = () => tests.filter((test) => !rows.get(test).hidden);

function step(by) {
  const shown = listed();
  select(shown[shown.indexOf(state.test) + by]);
}

function applyFilter() {
  const words = byId("filter").value.toLowerCase();
  for (const [test, row] of rows) {
    row.hidden = !test.name.toLowerCase().includes(words) || (state.outcome ?? test.outcome) !== test.outcome;
  }
  for (const button of byId("counts").children) button.setAttribute("aria-pressed", button.value === state.outcome);
  if (rows.get(state.test)?.hidden) select(listed()[0]);
}

function pick() {
  if (!state.test || !approvable(state.test)) return;
  if (!state.picked.delete(state.test)) state.picked.add(state.test);
  rows.get(state.test).classList.toggle("picked", state.picked.has(state.test));
  showApproval();
}

/** Each call goes on to the next region that fails. */
function goToChange() {
  const regions = state.test?.comparison?.regions ?? [];
  viewer.frame(regions[(regions.indexOf(viewer.target) + 1) % regions.length] ?? null);
}

function showSummary() {
  const bad = tests.filter((test) => test.exit_status !== 0).length;
  const all = counted(tests.length, "test");
  const headline = bad ? `${number(bad)} of ${all} need${bad === 1 ? "s" : ""} a look` : `${all}, all good`;
  const { index, count } = results.shard;
  byId("headline").textContent = count > 1 ? `Shard ${index}/${count}: ${headline}` : headline;
  document.title = `${bad ? "✗" : "✓"} ${headline} · tessera`;
  byId("renderer").textContent = results.renderer;
  byId("counts").append(...OUTCOMES.filter((outcome) => results.counts[outcome]).map((outcome) => element("button", {
    className: `badge ${outcome}`,
    value: outcome,
    title: "Show only these",
    onclick: () => { state.outcome = state.outcome === outcome ? null : outcome; applyFilter(); },
  }, outcome === "error" ? counted(results.counts.error, "error") : `${number(results.counts[outcome])} ${outcome}`)));
  for (const row of rows.values()) byId("tests").append(row);
  const stale = byId("stale");
  stale.hidden = results.stale.length === 0;
  stale.firstChild.textContent = `${counted(results.stale.length, "stale golden")}, which --prune deletes`;
  for (const golden of results.stale) stale.lastChild.append(element("li", {}, golden));
}

const clicks = {
  "fit": () => viewer.frame(null),
  "to-change": goToChange,
  "zoom-in": () => viewer.zoom(2),
  "zoom-out": () => viewer.zoom(0.5),
  "pick": pick,
  "copy": () => copy(byId("command").textContent, byId("copy")),
  "copy-all": () => copy(approveCommand([]), byId("copy-all")),
};
const keys = {
  "arrowdown": () => step(1), "j": () => step(1), "arrowup": () => step(-1), "k": () => step(-1),
  "arrowleft": () => viewer.nudge(-1), "arrowright": () => viewer.nudge(1),
  " ": () => { viewer.paused = !viewer.paused; },
  "+": clicks["zoom-in"], "=": clicks["zoom-in"], "-": clicks["zoom-out"], "0": clicks.fit, "z": goToChange,
  "a": pick, "c": () => byId("approval").hidden || clicks.copy(), "/": () => byId("filter").focus(),
  ...Object.fromEntries(VIEWS.map((view, i) => [i + 1, () => setView(view)])),
};

for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
for (const button of byId("views").children) button.addEventListener("click", () => setView(button.dataset.view));
byId("filter").addEventListener("input", applyFilter);
document.addEventListener("keydown", (event) => {
  if (event.target === byId("filter") && !["ArrowDown", "ArrowUp"].includes(event.key)) {
    if (["Enter", "Escape"].includes(event.key)) event.target.blur();
    return;
  }
  const action = keys[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

showSummary();
for (const id of ["tools", "approval"]) byId(id).hidden = true;
select(tests.find((test) => `#${encodeURIComponent(test.name)}` === location.hash) ?? tests[0]);
