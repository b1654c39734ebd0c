// Calling the API, and what every page shows of that. Text reaches the page only as text nodes.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// What is in progress lasts as long as the tab, so that no one's writing stays behind in the browser.
export const recall = (key, otherwise) => JSON.parse(sessionStorage.getItem(key)) ?? otherwise;
export const remember = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));

export function say(text, isError = false, place = $("#message")) {
  Object.assign(place, { textContent: text, hidden: !text });
  place.classList.toggle("error", isError);
  if (text) place.scrollIntoView({ block: "nearest" });
}

export function reload(message = "", url = null) {
  remember("message", message);
  url ? location.assign(url) : location.reload();
}

/** An event handler that shows its errors. Being cancelled is not one. */
export const handler = (work, place) => async (event) => {
  event?.preventDefault();
  say("", false, place);
  try {
    await work(event);
  } catch (error) {
    if (error.name !== "AbortError") say(error.message, true, place);
  }
};

async function send(method, url, body, headers, signal) {
  const isJson = body && !(body instanceof FormData);
  const response = await fetch(url, {
    method,
    signal,
    body: isJson ? JSON.stringify(body) : body,
    headers: { ...headers, ...(isJson && { "Content-Type": "application/json" }) },
  }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("Byline is not answering. Is it still running?");
  });
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

export const get = async (url) => (await send("GET", url)).json();

const underWay = new Set();

/** Shows a bar with a way to cancel, unless the work is over at once. */
async function watched(work) {
  const bar = $("#working");
  const controller = new AbortController();
  const show = ({ doing, done, total }) => {
    $("span", bar).textContent = total > 1 ? `${doing}: ${done} of ${total}` : `${doing}…`;
    total > 1 ? ($("progress", bar).value = done / total) : $("progress", bar).removeAttribute("value");
  };
  show({ doing: "Working" });
  underWay.add(controller);
  const timer = setTimeout(() => (bar.hidden = false), 200);
  try {
    return await work(controller.signal, show);
  } finally {
    clearTimeout(timer);
    underWay.delete(controller);
    bar.hidden = !underWay.size;
  }
}

export const call = (method, url, body, onText = () => {}) =>
  watched(async (signal, show) => {
    const response = await send(method, url, body, { Accept: "application/x-ndjson" }, signal);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const event of lines.map((line) => JSON.parse(line))) {
        if (event.error) throw new Error(event.error.message);
        if (event.progress) show(event.progress);
        if (event.text) onText(event.text);
        if ("result" in event) return event.result;
      }
    }
    throw new Error("Byline broke off. Is it still running?");
  });

export const fetchText = (url, body) => watched(async (signal) => (await send("POST", url, body, {}, signal)).text());

export function download(name, text) {
  element("a", { download: name, href: URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })) }).click();
}

const cancel = () => underWay.forEach((controller) => controller.abort());
$("#working button").onclick = cancel;
addEventListener("keydown", (event) => event.key === "Escape" && cancel());

for (const button of $$("[data-call]")) {
  const { call: route, body, confirm: question, then, forgets } = button.dataset;
  button.onclick = handler(async () => {
    if (question && !confirm(question)) return;
    const result = await call(...route.split(" "), body && JSON.parse(body));
    if (forgets !== undefined) sessionStorage.clear();
    reload(question ? "It is erased." : result.notices?.join("\n"), then);
  });
}

say(recall("message", ""));
sessionStorage.removeItem("message");
