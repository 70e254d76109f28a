// The server's news. A browser gives all its tabs six connections, so one tab listens and tells the others.

/** @param {(revision: number | null) => void} hear null when the connection is lost */
export function followEvents(hear) {
  const name = `events of ${location.pathname}`;
  const channel = new BroadcastChannel(name);
  channel.onmessage = (event) => hear(event.data);
  /** @param {number | null} revision */
  const tell = (revision) => {
    hear(revision);
    channel.postMessage(revision);
  };
  // The lock passes to another tab when this one closes.
  navigator.locks.request(name, () => {
    const events = new EventSource("events");
    events.onerror = () => tell(null);
    events.onmessage = (event) => tell(JSON.parse(event.data).revision);
    return new Promise(() => {});
  });
}
