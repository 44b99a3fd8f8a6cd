// A remote view: it draws the program's frames and forwards input. page.js and widget.js carry its messages.
// Text from the program only ever goes into textContent, a value or a title, and so never becomes markup.
/* exported RemoteView */

/** @typedef {(message: object) => void} Send */
/** @typedef {{x: number, y: number}} Place */
/** @typedef {{name: string, bytes: number, parts: Blob[] | null, received: number, button: HTMLElement}} Download */

const MOST_SIDE_PX = 8192;
const MOST_PIXELS = 2 ** 25;
const ROOMY_WIDTH = 820;
const NAMED_KEYS = /^(?:Arrow)?(Left|Right|Up|Down|Escape|Enter|Tab|Backspace|Delete|Insert|Page\w+|Home|End|F1)$/;
const SHORTCUT_LETTERS = "acfoqsxyz";
const CARD_STYLE = "background:#23262f;color:#f0e6d6;border:1px solid #f5b04c;border-radius:6px;" +
  "padding:8px 12px;font:14px system-ui,sans-serif;pointer-events:auto";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {HTMLElement} parent
 * @param {string} style
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function addElement(tag, parent, style) {
  const element = parent.appendChild(document.createElement(tag));
  element.style.cssText = style;
  return element;
}

/** Turns mouse, pen and wheel events into messages, and fingers into a mouse. */
class PointerInput {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Send} send
   * @param {HTMLElement} keys What has the focus while the view does.
   */
  constructor(canvas, send, keys) {
    this.keys = keys;
    this.takesFocus = false;
    this.canvas = canvas;
    this.send = send;
    this.buttons = 0;
    this.lastPress = { button: -1, x: 0, y: 0, time: 0, again: false };
    /** @type {Map<number, Place>} */
    this.fingers = new Map();
    /** @type {(Place & {spread: number}) | null} */
    this.pinch = null;
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      canvas.addEventListener(type, (event) => {
        if (type === "pointerdown") canvas.setPointerCapture(event.pointerId);
        if (event.pointerType === "touch") this.onFinger(event);
        else this.follow(this.placeOf(event), event.buttons, event);
      });
    }
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || send({ type: "leave" }));
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
  }

  /** @param {MouseEvent} event */
  placeOf(event) {
    const box = this.canvas.getBoundingClientRect();
    const ratio = this.canvas.width / box.width;
    return { x: (event.clientX - box.left) * ratio, y: (event.clientY - box.top) * ratio };
  }

  /**
   * A second button gives no pointerdown, so presses are told from the change in `buttons`.
   * @param {Place} place
   * @param {number} buttons
   * @param {PointerEvent} event
   * @param {boolean} cancelled
   */
  follow(place, buttons, event, cancelled = event.type === "pointercancel") {
    if (!cancelled) this.send({ type: "move", ...place });
    // A drag that began elsewhere is not ours.
    if (this.buttons === 0 && event.type === "pointermove") return;
    for (const button of [0, 1, 2]) {
      const bit = 1 << button;
      if (buttons & ~this.buttons & bit) this.press(button, place, event);
      if (~buttons & this.buttons & bit) this.release(button, place, cancelled);
    }
    this.buttons = buttons & 7;
  }

  /**
   * @param {number} button
   * @param {Place} place
   * @param {PointerEvent} event
   */
  press(button, place, event) {
    const last = this.lastPress;
    const reach = (event.pointerType === "touch" ? 20 : 5) * devicePixelRatio;
    const again = button === last.button && !last.again && event.timeStamp - last.time < 400 &&
      Math.hypot(place.x - last.x, place.y - last.y) < reach;
    this.lastPress = { button, ...place, time: event.timeStamp, again };
    this.takesFocus = event.pointerType !== "touch" && document.activeElement !== this.keys;
    const control = event.ctrlKey || event.altKey || event.metaKey;
    this.send({ type: "press", button, ...place, again, control, shift: event.shiftKey });
  }

  /**
   * A click that only gives the view the keyboard pins nothing.
   * @param {number} button
   * @param {Place} place
   * @param {boolean} cancelled
   */
  release(button, place, cancelled) {
    const isClick = Math.hypot(place.x - this.lastPress.x, place.y - this.lastPress.y) < 4 * devicePixelRatio;
    this.send({ type: "release", button, cancelled: cancelled || (isClick && this.takesFocus) });
  }

  /**
   * One finger is the left button. Two are the right button at their middle, and the wheel as they spread.
   * @param {PointerEvent} event
   */
  onFinger(event) {
    const place = this.placeOf(event);
    const isDown = event.type === "pointerdown" || event.type === "pointermove";
    if (isDown) this.fingers.set(event.pointerId, place);
    else this.fingers.delete(event.pointerId);
    const [one, other] = this.fingers.values();
    if (!other) {
      if (!this.pinch) return this.follow(place, isDown ? 1 : 0, event);
      this.follow(place, 0, event, true);
      if (!one) this.pinch = null;
      return;
    }
    const middle = { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 };
    const spread = Math.max(Math.hypot(one.x - other.x, one.y - other.y), 1);
    if (event.type !== "pointermove") this.follow(middle, 0, event, true);
    this.follow(middle, 2, event);
    if (this.pinch && event.type === "pointermove")
      this.scroll(middle, Math.log(spread / this.pinch.spread) / Math.log(1.25), 0);
    this.pinch = { ...middle, spread };
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    event.preventDefault();
    // A touchpad's pinch comes as a slow wheel with Control.
    const perNotch = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL ? 3 : event.ctrlKey ? 25 : 100;
    this.scroll(this.placeOf(event), -event.deltaY / perNotch, -event.deltaX / perNotch);
  }

  /**
   * @param {Place} place
   * @param {number} notches
   * @param {number} sideways
   */
  scroll(place, notches, sideways) {
    const limited = (/** @type {number} */ amount) => Math.max(-50, Math.min(amount, 50));
    this.send({ type: "wheel", ...place, notches: limited(notches), sideways: limited(sideways) });
  }
}

