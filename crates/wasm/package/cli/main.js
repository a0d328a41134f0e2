#!/usr/bin/env node
// Runs the command, which is the native one compiled to WebAssembly. It gets a thread of its own,
// so that this one is free to hear an interrupt and remove half-written files.

import { rmSync } from "node:fs";
import { MessageChannel, Worker, receiveMessageOnPort } from "node:worker_threads";

/** What shells report for a process that Ctrl-C ended. */
const INTERRUPTED = 130;
/** What Rust reports for a panic. */
const PANICKED = 101;

const { port1: temporaries, port2: port } = new MessageChannel();

const worker = new Worker(new URL("./worker.js", import.meta.url), {
  argv: process.argv.slice(2),
  workerData: {
    temporaries: port,
    styled: [process.stdout, process.stderr].map((stream) => stream.isTTY && stream.hasColors()),
  },
  transferList: [port],
  resourceLimits: { stackSizeMb: 8 },
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(signal, () => {
    process.exitCode = INTERRUPTED;
    worker.terminate();
  });
}

worker.on("error", (error) => {
  process.exitCode = PANICKED;
  console.error(error);
});

worker.on("exit", (status) => {
  process.exitCode ??= status;
  for (let path; (path = receiveMessageOnPort(temporaries)?.message);) rmSync(path, { force: true });
});
