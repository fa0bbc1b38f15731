// The WebSocket. Each batch gets a receipt, and the server sends no more while too many lack one.

export function connect(onMessage, onClose) {
  const socket = new WebSocket(`ws://${location.host}/socket`);
  const send = (action, details = {}) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: action, ...details }));
  };
  socket.addEventListener("message", (event) => {
    send("seen");
    JSON.parse(event.data).forEach(onMessage);
  });
  socket.addEventListener("close", onClose);
  return send;
}
