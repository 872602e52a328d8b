// The frame of every command: a signal ends it cleanly, and a failure is one message.
import { exitOnSignals } from './programs.mjs';

/** `command` resolves to the exit code. */
export async function main(command) {
  exitOnSignals();
  try {
    if (Number.parseInt(process.versions.node) < 20) {
      throw new Error(`Cairn builds on Node 20 or later, and this is Node ${process.versions.node}.`);
    }
    process.exitCode = await command(process.argv.slice(2));
  } catch (error) {
    console.error(`\n${error.message}`);
    process.exit(1);
  }
}
