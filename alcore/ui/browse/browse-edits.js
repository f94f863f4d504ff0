// The page's answers, on their way through the card's outbox, and what can be undone.

import { outboxOf } from "./outbox.js";

const RECHECK = 500; // ms; another tab may have delivered what waits

export class Edits {
  /** Called when an entry is added or saved, or an attempt fails, with sentences for the user. */
  onChange = () => {};
  #outbox;
  #done = [];
  #wakers = [];

  constructor(project) {
    this.#outbox = outboxOf(project);
    this.#outbox.listeners.add((notes) => {
      if (!this.#outbox.problem) for (const wake of this.#wakers.splice(0)) wake();
      this.onChange(notes);
    });
  }

  /**
   * Store `answers`, each `[{item, name}, label, reply]`, as one. `review` makes them a second
   * look, and `retires` names the items whose audit answers go with them. `undo` returns the
   * `summary`, and anything else that is given beside it.
   */
  give(answers, { review = false, retires = [], ...rest }) {
    const cells = answers.map(([{ item, name }, label, reply]) => [item, name, label, reply]);
    this.#done.push({ key: this.#outbox.add({ cells, review, retires }).id, answers: cells.length, ...rest });
    this.onChange([]);
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  undo() {
    const last = this.#done.at(-1);
    this.takeBack(last.key);
    return last;
  }

  takeBack(key) {
    this.#done = this.#done.filter((edit) => edit.key !== key);
    this.#outbox.add({ undoes: key });
    this.onChange([]);
  }

  /** Take back one answer of those that were given together under this key. */
  clear(key, item, label) {
    this.#done = this.#done.filter((edit) => edit.key !== key || edit.answers > 1);
    this.#outbox.add({ clears: key, item, label });
    this.onChange([]);
  }

  get waiting() {
    return this.#outbox.entries().length;
  }

  /** A sentence, if something waits that could not be saved. */
  get alarm() {
    const { problem } = this.#outbox;
    return problem && this.waiting ? `${problem} This browser keeps what is not saved yet, and goes on trying.` : "";
  }

  /** Whatever is read after this has every answer so far in it. */
  async saved() {
    while (this.waiting) {
      this.#outbox.send();
      await new Promise((wake) => (this.#wakers.push(wake), setTimeout(wake, RECHECK)));
    }
  }
}
