// The process of a JavaScript bot. It answers every message, and may answer any with a `fault`.
// It keeps to what Node 12 understands, since that is the one that Ubuntu 22.04 installs.
"use strict";
const fs = require("fs");
const path = require("path");
const util = require("util");
const vm = require("vm");
const { createRequire } = require("module");
const { Readable } = require("stream");
const { fileURLToPath, pathToFileURL } = require("url");

const [entry] = process.argv.splice(2);
const { readFileSync, readSync, writeSync } = fs;
const MOST_FRAMES = 12;
const MOST_GAMES = 500; // in one process, since Node never frees some of a module's memory

/** Why a bot forfeits. The message completes "The bot ...". */
class Fault extends Error {}

// Loading the bot's files, afresh for each game

const modules = new Map();
const isLibrary = (file) => file.split(path.sep).includes("node_modules");

/** Judged by the text, so that `export` works in a .js file in any Node, with no package.json. */
function isModule(file) {
  if (!file.endsWith(".js")) return file.endsWith(".mjs");
  const source = readFileSync(file, "utf8");
  try {
    vm.compileFunction(source.replace(/^#!/, "//"));
    return false;
  } catch (error) {
    return /\b(import|export)[\s{*]/.test(source);
  }
}

function ownModule(file) {
  const source = readFileSync(file, "utf8");
  try {
    return new vm.SourceTextModule(source, {
      identifier: file,
      initializeImportMeta: (meta) => {
        Object.assign(meta, { url: pathToFileURL(file).href, dirname: path.dirname(file) });
      },
      importModuleDynamically: async (name, from) => evaluated(await link(name, from)),
    });
  } catch (error) {
    // A module's syntax error does not carry its line, but Node prints that when it checks one.
    const check = ["--input-type=module", "--check"];
    const { stderr } = require("child_process").spawnSync(process.execPath, check, { input: source });
    const line = /\[stdin\]:(\d+)/.exec(stderr);
    if (line) error.stack = `${file}:${line[1]}\n${error.stack}`;
    throw error;
  }
}

function moduleOf(exported) {
  const names = Object.keys(exported);
  return new vm.SyntheticModule(names, function () {
    for (const name of names) this.setExport(name, exported[name]);
  });
}

async function link(name, { identifier }) {
  const load = createRequire(identifier);
  const asked = name.startsWith("file:") ? fileURLToPath(name) : name;
  const file = asked.startsWith("node:") ? asked : load.resolve(asked);
  if (!path.isAbsolute(file)) return moduleOf(await import(file));
  if (isLibrary(file)) return moduleOf(await import(pathToFileURL(file).href));
  if (!modules.has(file)) {
    const made = isModule(file) ? ownModule(file) : moduleOf({ ...load(file), default: load(file) });
    modules.set(file, made);
  }
  return modules.get(file);
}

async function evaluated(module) {
  if (module.status === "unlinked") await module.link(link);
  if (module.status === "linked") await module.evaluate();
  return module;
}

async function loadChoose() {
  const { namespace } = await evaluated(await link(entry, { identifier: entry }));
  for (const owner of [namespace, Object(namespace.default)]) {
    if (typeof owner.choose === "function") return owner.choose.bind(owner);
  }
  if (typeof namespace.default === "function") return namespace.default;
  throw new Fault("exports no function called choose. Write: export function choose(view, legal)");
}

const timers = new Set();
for (const name of ["setTimeout", "setInterval"]) {
  const usual = globalThis[name];
  const kept = (...given) => {
    const timer = usual(...given);
    timers.add(timer);
    return timer;
  };
  globalThis[name] = Object.defineProperties(kept, Object.getOwnPropertyDescriptors(usual));
}
const usualGlobals = new Set(Reflect.ownKeys(globalThis));

function forget() {
  modules.clear();
  for (const timer of timers) clearTimeout(timer);
  timers.clear();
  for (const file of Object.keys(require.cache)) if (!isLibrary(file)) delete require.cache[file];
  for (const name of Reflect.ownKeys(globalThis)) {
    if (typeof name === "string" && !usualGlobals.has(name)) Reflect.deleteProperty(globalThis, name);
  }
}

/** Mulberry32, since Node's own generator cannot be seeded again. */
function seeded(state) {
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

// Errors

/** The lines of a stack that are in the bot's own files. A syntax error's first line is one. */
function ownFrames(error) {
  const place = /^(?: +at (?:async )?(?:[^(]* \()?)?((?:\/|[A-Z]:\\).*?):(\d+)(?::\d+\)?)?$/;
  const frames = String(Object(error).stack).split("\n");
  return frames
    .map((text) => place.exec(text))
    .filter((found) => found && found[1] !== __filename && !isLibrary(found[1]))
    .filter((found) => fs.existsSync(found[1]))
    .map(([text, file, line]) => ({ text, file, line }));
}

const placeOf = (frame) => (frame ? ` at line ${frame.line} of ${path.basename(frame.file)}` : "");

/** Prints the error as Node would, without Wartable's part, and says briefly what happened. */
function report(error) {
  if (error instanceof Fault) return error.message;
  if (!(error instanceof Error)) return `raised ${util.inspect(error)}`;
  const frames = ownFrames(error);
  const [first] = frames;
  const lines = [`${error.name}: ${error.message.split("\nRequire stack:")[0]}`];
  if (first) {
    const code = (readFileSync(first.file, "utf8").split("\n")[first.line - 1] || "").trimEnd();
    lines.unshift(`${first.file}:${first.line}`, code, code.replace(/\S.*|$/, "^"), "");
  }
  const calls = frames.map(({ text }) => text).filter((text) => text.startsWith(" "));
  writeSync(2, `${[...lines, ...calls.slice(0, MOST_FRAMES)].join("\n")}\n`);
  // Where the stack runs out is a matter of chance.
  return `raised ${error.name}${error.message.startsWith("Maximum call") ? "" : placeOf(first)}`;
}

function refuseInput() {
  throw new Fault(
    `read stdin${placeOf(ownFrames(new Error())[0])}, but nobody is there to type. ` +
      "All that it may know is in `view` and `legal`",
  );
}

/** What the bot prints goes to stderr, and the referee's messages are out of its way. */
function redirect() {
  const stdin = new Readable();
  for (const name of ["on", "once", "read", Symbol.asyncIterator]) stdin[name] = refuseInput;
  Object.defineProperties(process, { stdin: { value: stdin }, stdout: { value: process.stderr } });
  for (const name of ["readFileSync", "readSync"]) {
    const usual = fs[name];
    fs[name] = (from, ...rest) =>
      from === 0 || from === "/dev/stdin" ? refuseInput() : usual(from, ...rest);
  }
}

// The protocol

function* messages() {
  const chunk = Buffer.alloc(1 << 16);
  let parts = [];
  // The referee waits for each answer, so a read never runs on into the next line.
  for (let size; (size = readSync(0, chunk, 0, chunk.length, null)); ) {
    parts.push(Buffer.from(chunk.subarray(0, size)));
    if (chunk[size - 1] !== 10) continue;
    yield JSON.parse(Buffer.concat(parts).toString());
    parts = [];
  }
}

let choose;
let start;
let games = 0;

async function answer(message) {
  if (message.type === "hello") return { protocol: 1 };
  if (message.type === "start") {
    start = message;
    Math.random = seeded(start.seed);
    choose = await loadChoose();
    return { loaded: true, policy: false };
  }
  if (message.type === "move") {
    const { view, legal, events } = message;
    const { seat, seats, game, options } = start;
    const action = await choose(view, legal, { seat, seats, game, options, events });
    if (typeof action === "string") return { action };
    const shown = util.inspect(action, { depth: 0, breakLength: Infinity }).slice(0, 60);
    throw new Fault(
      `answered ${shown}. Every path through choose must \`return\` one of the strings in \`legal\``,
    );
  }
  choose = null;
  forget();
  // A fault after a finished game costs the bot nothing, and gets it a new process.
  if (++games >= MOST_GAMES && message.scores.length) throw new Fault("needs a new process");
  return { ended: true };
}

const send = (reply) => writeSync(1, `${JSON.stringify(reply)}\n`);

function fail(error) {
  send({ fault: report(error) });
  process.exit(1);
}

async function serve() {
  for (const message of messages()) {
    const reply = await answer(message);
    await new Promise(setImmediate); // so that an error in a stray promise comes out now
    send(reply);
  }
  process.exit(0);
}

redirect();
Error.stackTraceLimit = 30;
process.on("uncaughtException", fail).on("unhandledRejection", fail);
process.on("beforeExit", () => fail(new Fault("waited for a promise that never settles")));
serve().catch(fail);
