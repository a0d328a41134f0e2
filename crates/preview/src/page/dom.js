// Small helpers for the document. Text only ever enters it as text, never as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<NoInfer<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {Element} button
 * @param {boolean} isPressed
 */
export const press = (button, isPressed) => button.setAttribute("aria-pressed", String(isPressed));

let noticeTimer = 0;

/**
 * Says something for a few seconds.
 * @param {string} text
 */
export function notify(text, isBad = false) {
  const notice = Object.assign(byId("notice"), { textContent: text, hidden: false });
  notice.classList.toggle("bad", isBad);
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.hidden = true), isBad ? 8000 : 2500);
}

/**
 * Makes a job run once at a time. Calls that come while it runs become one more run after it.
 * @param {() => Promise<unknown>} job
 * @param {(error: unknown) => void} onError
 */
export function coalesce(job, onError) {
  let [isRunning, isWanted] = [false, false];
  /** @returns {void} */
  function run() {
    isWanted = isRunning;
    if (isRunning) return;
    isRunning = true;
    job()
      .catch(onError)
      .finally(() => {
        isRunning = false;
        if (isWanted) run();
      });
  }
  return run;
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Reports drags, and zooms by the wheel or by two fingers. Points are in CSS pixels from the top left.
 * @param {HTMLElement} element
 * @param {{ drag(dx: number, dy: number): void, zoom(factor: number, x: number, y: number): void }} to
 */
export function gestures(element, to) {
  /** A press that moves less than this is a click. */
  const SLOP = 4;
  /** @type {Map<number, MouseEvent>} */
  const pointers = new Map();
  /** @type {(a: MouseEvent, b: MouseEvent) => number} */
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  /** @type {(factor: number, a: MouseEvent, b: MouseEvent) => void} */
  const zoom = (factor, a, b) => {
    const { left, top } = element.getBoundingClientRect();
    to.zoom(factor, (a.clientX + b.clientX) / 2 - left, (a.clientY + b.clientY) / 2 - top);
  };

  element.addEventListener(
    "pointerdown",
    (event) => event.button < 2 && pointers.set(event.pointerId, event),
  );
  for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
    window.addEventListener(end, (event) => pointers.delete(event.pointerId));
  }
  element.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || (last.type === "pointerdown" && distance(last, event) < SLOP)) return;
    element.setPointerCapture(event.pointerId);
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, event);
    if (other) zoom(distance(event, other) / Math.max(distance(last, other), 1), event, other);
    else to.drag(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.04 : 0.0015)), event, event);
    },
    { passive: false },
  );
}

/** @type {(x: number, low: number, high: number) => number} */
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
