// The tables that are kept between visits, in IndexedDB.

import type { Recipe, TableInfo } from "./lib/index.js";

export interface Kept {
  /** Its name among the library's stored tables. */
  name: string;
  /** The name of the puzzle that it was made for, without options. */
  family: string;
  /** `null` for one of a chain's tables. */
  info: TableInfo | null;
  /** Its recipe by the name of its step, if it is the table of one. */
  named?: Recipe;
  file: Blob;
}

const STORE = "tables";

let database: Promise<IDBDatabase> | undefined;

function open() {
  return new Promise<IDBDatabase>((resolve, reject) => {
    const request = indexedDB.open("twistbase", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "name" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("the storage cannot be opened"));
  });
}

async function transact<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest<T>) {
  const transaction = (await (database ??= open())).transaction(STORE, mode);
  const request = act(transaction.objectStore(STORE));
  return new Promise<T>((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error ?? new Error("the storage gave up"));
  });
}

/** The tables of this visit, which still serve if the browser stores nothing. */
const known = new Map<string, Kept>();

/** Reads what earlier visits have kept. */
export async function load() {
  const stored = await transact("readonly", (store) => store.getAll() as IDBRequest<Kept[]>);
  for (const kept of stored) known.set(kept.name, kept);
}

export function list() {
  return [...known.values()];
}

/** The complete table of `recipe`, which is as the library writes it out. */
export function tableOf(recipe: Recipe) {
  const key = JSON.stringify(recipe);
  return list().find(({ info }) => info?.exact && JSON.stringify(info.recipe) === key);
}

export async function add(kept: Kept) {
  known.set(kept.name, kept);
  await transact("readwrite", (store) => store.put(kept));
}

export async function remove(name: string) {
  known.delete(name);
  await transact("readwrite", (store) => store.delete(name));
}
