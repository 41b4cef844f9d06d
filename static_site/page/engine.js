/** The page's end of a worker: requests and sockets, as the server's application takes them. */

/** @typedef {{type: string} & Record<string, any>} AsgiEvent */

const GRACE_SECONDS = 4; // for a bot to heed its interrupt

export class Engine {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, (event: AsgiEvent) => void>} */
  #listeners = new Map();
  #count = 0;
  #watchdog = 0;

  /** @param {(news: Record<string, any>) => void} onNews all that is not an answer */
  constructor(onNews) {
    this.onNews = onNews;
  }

  start() {
    if (this.#worker) return this.#worker;
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const worker = this.#worker;
    worker.onmessage = ({ data }) => worker === this.#worker && this.#receive(data);
    this.#worker.onerror = () => this.#receive({ failure: "its files could not be loaded" });
    return this.#worker;
  }

  /** It starts again when it is next asked. @param {string} reason for all that were waiting */
  stop(reason) {
    clearTimeout(this.#watchdog);
    this.#worker?.terminate();
    this.#worker = null;
    for (const listener of this.#listeners.values()) listener({ type: "end", reason });
    this.#listeners.clear();
  }

  /**
   * Begins a request or a socket, and returns the way to send it more.
   * @param {string} address @param {{type: string, method?: string}} scope @param {AsgiEvent} event
   * @param {(event: AsgiEvent) => void} listener
   */
  open(address, scope, event, listener) {
    const [path, query = ""] = address.split("?");
    this.#count += 1;
    const [number, worker] = [this.#count, this.start()];
    this.#listeners.set(number, listener);
    worker.postMessage({ number, scope: { ...scope, path, query }, event });
    return (/** @type {AsgiEvent} */ next) => worker.postMessage({ number, event: next });
  }

  /** As `fetch`. Once the signal is given, it never settles.
   * @param {string} address @param {RequestInit} settings @returns {Promise<Response>} */
  fetch(address, { method = "GET", body, signal }) {
    return new Promise((done, fail) => {
      const answer = { status: 0, text: "" };
      const first = { type: "http.request", body: body ?? "" };
      const send = this.open(address, { type: "http", method }, first, (event) => {
        answer.status = event.status ?? answer.status;
        answer.text += event.body ?? "";
        if (event.type !== "end" || signal?.aborted) return;
        if (event.reason || !answer.status) fail(new Error(event.reason ?? "The engine failed."));
        else done(new Response(answer.text, { status: answer.status }));
      });
      signal?.addEventListener("abort", () => send({ type: "http.disconnect" }));
    });
  }

  /** @param {Record<string, any>} message */
  #receive(message) {
    const { number, event, botSeconds, key, failure } = message;
    if (event) {
      this.#listeners.get(number)?.(event);
      if (event.type === "end") this.#listeners.delete(number);
    } else if (botSeconds !== undefined) {
      clearTimeout(this.#watchdog);
      const endIt = () => {
        this.onNews({ hungMatch: key });
        this.stop("Your bot would not stop, so Python was started again. Your code is kept.");
      };
      if (botSeconds) this.#watchdog = setTimeout(endIt, (botSeconds + GRACE_SECONDS) * 1000);
    } else {
      if (failure) this.stop(`The games could not start: ${failure}. Try a reload.`);
      this.onNews(message);
    }
  }
}