/**
 * What a key types on a US keyboard, where shortcuts should go by that: digits, and layouts that are not Latin.
 * @param {KeyboardEvent} event
 */
function usCharacter(event) {
  const [, digit, letter] = /^(?:Digit(\d)|Key(\w))$/.exec(event.code) || [];
  if (digit) return event.shiftKey ? "" : digit;
  return letter && event.key > "\u024F" ? letter.toLowerCase() : "";
}

/**
 * Forwards the keys of a hidden text box, which also gets dead keys, input methods and pasting.
 * @param {HTMLTextAreaElement} box
 * @param {Send} send
 */
function forwardKeys(box, send) {
  box.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.isComposing) return;
    const named = NAMED_KEYS.exec(event.key);
    const control = (event.ctrlKey && !event.altKey) || event.metaKey;
    const letter = usCharacter(event) || event.key.toLowerCase();
    if (named || (control && letter.length === 1 && SHORTCUT_LETTERS.includes(letter))) {
      send({ type: "key", name: named ? named[1] : letter, control, shift: event.shiftKey, repeat: event.repeat });
    } else if (!control && [...event.key].length === 1) {
      send({ type: "text", text: event.key, us: usCharacter(event) });
    } else {
      return;
    }
    event.preventDefault();
  });
  const sendComposed = () => {
    if (box.value) send({ type: "text", text: [...box.value].slice(0, 256).join(""), us: "" });
    box.value = "";
  };
  box.addEventListener("compositionend", sendComposed);
  box.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || sendComposed());
  box.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData ? event.clipboardData.getData("text/plain") : "";
    send({ type: "paste", text: [...text].slice(0, 10000).join("") });
  });
}

