// The page around the debugger: it turns events into requests, draws the frames that come back, and
// does what a worker cannot. A file's text is only ever set as text, never as markup.

const element = (id) => document.getElementById(id);
const [screen, notice, busy] = ["screen", "notice", "busy"].map(element);
const pristine = document.documentElement.cloneNode(true);
const PROGRESS = "waitscope progress";
const PATIENCE = 300;
const bytesOf = (base64) => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
};

let isLight = matchMedia("(prefers-color-scheme: light)").matches;
let isEdited = false;
let ticker;

// --- The program, in a worker ---

// The program is deterministic. So work is stopped by ending the worker, and giving a new one all
// the requests before the one that took too long.
const program = {
  module: null,
  worker: null,
  done: [],
  waiting: [],
  replays: 0,
  overdue: null,

  start() {
    this.worker?.terminate();
    const source = new Blob([element("worker").textContent], { type: "text/javascript" });
    this.worker = new Worker(URL.createObjectURL(source));
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.onerror = (error) => this.stop(`That could not be done, perhaps for want of memory: ${error.message}`);
    this.worker.postMessage(this.module);
    this.replays = this.done.length;
    this.done.forEach((message) => this.worker.postMessage(message));
    this.watch();
  },

  send(request, file) {
    const message = { request: { now: Math.round(performance.now()), size: size(), is_light: isLight, ...request }, file };
    this.waiting.push(message);
    this.worker.postMessage(message);
    this.watch();
  },

  receive(reply) {
    if (this.replays > 0) {
      this.replays--;
    } else {
      const message = this.waiting.shift();
      if (message.request.action !== "tick" || reply.rows) this.done.push(message);
      reply.effects.forEach(carryOut);
      if (reply.error) say(reply.error);
    }
    clearTimeout(this.overdue);
    this.overdue = null;
    this.watch();
    if (this.replays === 0) show(reply);
  },

  watch() {
    const isWorking = this.waiting.length + this.replays > 0;
    if (!isWorking) busy.hidden = true;
    else this.overdue ??= setTimeout(() => (busy.hidden = false), PATIENCE);
  },

  stop(why) {
    // If even the way back is too slow, all that is left is to start afresh.
    if (this.replays > 0) this.done = [];
    this.waiting = [];
    this.start();
    setUp();
    if (this.done.length === 0) this.send({ action: "home" });
    say(why);
  },
};

function setUp() {
  let progress = null;
  try {
    progress = localStorage.getItem(PROGRESS);
  } catch {
    // Solving a task will say that it cannot be kept.
  }
  program.send({ action: "setup", address: location.href.split("#")[0], progress });
}

// --- Frames ---

const cell = () => {
  const { width, height } = element("ruler").getBoundingClientRect();
  return [width / element("ruler").textContent.length, height];
};
const size = () => {
  const [width, height] = cell();
  return [Math.floor(screen.clientWidth / width), Math.floor(screen.clientHeight / height)];
};

function show(reply) {
  isEdited = reply.is_edited;
  clearTimeout(ticker);
  if (reply.is_busy) ticker = setTimeout(() => program.send({ action: "tick" }), 50);
  if (!reply.rows) return;
  [document.body.style.color, document.body.style.background] = reply.colours;
  document.documentElement.style.colorScheme = isLight ? "light" : "dark";
  const [width, height] = cell();
  screen.replaceChildren(...reply.rows.map((runs) => {
    const row = document.createElement("div");
    row.append(...runs.map((run) => {
      const span = document.createElement("span");
      span.textContent = run.text;
      Object.assign(span.style, {
        width: `${run.columns * width}px`,
        color: run.colour,
        background: run.background,
        fontWeight: run.bold ? "bold" : null,
        opacity: run.faint ? 0.6 : null,
        textDecoration: run.line,
      });
      return span;
    }));
    return row;
  }));
  if (reply.cursor) {
    const caret = screen.appendChild(document.createElement("i"));
    Object.assign(caret.style, { left: `${reply.cursor[0] * width}px`, top: `${reply.cursor[1] * height}px`, height: `${height}px` });
  }
}

function say(text) {
  notice.hidden = !text;
  notice.textContent = text;
}

// --- What the program asks for ---

function download(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}

