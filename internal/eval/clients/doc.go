// Package clients tests engram9 under the real Claude Code, Codex and Gemini CLI. Each
// runs against a scripted model, with a home folder of its own and no network but
// loopback, so it needs no account. To install the pinned versions:
//
//	npm ci --prefix internal/eval/clients/testdata
package clients
