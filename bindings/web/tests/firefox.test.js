import { pageTests } from "./page.js";
import { visitor } from "./visits.js";

pageTests(await visitor("Firefox"));
