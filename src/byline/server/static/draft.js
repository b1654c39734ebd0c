// A draft that was kept.

import { $, download, handler } from "./common.js";
import { Step } from "./step.js";

const step = new Step($(".step"));
$("#save").onclick = () => download(`${step.section.dataset.task}.txt`, `${step.box.value}\n`);
handler(async () => {
  const draft = await step.reopen($("[data-draft]").dataset.draft);
  step.set(draft.final || draft.text);
})();
