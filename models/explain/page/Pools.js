// Each pool is a row of blocks in address order. Widths follow the logarithm of the size: drawn to
// scale, a 48-byte object would not show in a 64 KiB pool.

const BLOCK_MEANINGS = {
  moved: "moved here by this operation",
  marker: "a marker left by a move",
  unreachable: "unreachable in the model, not yet found dead",
  dead: "dead, not yet swept",
};

function drawBlock(block, timeline, marks) {
  const owner = block.object ? `${timeline.nameOf(block.object)}: ` : "";
  const meaning = BLOCK_MEANINGS[block.state] ?? block.state;
  const label = block.object ? `${block.state === "marker" ? "→" : ""}#${block.object}`
                             : `${block.bytes.toLocaleString("en")} B`;
  const element = make("span", {
    class: `block ${block.state} ${marks.get(block.object) ?? ""}`,
    style: `min-width: ${Math.round(Math.max(2, Math.log2(block.bytes) - 2) * 12)}px`,
    title: `${owner}${meaning}; ${countOf(block.bytes, "byte")} at offset ${block.offset}`,
  }, label);
  if (block.object) element.dataset.object = block.object;
  return element;
}

function drawPools(container, timeline, marks) {
  const pools = new Map();
  const blocks = [...timeline.blocks.values()].sort((a, b) => a.pool - b.pool || a.offset - b.offset);
  for (const block of blocks) {
    if (!pools.has(block.pool)) pools.set(block.pool, []);
    pools.get(block.pool).push(block);
  }
  const bytesOf = some => some.reduce((sum, block) => sum + block.bytes, 0).toLocaleString("en");
  const rows = [...pools].map(([pool, all]) => make("div", {class: "pool"},
      make("div", {}, `Pool ${pool}`, make("small", {},
          `${bytesOf(all.filter(block => block.state !== "free"))} of ${bytesOf(all)} B`)),
      make("div", {class: "blocks"}, ...all.map(block => drawBlock(block, timeline, marks)))));
  container.replaceChildren(...rows.length ? rows : [make("small", {}, "No pool is in use.")]);
}
