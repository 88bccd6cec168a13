"use strict";

// The picture of set -> Application -> cluster. Changes come worst first, and what does not fit is bundled.

const MOST_BOXES = 18;
const ROW = 30;
const COLUMNS = [
  { caption: "ApplicationSet", x: 1, width: 230 },
  { caption: "Application", x: 370, width: 340 },
  { caption: "Cluster", x: 849, width: 230 },
];

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// One box for each value of a field. The least urgent share the last box.
function fieldBoxes(changes, field) {
  const groups = [...groupBy(changes, (change) => change[field])];
  const boxes = groups.map(([label, members]) => ({ label, members, choice: { [field]: label } }));
  if (boxes.length <= MOST_BOXES) return boxes;
  const rest = boxes.splice(MOST_BOXES - 1);
  const label = `${rest.length.toLocaleString("en")} more ${field}s`;
  return [...boxes, { label, members: rest.flatMap((box) => box.members) }];
}

function applicationBoxes(changes) {
  const bySet = (change) => `${change.kind} ${change.set}`;
  const finestFirst = [
    (change) => change,
    (change) => (change.kind === "destroy" ? change : bySet(change)),
    (change) => (change.kind === "destroy" ? change : change.kind),
    bySet,
    (change) => (change.kind === "destroy" ? bySet(change) : change.kind),
    (change) => change.kind,
  ];
  const bundleBy = finestFirst.find((keyOf) => new Set(changes.map(keyOf)).size <= MOST_BOXES);
  return [...groupBy(changes, bundleBy).values()].map((members) => {
    const { kind, name, set } = members[0];
    if (members.length === 1) return { label: `${kind}: ${name}`, kind, members, choice: { search: name } };
    const choice = members.every((member) => member.set === set) ? { kind, set } : { kind };
    return { label: `${kind}: ${members.length.toLocaleString("en")} Applications`, kind, members, choice };
  });
}

function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function drawLinks(svg, middle, side, [fromX, toX]) {
  const boxOf = new Map(side.flatMap((box) => box.members.map((member) => [member, box])));
  const bend = (fromX + toX) / 2;
  for (const box of middle) {
    for (const [other, members] of groupBy(box.members, (member) => boxOf.get(member))) {
      const d = `M${fromX} ${box.y} C${bend} ${box.y} ${bend} ${other.y} ${toX} ${other.y}`;
      draw(svg, "path", { d, class: box.kind, "stroke-width": 1.5 + 1.5 * Math.log10(members.length) });
    }
  }
}

function drawBox(svg, box, { x, width }, choose) {
  const group = draw(svg, "g", { class: `${box.kind ?? ""} ${box.choice ? "choice" : ""}` });
  draw(group, "title", {}, box.label);
  draw(group, "rect", { x, y: box.y - 12, width, height: 24, rx: 5 });
  const room = Math.floor(width / 7.5);
  const label = box.label.length > room ? `${box.label.slice(0, room - 1)}\u2026` : box.label;
  draw(group, "text", { x: x + 9, y: box.y + 4.5 }, label);
  if (box.choice) group.addEventListener("click", () => choose(box.choice));
}

function drawPicture(svg, changes, choose) {
  const sets = fieldBoxes(changes, "set");
  const clusters = fieldBoxes(changes, "cluster");
  const setOrder = (box) => sets.findIndex((set) => set.members.includes(box.members[0]));
  const applications = applicationBoxes(changes).sort((one, other) => setOrder(one) - setOrder(other));
  const columns = [sets, applications, clusters];
  const height = ROW * Math.max(...columns.map((boxes) => boxes.length));
  for (const boxes of columns) {
    boxes.forEach((box, index) => (box.y = ROW + (height * (index + 0.5)) / boxes.length));
  }
  const [left, middle, right] = COLUMNS;
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${right.x + right.width + 1} ${height + ROW}`);
  drawLinks(svg, applications, sets, [middle.x, left.x + left.width]);
  drawLinks(svg, applications, clusters, [middle.x + middle.width, right.x]);
  COLUMNS.forEach((column, index) => {
    draw(svg, "text", { x: column.x, y: 18, class: "caption" }, column.caption);
    for (const box of columns[index]) drawBox(svg, box, column, choose);
  });
}
