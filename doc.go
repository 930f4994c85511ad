// Package engram9 is a git-native knowledge compiler for AI agents.
//
// Programs use it through [github.com/engram9/engram9/memory], and people through
// the command in cmd/engram9.
package engram9