class RemoteView {
  /**
   * @param {HTMLElement} root It is filled, and needs a size of its own.
   * @param {Send} send
   */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    /** @type {(title: string) => void} */
    this.onTitle = () => {};
    root.style.overflow = "hidden";
    root.style.background = "#0b0d12";
    this.canvas = addElement("canvas", root, "position:absolute;left:0;top:0;touch-action:none");
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));
    this.keys = addElement("textarea", root, "position:absolute;left:0;top:0;width:1px;height:1px;opacity:0");
    this.keys.inputMode = "none";
    this.keys.autocapitalize = "off";
    this.keys.setAttribute("aria-label", "nearglow");
    const layer = "position:absolute;inset:0;display:none;pointer-events:none;gap:6px;";
    this.cards = addElement("div", root, layer + "display:flex;flex-direction:column;align-items:start;padding:12px");
    this.curtain = addElement("div", root, layer + "background:#000a;pointer-events:auto;place-items:center");
    this.notice = addElement("button", this.curtain, CARD_STYLE);
    /** @type {Map<number, Download>} */
    this.downloads = new Map();
    this.drawing = Promise.resolve();
    this.asked = { width: 0, ratio: 1 };

    new PointerInput(this.canvas, send, this.keys);
    forwardKeys(this.keys, send);
    this.canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.focus();
    });
    this.listening = new AbortController();
    this.resizing = new ResizeObserver(() => this.sendSize());
    this.resizing.observe(root);
    document.addEventListener("visibilitychange", () => this.sendSize(), { signal: this.listening.signal });
    this.watchPixelRatio();
  }

  focus() {
    this.keys.focus({ preventScroll: true });
  }

  remove() {
    this.resizing.disconnect();
    this.listening.abort();
  }

  /**
   * Covers the view with a notice, until the program greets it again.
   * @param {string} text
   * @param {(() => void) | null} onClick
   */
  cover(text, onClick = null) {
    this.notice.textContent = text;
    this.notice.onclick = onClick;
    this.notice.style.cursor = onClick ? "pointer" : "default";
    this.curtain.style.display = "grid";
  }

  watchPixelRatio() {
    const onChange = () => {
      this.sendSize();
      this.watchPixelRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`)
      .addEventListener("change", onChange, { once: true, signal: this.listening.signal });
  }

  sendSize() {
    const width = Math.max(this.root.clientWidth, 1);
    const height = Math.max(this.root.clientHeight, 1);
    const most = Math.min(MOST_SIDE_PX / Math.max(width, height), Math.sqrt(MOST_PIXELS / width / height), 8);
    const ratio = Math.min(devicePixelRatio, most);
    const pixels = (/** @type {number} */ length) => Math.max(Math.floor(length * ratio), 1);
    const hidden = document.hidden || width === 1 || height === 1;
    this.asked = { width: pixels(width), ratio };
    // A narrow view has smaller text and a smaller panel, which leaves room for the legend.
    const scale = Math.max(ratio * Math.max(Math.min(width / ROOMY_WIDTH, 1), 0.75), 0.25);
    this.send({ type: "size", width: pixels(width), height: pixels(height), scale, hidden });
  }

  /** @param {DataView} packet */
  receive(packet) {
    const bytes = new Uint8Array(packet.buffer, packet.byteOffset, packet.byteLength);
    const start = 4 + packet.getUint32(0, true);
    const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, start)));
    const payload = bytes.subarray(start);
    if (header.type === "hello") this.onHello(header.number);
    if (header.type === "frame") this.onFrame(header, payload);
    if (header.type === "title") this.onTitle(header.text);
    if (header.type === "clipboard") this.copy(header.text);
    if (header.type === "saved") this.offer(header.file, header.name, header.bytes);
    if (header.type === "chunk") this.onChunk(header, payload);
    if (header.type === "error") this.cover(header.text, () => this.onHello(0));
    if (header.type === "cursor") {
      this.canvas.style.cursor = header.text ? "text" : "";
      this.keys.inputMode = header.text ? "text" : "none"; // A tap on a text box brings up a touch keyboard.
    }
  }

  /** @param {number} number */
  onHello(number) {
    this.send({ type: "drawn", number, seconds: 0 });
    this.sendSize();
    this.curtain.style.display = "none";
    this.canvas.style.cursor = "";
    for (const [file, download] of this.downloads) {
      if (download.parts) this.send({ type: "fetch", file, offset: download.received });
    }
  }

  /**
   * Frames are decoded at once, and drawn in order, since each patches the one before.
   * @param {{number: number, width: number, height: number, format: string, patches: number[][]}} frame
   * @param {Uint8Array} files
   */
  onFrame(frame, files) {
    const arrival = performance.now();
    let end = 0;
    const decoding = Promise.all(frame.patches.map((patch) => {
      const file = files.subarray(end, end += patch[5]);
      return createImageBitmap(new Blob([file], { type: frame.format }), { colorSpaceConversion: "none" });
    }));
    const draw = async () => {
      const pictures = await decoding;
      if (this.canvas.width !== frame.width || this.canvas.height !== frame.height) {
        this.canvas.width = frame.width;
        this.canvas.height = frame.height;
      }
      const ratio = frame.width === this.asked.width ? this.asked.ratio : frame.width / this.root.clientWidth;
      this.canvas.style.width = `${frame.width / ratio}px`;
      this.canvas.style.height = `${frame.height / ratio}px`;
      frame.patches.forEach(([x, y, width, height, shrink], i) => {
        this.context.drawImage(pictures[i], 0, 0, width / shrink, height / shrink, x, y, width, height);
        pictures[i].close();
      });
    };
    this.drawing = this.drawing.then(draw).catch(console.error).then(() =>
      this.send({ type: "drawn", number: frame.number, seconds: (performance.now() - arrival) / 1000 }));
  }

  /**
   * A card in the corner, with a button that removes it.
   * @template {"button" | "input"} Tag
   * @param {Tag} tag
   */
  addCard(tag) {
    while (this.cards.children.length >= 3) this.cards.children[0].remove();
    const card = addElement("div", this.cards, "display:flex;gap:4px");
    const content = addElement(tag, card, CARD_STYLE + ";cursor:pointer");
    const close = addElement("button", card, CARD_STYLE + ";cursor:pointer");
    close.textContent = "×";
    close.title = "Dismiss";
    close.onclick = () => {
      card.remove();
      this.focus();
    };
    return content;
  }

  /** @param {string} text */
  async copy(text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch (refusal) {
      // Browsers allow that only on loopback or HTTPS, and some only within a key's own event.
      const box = this.addCard("input");
      box.value = text;
      box.title = "The browser keeps its clipboard from this page, so copy the text from here";
      box.select();
    }
  }

  /**
   * @param {number} file
   * @param {string} name
   * @param {number} bytes
   */
  offer(file, name, bytes) {
    if (this.downloads.has(file)) return;
    /** @type {Download} */
    const download = { name, bytes, parts: null, received: 0, button: this.addCard("button") };
    this.downloads.set(file, download);
    download.button.textContent = `Download ${name}`;
    download.button.onclick = () => {
      this.focus();
      if (download.parts) return;
      download.parts = [];
      download.received = 0;
      this.send({ type: "fetch", file, offset: 0 });
    };
  }

  /**
   * @param {{file: number, offset?: number, error?: string}} chunk
   * @param {Uint8Array} bytes
   */
  onChunk({ file, offset, error }, bytes) {
    const download = this.downloads.get(file);
    if (!download || !download.parts) return;
    const { name, parts, button } = download;
    if (error) {
      download.parts = null;
      button.textContent = `${name} cannot be downloaded: ${error}`;
    }
    if (offset !== download.received) return;
    parts.push(new Blob([bytes]));
    download.received += bytes.length;
    if (download.received < download.bytes) {
      button.textContent = `${name}: ${Math.floor(100 * download.received / download.bytes)}%`;
      return this.send({ type: "fetch", file, offset: download.received });
    }
    download.parts = null;
    if (button.parentElement) button.parentElement.remove();
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }
}
