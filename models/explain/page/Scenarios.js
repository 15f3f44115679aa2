// What BrowserTest.cc does on a page. It uses the controls, and reads only what is displayed.

const all = selector => [...document.querySelectorAll(selector)];
const textOf = selector => all(selector).filter(e => e.checkVisibility()).map(e => e.textContent).join("|");
const click = selector => all(selector)[0].dispatchEvent(new MouseEvent("click", {bubbles: true}));
const press = key => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));

function enter(selector, value, event) {
  all(selector)[0].value = value;
  all(selector)[0].dispatchEvent(new Event(event));
}

function expect(selector, wanted) {
  const seen = typeof wanted === "number" ? all(selector).length : textOf(selector);
  const holds = wanted instanceof RegExp ? wanted.test(seen) : seen === wanted;
  if (!holds) throw new Error(`${selector} is "${seen}", not "${wanted}"`);
}

function expectReadable(selector) {
  const box = all(selector)[0].getBoundingClientRect();
  const pane = all(selector)[0].closest("svg").getBoundingClientRect();
  const inside = box.left >= pane.left && box.right <= pane.right && box.top >= pane.top &&
      box.bottom <= pane.bottom;
  if (!inside || box.width < 35) throw new Error(`${selector} is out of sight or too small`);
}

function act(scenario) {
  let verdict = "The scenario held.";
  try {
    expect("[src], [href]", 0);
    scenario();
  } catch (error) {
    verdict = error.stack;
  }
  addEventListener("load", () => document.body.replaceChildren(verdict));
}

function stepping() {
  expect("#verdict", "held");
  expect("#first-wrong", "");
  press("Home");
  expect(".node, #pools .block", 0);
  click("#forward");
  press("ArrowRight");
  expect("#current", "new p0 Node");
  expect("#pools .live", "#1");
  expect("#pools .pinned", "#2");
  click("li[data-number='5']");
  expect("#pools .unreachable", "#3");
  click("#forward");
  expect("#phase", /destroy/);
  expect("#pools .dead", "#3");
  enter("#slider", 7, "input");
  expect("#pools .moved", "#1");
  expect("#pools .marker", "→#1");
  expect("#pools .pinned", "#2");
  expect("#real .edge.indirect", 2);
  press("End");
  expect("#pools .marker, #real .edge.indirect, .edge.wrong", 0);
  expect("#model .number", "#1|#2");
  click("li[data-number='3']");
  expect("#real .number", /^(#[123]\|?){3}$/);
  expect("#real .edge", 3);
  click("#fit");
  expectReadable("#real [data-object='3']");
}

function wrongEdge() {
  expect("#verdict", "dangling");
  expect("#first-wrong", /slot 1 of #1 \(Node\) leads to freed memory; the model has #2 \(Leaf\)/);
  expect("#real .edge.wrong", ".1");
  expect("#model .edge.expected", ".1");
  expect("li.failed", "collect move=all");
  expectReadable("#real .at-fault");
  expectReadable("#model .at-fault");
  click("#back");
  expect(".edge.wrong, .edge.expected", 0);
  click("#first-wrong");
  press("ArrowRight");
  expect("#current", "collect move=all");
}

function endedInside(kind, report) {
  expect("#verdict", kind);
  expect("#notice", /ended inside this operation/);
  expect("#current", "collect move=all");
  expect("#pools .live", "#1");
  click("summary");
  expect("#log", new RegExp(report));
}

function thousandObjects() {
  expect("#model-count", /of 1,000 objects/);
  expect("#first-wrong", /slot 0 of #599 /);  // The one that the oracle names.
  expect("#difference", /slot 0 of Node #599 /);
  expect("#real .edge.wrong", 1);
  expectReadable("#real .at-fault");
  enter("#view", "whole", "change");
  expect("#model .number", 1000);
  expect("#pools [data-object]", 1000);
  enter("#find", 300, "change");
  expectReadable("#model .selected");
  expect("#selection", /#300 \(Node\)/);
  click("#pools [data-object='777']");
  expectReadable("#real [data-object='777']");
}

function hostileText() {
  expect("img", 0);
  expect("#file", /\x3cimg src=x>"\{\}\ufffd\.trace$/);
  expect("#difference", /\x3c\/script>\x3cimg src=x> \x3c!-- \{data\} &amp;$/);
}
