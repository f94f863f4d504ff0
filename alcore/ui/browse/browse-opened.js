// One item, large, with all of its labels. Each click on one is an answer.

import { coloured, count, isDecided, when, yesOrNo } from "./browse-parts.js";
import { element, percent } from "./common.js";
import { settle } from "./reader.js";
import { request } from "./request.js";
import { SHOWN } from "./typeahead.js";
import { Viewer } from "./viewer.js";
import { Views } from "./views.js";

export class Opened {
  /** Called with an item, a label and its new answer. */
  onAnswer = () => {};
  onLike = () => {};
  /** Called with whether anything was answered. */
  onClose = () => {};
  #root;
  #project;
  #noun;
  #edits;
  #views;
  #viewer;
  #labels = new Map();
  #tiles = [];
  #tile = null;
  #rows = [];
  #seen = false;
  #edited = false;
  #turn = 0;
  #label = null;
  #sharp = false;

  constructor(root, project, noun, edits) {
    [this.#root, this.#project, this.#noun, this.#edits] = [root, project, noun, edits];
    this.#views = new Views(project, noun);
    this.#viewer = new Viewer(this.#part(".stage"), this.#part(".lens"));
    this.#viewer.onChange = () => this.#viewer.zoom > 1 && this.#sharpen();
    this.#part("input").addEventListener("input", () => this.#draw());
    root.addEventListener("close", () => this.onClose(this.#edited));
    root.addEventListener("mousedown", ({ target }) => target === root && root.close());
  }

  get isOpen() {
    return this.#root.open;
  }

  /** `tiles` are those that the arrows lead through, and `label` is the one to put first. */
  open(tile, tiles, labels, label) {
    [this.#tiles, this.#labels, this.#edited, this.#label] = [tiles, labels, false, label];
    this.#part("input").value = "";
    this.#part("input").hidden = labels.size < 15;
    this.#root.showModal();
    document.activeElement.blur();
    this.#show(tile);
  }

  obey(command) {
    const step = { before: -1, after: 1 }[command];
    const neighbour = step && this.#tiles[this.#tiles.indexOf(this.#tile) + step];
    if (neighbour) this.#show(neighbour);
    if (command === "zoom") this.#viewer.nextZoom();
    if (command === "brighten") this.#viewer.nextBrightness();
    if (command === "text") this.#root.parentElement.classList.toggle("as-text");
    if (command === "rest") this.#answer(this.#rows.filter(({ answer, conflict }) => !isDecided(answer) && !conflict), "no");
    if (command === "close") this.#root.close();
    if (command === "like") {
      this.#edited = false;
      this.#root.close();
      this.onLike(this.#tile);
    }
  }

  say(text) {
    this.#part(".said").textContent = text;
  }

  /** Read its labels again. Those on screen keep their order, so that no row jumps. */
  async refresh(edited = false) {
    this.#edited ||= edited;
    const [turn, { item, label }] = [++this.#turn, this.#tile];
    await this.#edits.saved();
    const rows = await request(this.#project, "browse-labels", { item }).catch((error) => this.say(error.message));
    if (turn !== this.#turn || !rows) return;
    const before = new Map(this.#rows.map(({ label }, place) => [label, place]));
    const rank = (row) =>
      before.size ? (before.get(row.label) ?? -1) : -(4 * (row.label === (label ?? this.#label)) + 2 * Boolean(row.conflict) + row.probability);
    this.#rows = rows.filter(({ label }) => this.#labels.has(label)).sort((a, b) => rank(a) - rank(b));
    this.#draw();
  }

  #part(selector) {
    return this.#root.querySelector(selector);
  }

  async #show(tile) {
    [this.#tile, this.#rows, this.#seen, this.#sharp] = [tile, [], false, false];
    const place = this.#part(this.#noun === "picture" ? ".lens" : ".reader");
    this.#part("h3").textContent = tile.name;
    this.#part('[data-does="before"]').disabled = tile === this.#tiles[0];
    this.#part('[data-does="after"]').disabled = tile === this.#tiles.at(-1);
    this.#part(".message").textContent = "";
    this.say("");
    place.replaceChildren();
    this.#draw();
    this.refresh();
    const view = await this.#load(tile, "screen");
    if (tile !== this.#tile) return;
    this.#seen = Boolean(view.node);
    this.#part(".message").textContent = view.problem ?? "";
    place.replaceChildren(...(view.node ? [view.node] : []));
    settle(place);
    this.#draw();
    this.#viewer.onChange();
  }

  /** `{node}` or `{problem}`. A picture comes alone, since an answer here is not about its burst. */
  async #load({ item, name, label }, size) {
    if (this.#noun === "picture") {
      const shown = (image) => ({ node: element("div", "frames", image) });
      return this.#views.image({ item, size }, name).then(shown, (error) => ({ problem: error.message }));
    }
    const view = this.#views.get({ item, name, label: label ?? this.#label });
    await view.loaded;
    return view;
  }

  async #sharpen() {
    if (this.#sharp || !this.#seen || this.#noun !== "picture") return;
    const tile = this.#tile;
    this.#sharp = true;
    const { node } = await this.#load(tile, "full");
    if (node && tile === this.#tile) this.#part(".lens").replaceChildren(node);
  }

  #answer(rows, reply) {
    if (!rows.length || !this.#seen) return;
    const tile = this.#tile;
    const what = rows.length > 1 ? count(rows.length, "label") : this.#labels.get(rows[0].label).name;
    this.#edits.give(
      rows.map(({ label }) => [tile, label, reply]),
      {
        review: rows.every(({ answer, conflict }) => isDecided(answer) || conflict),
        summary: `${what}, ${reply} for ${tile.name}`,
        pairs: rows.map(({ label }) => [tile.item, label]),
      },
    );
    for (const row of rows) {
      Object.assign(row, { answer: reply, conflict: false, voices: [], probability: Number(reply === "yes") });
      this.onAnswer(tile.item, row.label, reply);
    }
    this.say("");
    this.#draw();
    this.refresh(true);
  }

  /** A row is drawn anew only if it has changed, or a click that spans the drawing would be lost. */
  #draw() {
    const [list, typed] = [this.#part("ul"), this.#part("input").value.trim().toLowerCase()];
    const rows = this.#rows.filter(({ label }) => this.#labels.get(label).name.toLowerCase().includes(typed)).slice(0, SHOWN);
    const key = [this.#tile.item, ...rows.map(({ label }) => label)].join();
    if (list.dataset.key !== key) list.replaceChildren(...rows.map(({ label }) => this.#line(label)));
    list.dataset.key = key;
    rows.forEach((row, n) => this.#paint(list.children[n], row));
    this.#part('[data-does="rest"]').disabled = !this.#seen || this.#rows.every(({ answer }) => isDecided(answer));
  }

  #line(id) {
    const label = this.#labels.get(id);
    const choose = (reply) => {
      const row = this.#rows.find(({ label }) => label === id);
      if (reply !== row.answer || row.conflict) this.#answer([row], reply);
    };
    const name = Object.assign(element("span", "", element("b", "", label.name), element("small", "")), { title: label.description });
    return coloured(element("li", "", name, yesOrNo(null, choose, label.name)), label);
  }

  #paint(node, { answer, probability, voices, conflict }) {
    const guess = probability === null ? "nothing to guess from" : `${percent(probability)} likely`;
    const said = conflict
      ? `Conflict: ${voices.map((voice) => `${voice.answer} from ${voice.annotator}`).join(", ")}`
      : isDecided(answer)
        ? voices.map(({ annotator, time }) => `${annotator} · ${when(time)}`).join() || "Saving…"
        : guess + (answer ? ", skipped" : "");
    if (node.matches(".conflict")) node.style.minHeight = `${node.offsetHeight}px`; // so that no row jumps
    Object.assign(node.querySelector("small"), { textContent: said, title: said });
    node.classList.toggle("conflict", Boolean(conflict));
    node.style.setProperty("--chance", probability ?? 0);
    for (const choice of node.querySelectorAll("button")) {
      choice.ariaPressed = String(choice.className === answer && !conflict);
      choice.disabled = !this.#seen;
    }
  }
}
