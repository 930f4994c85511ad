import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

import { Engram9Error } from "./errors.js";

const startMs = 60_000;

/** `engram9 serve` on a free port, with a token that only this process knows. */
export interface Server {
  url: string;
  token: string;
  stop(): Promise<void>;
}

export async function start(folder: string, binary: string): Promise<Server> {
  const token = randomUUID();
  const child = spawn(binary, ["serve", "--json", "--addr=127.0.0.1:0", `--data=${resolve(folder)}`], {
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, ENGRAM9_TOKEN: token },
  });
  await once(child, "spawn").catch((cause: NodeJS.ErrnoException) => {
    const hint = "put engram9 on PATH, or give its path as binary";
    throw new Engram9Error({ message: `cannot run ${binary}: ${cause.code}`, hint }, { cause });
  });
  const exited = once(child, "exit");
  const kill = (): boolean => child.kill();
  const stop = async (): Promise<void> => {
    process.off("exit", kill);
    child.ref();
    kill();
    await exited;
  };
  process.on("exit", kill);

  const deadline = setTimeout(() => child.kill("SIGKILL"), startMs);
  const said = await firstLine(child.stdout);
  clearTimeout(deadline);
  if (!said.url) {
    await stop();
    throw new Engram9Error({ message: said.error ?? `${binary} serve did not start`, hint: said.hint });
  }
  // The script may end without a close.
  child.unref();
  (child.stdout as Socket).unref();
  return { url: said.url, token, stop };
}

async function firstLine(input: NodeJS.ReadableStream): Promise<{ url?: string; error?: string; hint?: string }> {
  for await (const line of createInterface({ input })) {
    try {
      return JSON.parse(line) ?? {};
    } catch {
      break;
    }
  }
  return {};
}