function carryOut(effect) {
  switch (effect.effect) {
    case "copy":
      // Without https there is no clipboard to write to.
      return Promise.resolve().then(() => navigator.clipboard.writeText(effect.text)).catch(() => say(`Copy this: ${effect.text}`));
    case "download":
      return download(effect.name, bytesOf(effect.base64));
    case "download-page":
      pristine.querySelector("#parcel").textContent = effect.parcel;
      return download(effect.name, `<!doctype html>\n${pristine.outerHTML}`);
    case "keep":
      try {
        localStorage.setItem(PROGRESS, effect.progress);
      } catch {
        say("This browser does not keep your progress. Hand it in before you close the page.");
      }
  }
}

// --- Events ---

const KEYS = { Escape: "Esc", " ": "Space", PageUp: "PgUp", PageDown: "PgDn" };
// The browser keeps its other shortcuts, such as copying and reloading.
const WITH_CONTROL = "adeksuy";

const mayLeave = () => !isEdited || confirm("Leave without saving your edits?");

function press(key) {
  say("");
  if (key === "Esc" && !busy.hidden) program.stop("Stopped.");
  else program.send({ action: "key", key });
}

function onKey(event) {
  const { key, ctrlKey, altKey, metaKey, shiftKey } = event;
  const isAltGr = event.getModifierState("AltGraph") || (ctrlKey && altKey);
  const isForButton = event.target instanceof HTMLButtonElement && ["Tab", "Enter", " "].includes(key);
  if (metaKey || isForButton || /^(F([2-9]|1\d)|Shift|Control|Alt.*|CapsLock|Dead)$/.test(key)) return;
  if (ctrlKey && !isAltGr && !WITH_CONTROL.includes(key)) return;
  event.preventDefault();
  const name = key === "Tab" && shiftKey ? "Shift-Tab" : (KEYS[key] ?? key.replace("Arrow", ""));
  press(ctrlKey && !isAltGr ? `Ctrl-${name}` : name);
}

function place(event) {
  const [[width, height], box] = [cell(), screen.getBoundingClientRect()];
  return [(event.clientX - box.left) / width, (event.clientY - box.top) / height].map((it) => Math.max(0, Math.floor(it)));
}

async function openFile(file) {
  if (!file || !mayLeave()) return;
  say("");
  try {
    program.send({ action: "open", name: file.name }, await file.arrayBuffer());
  } catch (error) {
    say(`${file.name}: ${error.message}`);
  }
}

function openParcel(parcel) {
  if (parcel && mayLeave()) program.send({ action: "unpack", parcel });
}

function listen() {
  let turned = 0;
  addEventListener("keydown", onKey);
  addEventListener("resize", setUp);
  addEventListener("storage", setUp);
  addEventListener("hashchange", () => openParcel(location.hash.slice(1)));
  addEventListener("beforeunload", (event) => isEdited && event.preventDefault());
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  });
  addEventListener("paste", ({ clipboardData }) => {
    const text = clipboardData.getData("text").toWellFormed();
    if (clipboardData.files.length) openFile(clipboardData.files[0]);
    else if (text && (screen.querySelector("i") || mayLeave())) program.send({ action: "paste", text });
  });
  // Dragging selects text, for the browser's own copying.
  screen.onclick = (event) => getSelection().isCollapsed && program.send({ action: "click", at: place(event) });
  screen.onwheel = (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    turned += event.deltaMode ? event.deltaY * 40 : event.deltaY;
    if (Math.abs(turned) < 40) return;
    program.send({ action: "wheel", at: place(event), is_up: turned < 0 });
    turned = 0;
  };
  element("file").onchange = ({ target }) => openFile(target.files[0]).then(() => (target.value = ""));
  const actions = {
    home: () => mayLeave() && program.send({ action: "home" }),
    open: () => element("file").click(),
    stop: () => program.stop("Stopped."),
    theme: () => {
      isLight = !isLight;
      setUp();
    },
  };
  for (const button of document.querySelectorAll("button")) {
    // The keyboard stays with the debugger.
    button.onmousedown = (event) => event.preventDefault();
    button.onclick = actions[button.id] ?? (() => button.dataset.keys.split(" ").forEach(press));
  }
}

async function main() {
  const packed = new Blob([bytesOf(element("program").textContent)]).stream();
  const unpacked = packed.pipeThrough(new DecompressionStream("gzip"));
  program.module = await WebAssembly.compileStreaming(new Response(unpacked, { headers: { "content-type": "application/wasm" } }));
  program.start();
  setUp();
  program.send({ action: "home" });
  openParcel(location.hash.slice(1) || element("parcel").textContent);
  listen();
}

main().catch((error) => say(`waitscope cannot run in this browser: ${error.message}`));
