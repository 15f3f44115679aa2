// The heap and the model at any frame, rebuilt from what each frame changed.

const NO_OBJECT = -1;
const STORAGE_SLOT = -1;

class Timeline {
  model = new Map();
  real = new Map();
  blocks = new Map();
  #undo = [];

  constructor(frames) {
    this.frames = frames;
  }

  get frame() {
    return this.frames[this.#undo.length - 1] ?? {phase: "idle", model: {}, real: {}, wrong: []};
  }

  seek(index) {
    while (this.#undo.length > index + 1) this.#apply(this.#undo.pop());
    while (this.#undo.length < index + 1) this.#undo.push(this.#apply(this.frames[this.#undo.length]));
  }

  // Gives the changes that reverse these.
  #apply(changes) {
    const reverse = {model: {}, real: {}, blocks: {}};
    for (const part in reverse) {
      for (const [key, value] of Object.entries(changes[part])) {
        reverse[part][key] = this[part].get(+key) ?? null;
        if (value) this[part].set(+key, value);
        else this[part].delete(+key);
      }
    }
    return reverse;
  }

  nameOf(key) {
    const node = this.model.get(key) ?? this.real.get(key);
    if (key === 0) return "null";
    if (key < 0) return node?.name ?? "no object";
    return node ? `#${key} (${labelOf(node)})` : `#${key}`;
  }

  describeTarget(edge) {
    if (edge.to === NO_OBJECT) return edge.note;
    return this.nameOf(edge.to) + (edge.note ? `, ${edge.note}` : "");
  }

  describeWrong({from, real, expected}) {
    const slot = real.slot === STORAGE_SLOT ? "the storage" : `slot ${real.slot}`;
    const holder = this.nameOf(from);
    const place = /^[a-z]\d$/.test(holder) ? holder : `${slot} of ${holder}`;
    return `${place} leads to ${this.describeTarget(real)}; the model has ${this.nameOf(expected)}`;
  }
}

function labelOf(node) {
  return node.name + (node.is_storage ? "[]" : "");
}

function countOf(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

// All text enters the page here or by textContent, so none of it is ever read as markup.
function make(tag, attributes = {}, ...children) {
  const element = ["g", "rect", "path", "text", "title"].includes(tag)
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
