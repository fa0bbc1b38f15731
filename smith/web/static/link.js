// The WebSocket. Each batch gets a receipt, and the server sends no more while too many lack one.
// It is opened again when it closes, and its own state reaches the page as messages of the type "link".

const RETRY = 1000; // ms
const LONGEST_SILENCE = 5000; // ms. The server sends a pulse twice a second
const [VIEW_FAILED, TRY_AGAIN_LATER] = [1011, 1013];

export function connect(onMessage) {
  let socket, watchdog;
  let state = "new";

  function become(next) {
    if (next !== state) onMessage({ type: "link", state: (state = next) });
  }

  function send(action, details = {}) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: action, ...details }));
  }

  function receive({ data }) {
    send("seen");
    clearTimeout(watchdog);
    watchdog = setTimeout(() => become("silent"), LONGEST_SILENCE);
    if (state !== "open" && state !== "silent") onMessage({ type: "opened" });
    const messages = JSON.parse(data);
    become("open");
    onMessage({ type: "pulse", working: false });
    messages.forEach(onMessage);
  }

  function closed({ code }) {
    clearTimeout(watchdog);
    become({ [VIEW_FAILED]: "failed", [TRY_AGAIN_LATER]: "refused" }[code] ?? "lost");
    if (state !== "failed") setTimeout(open, RETRY);
  }

  function open() {
    socket = new WebSocket(`ws://${location.host}/socket?pulse`);
    socket.addEventListener("message", receive);
    socket.addEventListener("close", closed);
  }

  open();
  return send;
}
