#!/usr/bin/env node
// Starts the program from the package for this platform, which is installed beside this one.
"use strict";

const { spawn } = require("node:child_process");

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function findProgram() {
  const name = `git-medic-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "git-medic.exe" : "git-medic";
  try {
    return require.resolve(`${name}/${file}`);
  } catch {
    fail(`${name} is not installed; install its file beside git-medic (on Linux it needs glibc)`);
  }
}

const program = findProgram();
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) {
  // Windows sends Ctrl-C to the program too, and `kill` there would not let it finish its step.
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("error", (error) => fail(`cannot run ${program}: ${error.message}`));
child.on("exit", (status, signal) => {
  if (signal === null) {
    process.exit(status);
  }
  process.removeAllListeners(signal);
  process.exitCode = 2;
  process.kill(process.pid, signal);
});
