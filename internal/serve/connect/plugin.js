// Gives opencode this project's engram9 memory, by running "engram9 hook" as other agents do.
// Where engram9 is not installed, it does nothing.
import { spawnSync } from "node:child_process"
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"

const day = 24 * 60 * 60 * 1000

export const Engram9 = async ({ client, directory }) => {
  const parents = new Map() // of subagents' sessions
  const starts = new Map() // the context that each session began with

  const hook = (name, id, fields) => {
    const session = parents.has(id) ? { session_id: parents.get(id), agent_id: id } : { session_id: id }
    const input = JSON.stringify({ ...session, cwd: directory, ...fields })
    try {
      const { stdout } = spawnSync("engram9", ["hook", name, "--agent", "opencode"], { input, timeout: 10000, encoding: "utf8" })
      return JSON.parse(stdout).hookSpecificOutput
    } catch {
      return {}
    }
  }

  const said = (parts) => parts.filter((p) => p.type === "text" && !p.synthetic).map((p) => p.text).join("\n")

  // Sessions are in opencode's database, so the talk is handed over in a file beside it, kept for a day.
  const handOver = async (id) => {
    const { data } = await client.session.messages({ path: { id } })
    const turns = data.map((m) => ({ role: m.info.role, content: said(m.parts) })).filter((turn) => turn.content)
    const folder = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode", "engram9")
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    for (const old of readdirSync(folder).map((name) => join(folder, name))) {
      if (statSync(old).mtimeMs < Date.now() - day) rmSync(old)
    }
    const file = join(folder, `${id}.jsonl`)
    writeFileSync(file, turns.map((turn) => JSON.stringify(turn) + "\n").join(""), { mode: 0o600 })
    hook("session-end", id, { transcript_path: file, headless: process.argv.includes("run") })
  }

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!starts.has(sessionID)) {
        starts.set(sessionID, hook(parents.has(sessionID) ? "subagent-start" : "session-start", sessionID).additionalContext)
      }
      if (starts.get(sessionID)) output.system.push(starts.get(sessionID))
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const text = hook("user-prompt-submit", sessionID, { prompt: said(parts) }).additionalContext
      if (text) parts.push({ id: `${parts.at(-1).id}e`, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "tool.execute.before": async ({ sessionID, tool }, { args }) => {
      if (!["edit", "write", "apply_patch"].includes(tool)) return
      const reason = hook("pre-tool-use", sessionID, { tool_name: tool, tool_input: args }).permissionDecisionReason
      if (reason) throw new Error(reason)
    },
    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      if (!["read", "edit", "write", "apply_patch", "bash"].includes(tool)) return
      const tool_response = { output: result.output, exitCode: result.metadata?.exit }
      const text = hook("post-tool-use", sessionID, { tool_name: tool, tool_input: args, tool_response }).additionalContext
      if (text) result.output += `\n\n${text}`
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID)
      if (type === "session.idle" && !parents.has(properties.sessionID)) await handOver(properties.sessionID).catch(() => {})
    },
  }
}
