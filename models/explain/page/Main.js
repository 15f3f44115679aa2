// Step 0 is the empty heap, step N follows operation N, and the last follows the final collection.

const $ = id => document.getElementById(id);
const run = JSON.parse($("data").textContent);
const timeline = new Timeline(run.frames);
const camera = new Camera([$("real"), $("model")]);
const titles = ["empty heap", ...run.operations, "final collection"];
const lastStep = run.failure?.step ?? titles.length - 1;
const firstWrongStep = run.frames.findIndex(frame => frame.wrong.length > 0);
let step = 0;
let selected = 0;

const layout = () => run.layouts[$("view").value];

function marksFor(side) {
  const marks = new Map();
  const add = (key, name) => marks.set(key, `${marks.get(key) ?? ""} ${name}`);
  for (const key in timeline.frame[side] ?? {}) add(+key, "changed");
  const [first, ...others] = timeline.frame.wrong;
  if (first) {
    add(first.from, "at-fault");
    if (side === "model") add(`${first.from}>${first.expected}`, "expected");
    if (side === "real") {
      for (const {from, real} of others) marks.set(`${from}>${real.to}`, "also-wrong");
      marks.set(`${first.from}>${first.real.to}`, "wrong");
    }
  }
  if (selected) add(selected, "selected");
  return marks;
}

function describeSelection() {
  const block = [...timeline.blocks.values()]
      .find(block => block.object === selected && block.state !== "marker");
  if (!block && !timeline.model.has(selected)) return `There is no object #${selected} at this step.`;
  const edges = timeline.real.get(selected)?.edges ?? [];
  return [
    timeline.nameOf(selected),
    block ? `${block.state}, ${block.bytes} B at offset ${block.offset} of pool ${block.pool}` : "in no pool",
    ...edges.slice(0, 6).map(edge => `${labelOfSlots([edge])} → ${timeline.describeTarget(edge)}`),
    ...edges.length > 6 ? [`${edges.length - 6} more`] : [],
  ].join(" · ");
}

function say(id, text) {
  $(id).textContent = text;
  $(id).hidden = !text;
}

function draw() {
  for (const side of ["real", "model"]) {
    const total = [...timeline[side].keys()].filter(key => key > 0).length;
    const drawn = drawGraph($(side), timeline[side], layout(), marksFor(side));
    say(`${side}-count`, (drawn < total ? `${drawn} of ` : "") + countOf(total, "object"));
  }
  drawPools($("pools"), timeline, marksFor("blocks"));
  say("selection", selected > 0 ? describeSelection() : "");
}

function goTo(wanted) {
  step = Math.max(0, Math.min(lastStep, wanted));
  const shown = Math.min(step, run.frames.length - 1);
  timeline.seek(shown);
  $("slider").value = step;
  $("back").disabled = step === 0;
  $("forward").disabled = step === lastStep;
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  $("operations").children[step].setAttribute("aria-current", "step");
  $("operations").children[step].scrollIntoView({block: "nearest"});
  say("moment", step === 0 ? "Start:" : shown < step ? "Before" : "After");
  say("current", titles[shown < step ? shown + 1 : step]);
  say("phase", `collector: ${timeline.frame.phase}`);
  say("notice", shown === step ? "" : shown + 1 === lastStep && run.failure
      ? `The run ended inside this operation (${run.failure.kind}). This is the heap just before it.`
      : "The heap could not be read beyond this point. This is the last state that could.");
  draw();
}

function select(key, centre) {
  selected = key;
  if (centre && !layout().nodes[key] && run.layouts.whole.nodes[key]) $("view").value = "whole";
  draw();
  if (centre && layout().nodes[key]) {
    const box = boxOf(layout().nodes[key]);
    camera.moveTo(box.x, box.y, Math.max(1, camera.scale));
  }
  $("pools").querySelector(".selected")?.scrollIntoView({block: "nearest"});
}

function showFirstWrongEdge() {
  $("view").value = run.layouts.near ? "near" : "whole";
  goTo(firstWrongStep);
  camera.fit(layout());
  $("pools").querySelector(".at-fault")?.scrollIntoView({block: "nearest"});
}

function drawHeader() {
  document.title = `${run.failure?.kind ?? "held"}: ${run.file}`;
  say("file", run.file);
  say("verdict", run.failure?.kind ?? "held");
  $("verdict").classList.toggle("failed", run.failure !== null);
  say("build", [`${run.build} build`, countOf(run.operations.length, "operation"),
                ...run.header.trim().split("\n").slice(1)].join(" · "));
  const recorded = run.recorded.trim() && ` The trace records: ${run.recorded}`;
  say("difference", run.failure?.difference ?? `Every oracle held.${recorded}`);
  say("log", run.failure?.log ?? "");
  $("report").hidden = !run.failure?.log;
  if (firstWrongStep < 0) return;
  timeline.seek(firstWrongStep);
  const [first, ...others] = timeline.frame.wrong;
  say("first-wrong", `First wrong edge, after ${titles[firstWrongStep]}: ` +
      `${timeline.describeWrong(first)}.${others.length ? ` Also wrong: ${countOf(others.length, "other edge")}.` : ""}`);
}

function drawOperations() {
  titles.forEach((title, index) => {
    const implied = index === 0 || index === titles.length - 1;
    const item = make("li", {"data-number": implied ? "" : index}, title);
    if (run.lines[index - 1]) item.title = `Line ${run.lines[index - 1]}`;
    item.classList.toggle("implied", implied);
    item.classList.toggle("failed", index === run.failure?.step);
    item.classList.toggle("never-ran", index > lastStep);
    item.onclick = () => goTo(index);
    $("operations").append(item);
  });
}

$("slider").max = lastStep;
$("slider").oninput = () => goTo(+$("slider").value);
$("back").onclick = () => goTo(step - 1);
$("forward").onclick = () => goTo(step + 1);
$("first-wrong").onclick = showFirstWrongEdge;
$("fit").onclick = () => {
  const isPresent = ([key]) => timeline.real.has(+key) || timeline.model.has(+key);
  camera.fit({nodes: Object.fromEntries(Object.entries(layout().nodes).filter(isPresent))});
};
$("find").onchange = () => select(+$("find").value, true);
$("view").hidden = !run.layouts.near;
$("view").value = run.layouts.near && run.failure ? "near" : "whole";
if (!run.failure) $("view").options[0].textContent = "Near the last change";
$("view").onchange = () => {
  draw();
  camera.fit(layout());
};
document.querySelector("main").onclick = ({target}) => {
  const key = +target.closest("[data-object]")?.dataset.object;
  if (key) select(key === selected ? 0 : key, target.matches(".block"));
};
document.onkeydown = event => {
  const wanted = {ArrowLeft: step - 1, ArrowUp: step - 1, ArrowRight: step + 1, ArrowDown: step + 1,
                  Home: 0, End: lastStep}[event.key];
  if (wanted === undefined || event.altKey || event.target.matches("input, select")) return;
  event.preventDefault();
  goTo(wanted);
};

drawHeader();
drawOperations();
if (firstWrongStep >= 0) showFirstWrongEdge();
else goTo(run.failure ? lastStep : lastStep - 1);
camera.fit(layout());
