// A RemoteView in a notebook, over anywidget's channel. Every output of a widget hears all that the kernel sends, so
// each has an id, and the last to greet the kernel is the one that it serves.
/* global RemoteView */
/* exported renderWidget */

/**
 * @typedef {object} WidgetModel
 * @property {(name: string) => any} get
 * @property {(content: object) => void} send
 * @property {(event: string, listener: (...values: any[]) => void) => void} on
 * @property {(event: string, listener: (...values: any[]) => void) => void} off
 */

/** @param {{model: WidgetModel, el: HTMLElement}} context */
function renderWidget({ model, el }) {
  const id = Math.random().toString(36).slice(2);
  const root = el.appendChild(document.createElement("div"));
  const [width, height] = model.get("size");
  root.style.cssText = `position:relative;width:${width ? `${width}px` : "100%"};height:${height}px;resize:vertical`;
  root.dataset.lmSuppressShortcuts = "true"; // JupyterLab would take the keys for its own commands.

  // The kernel answers no greeting while a cell runs, and meanwhile sends its frames to every output.
  let state = "greeting";
  const view = new RemoteView(root, (message) => {
    if (state === "served") model.send({ view: id, message: JSON.stringify(message) });
  });
  const greet = () => {
    state = "greeting";
    model.send({ view: id, hello: true });
  };

  /**
   * @param {{view: string | null, closed?: boolean}} content
   * @param {DataView[]} packets
   */
  const onMessage = (content, packets) => {
    if (content.closed) {
      state = "closed";
      return view.cover("This view is closed.");
    }
    if (content.view === id) {
      state = "served";
    } else if (state === "served") {
      state = "displaced";
      view.cover("This view is in use elsewhere. Click to use it here.", greet);
    }
    if (state !== "displaced") packets.forEach((packet) => view.receive(packet));
  };
  model.on("msg:custom", onMessage);
  // Of outputs that greet at once, as after a reload, only the last is answered.
  root.addEventListener("pointerenter", () => state === "greeting" && greet());
  greet();
  return () => {
    model.off("msg:custom", onMessage);
    view.remove();
    model.send({ view: id, goodbye: true });
  };
}
