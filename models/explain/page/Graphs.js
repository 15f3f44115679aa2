// Draws the two graphs where Graphviz put them, under one camera.

const POINTS_PER_INCH = 72;
const MAX_FITTED_SCALE = 1.5;
const MIN_READABLE_SCALE = 0.4;

// Graphviz's y axis points up.
function pointOf(text) {
  const [x, y] = text.split(",").slice(-2);
  return [+x, -y];
}

function boxOf([position, width, height]) {
  const [x, y] = pointOf(position);
  return {x, y, width: width * POINTS_PER_INCH, height: height * POINTS_PER_INCH};
}

function drawNode(key, node, box, classes) {
  const {width, height} = box;
  const rect = {x: -width / 2, y: -height / 2, width, height, rx: key < 0 ? height / 2 : 6};
  const labels = key < 0 ? [make("text", {}, node.name)] : [
    make("text", {y: -7, class: "number"}, `#${key}`), make("text", {y: 8}, labelOf(node))];
  return make("g", {
    class: `node ${node.state} ${classes}`, "data-object": key,
    transform: `translate(${box.x} ${box.y})`,
  }, make("rect", rect), ...labels);
}

// A spline is "e,TIP" and then the control points of cubic curves.
function drawEdge(spline, label, classes) {
  const [tip, ...points] = spline.split(" ").map(pointOf);
  const path = make("path", {d: `M${points[0]}C${points.slice(1).join(" ")}L${tip}`});
  const middle = (points.length - 1) / 2;
  const [a, b] = [points[Math.floor(middle)], points[Math.ceil(middle)]];
  const text = make("text", {x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2}, label);
  return make("g", {class: `edge ${classes}`}, path, text);
}

function labelOfSlots(edges) {
  const slots = edges.map(edge => edge.slot === STORAGE_SLOT ? "storage" : `.${edge.slot}`);
  return slots.length > 3 ? `${slots.length} slots` : slots.join(" ");
}

// Gives the number of objects drawn. `marks` maps a key, or "FROM>TO", to more classes.
function drawGraph(svg, nodes, layout, marks) {
  const drawnEdges = [];
  const drawnNodes = [];
  let objects = 0;
  for (const [key, node] of nodes) {
    if (!layout.nodes[key]) continue;
    if (key > 0) ++objects;
    drawnNodes.push(drawNode(key, node, boxOf(layout.nodes[key]), marks.get(key) ?? ""));
    const byTarget = new Map();
    for (const edge of node.edges) {
      if (!byTarget.has(edge.to)) byTarget.set(edge.to, []);
      byTarget.get(edge.to).push(edge);
    }
    for (const [to, edges] of byTarget) {
      const name = `${key}>${to}`;
      if (!layout.edges[name]) continue;
      const style = {"weak": "weak", "through a marker": "indirect"}[edges[0].note] ?? "";
      drawnEdges.push(drawEdge(layout.edges[name], key < 0 ? "" : labelOfSlots(edges),
                               `${style} ${marks.get(name) ?? ""}`));
    }
  }
  svg.replaceChildren(...drawnEdges, ...drawnNodes);
  svg.append(...svg.querySelectorAll(".wrong, .expected"));  // On top.
  return objects;
}

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  #fitted = null;  // What to keep in view when the panes change size, until the reader moves.

  constructor(panes) {
    this.panes = panes;
    for (const pane of panes) {
      pane.addEventListener("pointermove", event => {
        if (event.buttons !== 1) return;
        this.moveTo(this.x - event.movementX / this.scale, this.y - event.movementY / this.scale);
      });
      pane.addEventListener("wheel", event => {
        event.preventDefault();
        const at = new DOMPoint(event.clientX, event.clientY)
            .matrixTransform(pane.getScreenCTM().inverse());
        const scale = Math.min(4, Math.max(0.005, this.scale * Math.exp(-event.deltaY / 400)));
        const kept = this.scale / scale;
        this.moveTo(at.x + (this.x - at.x) * kept, at.y + (this.y - at.y) * kept, scale);
      }, {passive: false});
    }
    new ResizeObserver(() => this.#fitted ? this.fit(this.#fitted) : this.moveTo(this.x, this.y))
        .observe(panes[0]);
  }

  moveTo(x, y, scale = this.scale) {
    this.#fitted = null;
    Object.assign(this, {x, y, scale});
    for (const pane of this.panes) {
      const [width, height] = [pane.clientWidth / scale, pane.clientHeight / scale];
      pane.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
      pane.classList.toggle("distant", scale < MIN_READABLE_SCALE);
    }
  }

  fit(layout) {
    const boxes = Object.values(layout.nodes).map(boxOf);
    if (boxes.length === 0) return;
    const span = (axis, size) => [Math.min(...boxes.map(box => box[axis] - box[size] / 2)) - 24,
                                  Math.max(...boxes.map(box => box[axis] + box[size] / 2)) + 24];
    const [[left, right], [top, bottom]] = [span("x", "width"), span("y", "height")];
    const {clientWidth, clientHeight} = this.panes[0];
    this.moveTo((left + right) / 2, (top + bottom) / 2,
                Math.min(MAX_FITTED_SCALE, clientWidth / (right - left), clientHeight / (bottom - top)));
    this.#fitted = layout;
  }
}
