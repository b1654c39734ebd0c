// One draft: its text, its alternatives, its sources, and feedback on it.

import { $, $$, call, element, get, handler } from "./common.js";

export class Step {
  constructor(section) {
    this.section = section;
    this.box = $(".draft", section);
    this.box.addEventListener("input", () => this.mark());
    this.on("accept", () => this.judge({ edited: this.box.value }));
    this.on("reject", () => this.judge({ rejected: true }));
    this.on("copy", async () => {
      this.box.select();
      await (navigator.clipboard?.writeText(this.box.value) ?? document.execCommand("copy"));
      $(".verdict", section).textContent = "Copied.";
    });
  }

  on(action, work) {
    $(`[data-action=${action}]`, this.section).onclick = handler(work, $(".message", this.section));
  }

  set(text) {
    this.box.value = text;
    this.box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** `own` is what the user had typed, which stays within reach. */
  show({ id, text, alternatives, sources, notices = [], verdict }, own = "") {
    Object.assign(this, { id, drafts: [text, ...alternatives] });
    const choices = [...new Set([...this.drafts, own].filter(Boolean))];
    const part = (selector) => $(selector, this.section);
    const choice = (text) => element("button", { type: "button", onclick: () => this.set(text) }, text);
    part(".alternatives").replaceChildren(...(choices.length > 1 ? choices.map(choice) : []));
    part(".notices").replaceChildren(...notices.map((notice) => element("li", {}, notice)));
    part(".sources").hidden = !sources.length;
    part(".sources summary").textContent = `Drew on ${sources.length} of their pieces`;
    part(".sources ul").replaceChildren(...sources.map((item) => element("li", {}, item.title || item.text.slice(0, 140))));
    part(".verdict").textContent = verdict ? `Noted as ${verdict}.` : "";
    for (const button of $$("[data-action=accept], [data-action=reject]", this.section)) button.disabled = !id;
    part(".result").hidden = false;
    this.mark();
  }

  async reopen(id) {
    const { draft, sources } = await get(`/api/drafts/${encodeURIComponent(id)}`);
    this.show({ ...draft, sources }, draft.final);
    return draft;
  }

  get isEdited() {
    return !this.drafts?.includes(this.box.value.trim());
  }

  mark() {
    $("[data-action=accept]", this.section).textContent = this.isEdited ? "Save my edit" : "Accept";
    for (const button of $$(".alternatives button", this.section)) button.ariaPressed = button.textContent === this.box.value;
  }

  async judge(feedback) {
    const { verdict } = await call("POST", `/api/drafts/${this.id}/feedback`, feedback);
    $(".verdict", this.section).textContent = `Noted as ${verdict}.`;
  }
}
