"use strict";

/** Makes an element. Children that are strings stay text. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Shows a test's images in panes that zoom and pan together. */
class Viewer {
  constructor(stage, onZoom, onPointer) {
    Object.assign(this, { stage, onZoom, onPointer, size: [1, 1], split: 0.5, target: null, paused: false });
    stage.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.25 : 0.8, this.pointIn(event));
    }, { passive: false });
    stage.addEventListener("pointerdown", (event) => {
      this.drag = event.target.classList.contains("handle") ? "split" : "pan";
      event.target.setPointerCapture(event.pointerId);
    });
    stage.addEventListener("lostpointercapture", () => { this.drag = null; });
    stage.addEventListener("pointermove", (event) => this.move(event));
    stage.addEventListener("pointerleave", () => onPointer(null));
    new ResizeObserver(() => this.draw()).observe(stage);
    setInterval(() => this.paused || stage.classList.toggle("under"), 600);
  }

  /** `panes` is a list of panes, each a list of [label, address] for its layers from the bottom up. */
  show(view, panes) {
    this.stage.className = view;
    this.stage.replaceChildren(...panes.map((layers) => element("div", { className: "pane" },
      ...layers.map(([label, address]) => this.layer(label, address)),
      element("div", { className: "grid" }),
      view === "slider" ? element("div", { className: "handle" }) : "")));
    this.draw();
  }

  layer(label, address) {
    const image = element("img", { src: address, alt: label });
    image.addEventListener("load", () => {
      image.style.setProperty("--width", `${image.naturalWidth}px`);
      const images = [...this.stage.querySelectorAll("img")];
      this.size = ["naturalWidth", "naturalHeight"].map((side) => Math.max(1, ...images.map((each) => each[side])));
      this.draw();
    });
    return element("div", { className: "layer" }, image, element("span", {}, label));
  }

  paneSize() {
    const pane = this.stage.firstElementChild ?? this.stage;
    return [pane.clientWidth, pane.clientHeight];
  }

  pointIn(event) {
    const box = (event.target.closest(".pane") ?? this.stage).getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** Keeps a region, [x, y, width, height], in view; or with null, the whole image. */
  frame(region) {
    this.target = region;
    this.free = null;
    this.draw();
  }

  /** The scale, and the image's point that is in the middle of each pane. */
  camera() {
    if (this.free) return this.free;
    const [x, y, width, height] = this.target ?? [0, 0, ...this.size];
    const [paneWidth, paneHeight] = this.paneSize();
    const scale = Math.min(32, Math.min(paneWidth / width, paneHeight / height) * (this.target ? 0.7 : 1));
    return { scale: scale > 2 ? Math.floor(scale) : scale, centre: [x + width / 2, y + height / 2] };
  }

  pixelAt(point) {
    const { scale, centre } = this.camera();
    return this.paneSize().map((side, axis) => centre[axis] + (point[axis] - side / 2) / scale);
  }

  zoom(factor, point = this.paneSize().map((side) => side / 2)) {
    const pixel = this.pixelAt(point);
    let scale = Math.min(64, Math.max(0.02, this.camera().scale * factor));
    if (scale > 4) scale = Math.round(scale);
    this.free = { scale, centre: this.paneSize().map((side, axis) => pixel[axis] - (point[axis] - side / 2) / scale) };
    this.draw();
  }

  move(event) {
    const { scale, centre } = this.camera();
    if (this.drag === "split") this.split = this.pointIn(event)[0] / this.paneSize()[0];
    if (this.drag === "pan") {
      this.free = { scale, centre: [centre[0] - event.movementX / scale, centre[1] - event.movementY / scale] };
    }
    const pixel = this.pixelAt(this.pointIn(event)).map(Math.floor);
    this.onPointer(pixel.every((value, axis) => value >= 0 && value < this.size[axis]) ? pixel : null);
    this.draw();
  }

  /** Moves the slider, or holds the flip on one side. */
  nudge(direction) {
    this.split += direction * 0.05;
    this.paused = this.stage.classList.contains("flip");
    this.stage.classList.toggle("under", direction < 0);
    this.draw();
  }

  draw() {
    const { scale, centre } = this.camera();
    const [x, y] = this.paneSize().map((side, axis) => `${Math.round(side / 2 - centre[axis] * scale)}px`);
    this.split = Math.min(1, Math.max(0, this.split));
    for (const [name, value] of Object.entries({ x, y, scale, split: `${this.split * 100}%` })) {
      this.stage.style.setProperty(`--${name}`, value);
    }
    this.stage.classList.toggle("magnified", scale >= 2);
    this.stage.classList.toggle("close", scale >= 12);
    this.onZoom(scale);
  }
}
