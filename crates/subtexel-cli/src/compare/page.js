"use strict";

const byId = (id) => document.getElementById(id);
const { candidates, reference } = JSON.parse(byId("data").textContent);
const COLORS = ["#5ab4ff", "#ffb454", "#6fd08c", "#ff7b9c", "#c39bff"];
const colorOf = (index) => COLORS[index % COLORS.length];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function drawPlot() {
  const area = { left: 52, right: 624, top: 10, bottom: 196 };
  const plot = byId("plot");
  const metric = byId("metric").value;
  const digits = metric === "flip" ? 4 : 2;
  const lines = candidates.map(({ frames }) =>
    frames.map(([frame, scores]) => [frame, scores[metric]]).filter(([, score]) => score !== null));
  plot.replaceChildren();
  if (lines.flat().length === 0) return;

  const axis = (column, from, to) => {
    const values = lines.flat().map((point) => point[column]);
    const low = Math.min(...values);
    const span = Math.max(...values) - low || 1;
    return { low, span, place: (value) => from + ((value - low) / span) * (to - from) };
  };
  const x = axis(0, area.left, area.right);
  const y = axis(1, area.bottom, area.top);
  for (const score of [0, 0.25, 0.5, 0.75, 1].map((share) => y.low + share * y.span)) {
    const height = y.place(score);
    add(plot, "line", { x1: area.left, x2: area.right, y1: height, y2: height });
    add(plot, "text", { x: area.left - 8, y: height + 4, "text-anchor": "end" }, score.toFixed(digits));
  }
  for (let frame = x.low; frame <= x.low + x.span; frame += Math.ceil(x.span / 8)) {
    add(plot, "text", { x: x.place(frame), y: area.bottom + 20, "text-anchor": "middle" }, frame);
  }
  lines.forEach((line, index) => {
    const points = line.map(([frame, score]) => `${x.place(frame)},${y.place(score)}`).join(" ");
    add(plot, "polyline", { points, stroke: colorOf(index) });
    for (const [frame, score] of line) {
      const dot = add(plot, "circle", { cx: x.place(frame), cy: y.place(score), r: 2.5, fill: colorOf(index) });
      add(dot, "title", {}, `${candidates[index].name}, frame ${frame}: ${score.toFixed(digits)}`);
    }
  });
}

function setUpPlot() {
  byId("by-frame").hidden = candidates[0].frames.length === 0;
  candidates.forEach(({ name }, index) => add(byId("legend"), "span", { style: `color: ${colorOf(index)}` }, `● ${name}`));
  byId("metric").onchange = drawPlot;
  drawPlot();
}

function setUpChoices() {
  const choices = [
    ...candidates.map(({ name, picture }) => [name, picture]),
    ["reference", reference],
    ...candidates.map(({ name, errors }) => [`${name}, error map`, errors]),
  ].filter(([, picture]) => picture);
  for (const [side, initial] of [["left", candidates.length - 1], ["right", 0]]) {
    const select = byId(side);
    for (const [name] of choices) add(select, "option", {}, name);
    select.selectedIndex = initial;
    select.onchange = () => (byId(`${side}-picture`).src = choices[select.selectedIndex][1]);
    select.onchange();
  }
}

// Positions are shares of the stage, so they survive a resized window.
function setUpWipe() {
  const [stage, wipe, zoom] = ["stage", "wipe", "zoom"].map(byId);
  let scale = 1;
  let offset = [0, 0];

  const pointerAt = (event) => {
    const box = stage.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  };
  const update = () => {
    offset = offset.map((share) => clamp(share, 1 - scale, 0));
    for (const picture of stage.querySelectorAll("img")) {
      picture.style.transform = `translate(${offset[0] * 100}%, ${offset[1] * 100}%) scale(${scale})`;
    }
    byId("left-side").style.clipPath = `inset(0 ${(1 - wipe.value) * 100}% 0 0)`;
    byId("divider").style.left = `${wipe.value * 100}%`;
  };
  const zoomAbout = (centre) => {
    const next = 2 ** zoom.valueAsNumber;
    offset = offset.map((share, axis) => centre[axis] - ((centre[axis] - share) * next) / scale);
    scale = next;
    update();
  };

  wipe.oninput = update;
  zoom.oninput = () => zoomAbout([0.5, 0.5]);
  stage.onwheel = (event) => {
    event.preventDefault();
    zoom.value = zoom.valueAsNumber - clamp(event.deltaY / 200, -0.5, 0.5);
    zoomAbout(pointerAt(event));
  };
  stage.onpointerdown = (down) => {
    const wiping = down.target === byId("divider") || scale === 1;
    const grip = pointerAt(down).map((share, axis) => share - offset[axis]);
    stage.setPointerCapture(down.pointerId);
    stage.onpointermove = (event) => {
      if (wiping) wipe.value = pointerAt(event)[0];
      else offset = pointerAt(event).map((share, axis) => share - grip[axis]);
      update();
    };
  };
  stage.onlostpointercapture = () => (stage.onpointermove = null);
  zoom.oninput();
}

function setUpErrorMaps() {
  byId("errors").hidden = !reference;
  for (const { name, errors } of candidates.filter(({ errors }) => errors)) {
    const figure = add(byId("maps"), "figure");
    add(figure, "img", { src: errors, alt: `FLIP error of ${name}` });
    add(figure, "figcaption", {}, name);
  }
}

setUpPlot();
setUpChoices();
setUpWipe();
setUpErrorMaps();
