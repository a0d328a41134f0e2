// How a browser reaches files. node.js has the same exports.

import { normalize } from "./system.js";

/** @param {URL} url */
export const download = (url) => fetch(url);

/** @param {URL} url */
async function fetchBytes(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Servers of single-page apps answer with the page for any path that they lack.
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    throw new Error("the server answered with a web page");
  }
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * The files that a material names come from the server that it came from, and from no other.
 * @param {string | URL} place
 * @returns {import("./source.js").Location}
 */
export function locate(place) {
  const url = new URL(place, globalThis.document?.baseURI ?? globalThis.location?.href);
  const hasFolders = url.pathname.startsWith("/");
  const path = hasFolders ? normalize(decodeURIComponent(url.pathname)) : "material.yaml";
  /** @param {string} wanted */
  async function read(wanted) {
    if (wanted === path) return fetchBytes(url);
    if (!hasFolders) throw new Error(`a ${url.protocol} URL has no folder to look in`);
    const pathname = wanted.split("/").map(encodeURIComponent).join("/");
    return fetchBytes(Object.assign(new URL(url), { pathname, search: "" }));
  }
  return { path, read };
}
