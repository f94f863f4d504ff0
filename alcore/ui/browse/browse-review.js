// Tiles for a second look at one answer: a likely slip, a conflict, or a line of the history.

import { button, coloured, count, when, yesOrNo } from "./browse-parts.js";
import { element, percent } from "./common.js";

/** What goes under the tile's item. It stays in its place once answered, so nothing jumps. */
export function caption(view, tile, label, edits) {
  const node = coloured(element("div", "caption"), label);
  const choose = (reply) => {
    if (reply === tile.chosen || (view === "history" && reply === (tile.chosen ?? tile.answer))) return;
    const summary = `${label.name}, ${reply} for ${tile.name}`;
    edits.give([[tile, tile.label, reply]], { review: view !== "history", summary });
    tile.chosen = reply;
    draw();
  };
  const draw = () => {
    node.classList.toggle("chosen", Boolean(tile.chosen));
    node.replaceChildren(element("h4", "", label.name), ...CAPTIONS[view](tile, choose, label, edits));
    node.firstChild.title = label.name;
  };
  draw();
  return node;
}

const line = (...parts) => {
  const node = element("p", "", ...parts);
  return Object.assign(node, { title: node.textContent });
};

const CAPTIONS = {
  slips({ answer, doubt, chosen }, choose, label) {
    const other = answer === "yes" ? "no" : "yes";
    const choices = yesOrNo(chosen, choose, label.name);
    choices.querySelector(`.${answer}`).textContent = `Keep ${answer}`;
    choices.querySelector(`.${other}`).textContent = `Make it ${other}`;
    choices.prepend(choices.querySelector(`.${answer}`));
    return [line("Answered ", element("b", "", answer), `; the rest say ${other}, ${percent(doubt)}`), choices];
  },

  conflicts({ voices, chosen }, choose, label) {
    const sides = ["yes", "no"].map((reply) => {
      const names = new Set(voices.filter(({ answer }) => answer === reply).map(({ annotator }) => annotator));
      return line(element("b", "", reply === "yes" ? "Yes: " : "No: "), [...names].join(", ") || "nobody");
    });
    return [...sides, yesOrNo(chosen, choose, label.name)];
  },

  history({ item, answer, annotator, time, stands, key, together, chosen }, choose, label, edits) {
    const who = line([annotator, when(time), answer === "skip" && "skipped"].filter(Boolean).join(" · "));
    const choices = stands
      ? yesOrNo(chosen ?? answer, choose, label.name)
      : element("div", "either", line(element("s", "", answer), ", since replaced"));
    if (key && !chosen) choices.append(takeBack(1, () => edits.clear(key, item, label.id)));
    if (key && !chosen && together > 1) choices.append(takeBack(together, () => edits.takeBack(key)));
    return [who, choices];
  },
};

/** This can't itself be undone, so for more than one answer it asks first. */
function takeBack(together, act) {
  const title = together > 1 ? `Take back all ${together} answers that were given together` : "Take back this answer";
  const node = button("take-back", together > 1 ? `All ${together}` : "Undo", undefined, title);
  node.onclick = (event) => {
    if (event.detail > 1) return;
    if (together > 1 && node.classList.toggle("asking")) return void (node.textContent = "Sure?");
    act();
    node.dispatchEvent(new CustomEvent("taken-back", { bubbles: true, detail: count(together, "answer") }));
  };
  return node;
}

/** For each import, how far it agreed with the project. */
export function agreementsOf(imports) {
  const row = (tag, ...cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  return imports.flatMap(({ file, when, rows }) => {
    const head = row("th", "Label", "Agree", "Of", "Kappa");
    head.lastChild.title = "Cohen's kappa: 1 is full agreement, and 0 is what chance would give";
    const body = rows.map(({ label, agreed, compared, kappa }) =>
      row("td", label, `${Math.floor((100 * agreed) / compared)}%`, compared.toLocaleString(), kappa?.toFixed(2) ?? "–"),
    );
    const table = element("table", rows.length > 1 ? "totalled" : "", head, ...body);
    return [element("h4", "", `Agreement with ${file}`), element("p", "", `When it was imported, ${when}`), table];
  });
}
