// A list of labels under a field that narrows it, with one row highlighted.

export const ARROWS = { ArrowDown: 1, ArrowUp: -1 };
export const SHOWN = 200; // more labels than this are reached by typing
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** The labels with the typed text in their name: the best fits first, and otherwise in order. */
function matching(labels, text) {
  const typed = fold(text.trim());
  const rank = ({ name }) => (fold(name) === typed ? 0 : fold(name).startsWith(typed) ? 1 : 2);
  return labels
    .filter(({ name }) => fold(name).includes(typed))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, SHOWN);
}

export class Typeahead {
  matches = [];
  place = -1; // the highlighted row
  #root;
  #labels;
  #fill;

  /** `labels()` gives all of them, in order. `fill(row, label, place)` finishes each row. */
  constructor(root, labels, fill) {
    [this.#root, this.#labels, this.#fill] = [root, labels, fill];
    this.input = root.querySelector("input");
    this.input.addEventListener("input", () => this.#filter());
  }

  get highlighted() {
    return this.matches[this.place];
  }

  /** Empty the field, and so show every label. */
  clear() {
    this.input.value = "";
    this.#filter();
  }

  move(step) {
    this.place = Math.max(-1, Math.min(this.matches.length - 1, this.place + step));
    this.draw();
  }

  draw() {
    const template = this.#root.querySelector("template").content.firstElementChild;
    const rows = this.matches.map((label, place) => {
      const row = template.cloneNode(true);
      row.dataset.id = label.id;
      row.style.setProperty("--label", label.colour);
      row.querySelector("span").textContent = label.name;
      this.#fill(row, label, place);
      return row;
    });
    this.#root.querySelector("ul").replaceChildren(...rows);
    rows[this.place]?.scrollIntoView({ block: "nearest" });
  }

  #filter() {
    this.matches = matching(this.#labels(), this.input.value);
    this.place = this.input.value.trim() ? 0 : -1;
    this.draw();
  }
}
