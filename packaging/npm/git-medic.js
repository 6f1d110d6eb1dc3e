#!/usr/bin/env node
// Starts the program from the optional package that npm installed for this platform.
"use strict";

const { spawn } = require("node:child_process");

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function findProgram() {
  const name = `git-medic-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "git-medic.exe" : "git-medic";
  if (!(name in require("./package.json").optionalDependencies)) {
    fail(`git medic has no npm package for ${process.platform} on ${process.arch}; build it with cargo`);
  }
  try {
    return require.resolve(`${name}/${file}`);
  } catch {
    fail(`${name} is not installed; it needs npm's optional dependencies, and on Linux glibc`);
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
