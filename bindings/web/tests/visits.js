// Visiting the built page in a browser, and what a visitor sees and does there.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch } from "../tools/browser.js";
import { serve } from "../tools/server.js";

/** In the page: each job reaches its worker late, as on a busy machine. A race with the visitor is then always lost. */
export function lagWorkers() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (...message) {
    setTimeout(() => postMessage.apply(this, message), 150);
  };
}

/** Starts a browser, and gives the function that declares a test in it. */
export async function visitor(browserName) {
  const [browser, { server, address }] = await Promise.all([launch(browserName), serve(0, "/some/folder")]);
  after(() => Promise.all([browser.close(), server.close()]));

  /** A first visit. It must raise no error, and ask for nothing but the page's own files and those under `allowed`. */
  return function visit(name, link, act, { before, allowed = [], ...settings } = {}) {
    test(`${browserName}: ${name}`, async () => {
      const context = await browser.newContext(settings);
      const faults = [];
      context.setDefaultTimeout(60_000);
      context.on("request", (request) => [address, ...allowed].some((start) => request.url().startsWith(start)) || faults.push(request.url()));
      context.on("weberror", (error) => faults.push(error.error().message));
      context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      try {
        const page = await context.newPage();
        await before?.(page);
        await page.goto(link ? `${address}#${new URLSearchParams(link)}` : address);
        await act(page);
        assert.deepEqual(faults, []);
      } finally {
        await context.close();
      }
    });
  };
}

/** Waits until the element has this text. */
export const shows = (page, selector, hasText) => page.locator(selector).filter({ hasText }).first().waitFor();

export const colours = (page) => page.$$eval("#picture polygon[fill]", (all) => all.map((one) => one.getAttribute("fill")));
export const coloursOf = (position) => position.stickers.map(({ colour }) => colour);

/** Waits until the picture has these colours, and is not faded. */
export function draws(page, wanted) {
  const isDrawn = (wanted) => [...document.querySelectorAll("#picture:not(.stale) polygon[fill]")].map((one) => one.getAttribute("fill")).join() === wanted;
  return page.waitForFunction(isDrawn, wanted.join());
}

export const errors = (page) => page.locator(".error:not(:empty)").allTextContents();

export async function solution(page) {
  await page.waitForSelector("#solution:visible, .error:not(:empty)");
  assert.deepEqual(await errors(page), []);
  return page.locator("#solution-moves button").allTextContents();
}

/** Drops files on the page, all at once: `{ name: bytes }`. */
export function drop(page, files) {
  const encoded = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  return page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of encoded) {
      dataTransfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, encoded);
}
