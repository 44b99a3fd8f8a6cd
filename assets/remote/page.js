// The page of `nearglow serve`: a RemoteView over a WebSocket that reconnects.
/* global RemoteView */

const PROGRAM_ENDED = 4000;
const TAKEN_OVER = 4001;
const BAD_MESSAGE = 4002;

class Page {
  constructor() {
    /** @type {WebSocket | null} */
    this.socket = null;
    this.retryMs = 0;
    this.silence = 0;
    document.body.style.cssText = "position:fixed;inset:0;margin:0";
    this.view = new RemoteView(document.body, (message) => this.send(message));
    this.view.onTitle = (title) => {
      document.title = title;
    };
    this.connect();
  }

  connect() {
    const socket = new WebSocket(location.origin.replace("http", "ws") + location.pathname + location.search);
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.view.focus();
    socket.onclose = (event) => this.onClose(event.code, event.reason);
    socket.onmessage = (event) => {
      this.stopListeningForSilence();
      this.retryMs = 0;
      this.view.receive(new DataView(event.data));
    };
  }

  /** @param {object} message */
  send(message) {
    const socket = this.socket;
    if (!socket || socket.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(message));
    // A link can die without closing. An idle page sends nothing, so it asks only once input goes unanswered.
    if (this.silence || "number" in message) return;
    this.silence = window.setTimeout(() => {
      socket.send(JSON.stringify({ type: "ping" }));
      this.silence = window.setTimeout(() => this.onClose(0, ""), 10000);
    }, 3000);
  }

  stopListeningForSilence() {
    clearTimeout(this.silence);
    this.silence = 0;
  }

  /**
   * @param {number} code
   * @param {string} reason
   */
  onClose(code, reason) {
    this.stopListeningForSilence();
    if (this.socket) {
      this.socket.onclose = this.socket.onmessage = null;
      this.socket.close();
    }
    this.socket = null;
    const again = () => this.socket || this.connect();
    if (code === PROGRAM_ENDED) return this.view.cover("nearglow has ended.");
    if (code === TAKEN_OVER) return this.view.cover("Another tab has taken over. Click to take it back.", again);
    if (code === BAD_MESSAGE) return this.view.cover(`nearglow refused a message: ${reason}. Click to go on.`, again);
    this.view.cover("The link is down, or nearglow was stopped. Reconnecting…");
    this.retryMs = Math.min(2 * this.retryMs + 100, 3000);
    setTimeout(again, this.retryMs);
  }
}

new Page();
