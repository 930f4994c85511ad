package main

import (
	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
)

// A scopeFlag is --scope. Only a command that has one knows of private memory.
type scopeFlag struct {
	cli.StringFlag
	reads bool // it chooses what is read, rather than where writes go
}

func readScope(usual fact.Scope) cli.Flag {
	return &scopeFlag{cli.StringFlag{Name: "scope", Usage: "the `LAYER` to read: team, personal, global or all", Value: string(usual)}, true}
}

func writeScope(usual string) cli.Flag {
	return &scopeFlag{StringFlag: cli.StringFlag{
		Name: "scope", Usage: "the `LAYER` to write: team, personal or global; by default " + fact.ScopeVariable + ", else " + usual,
	}}
}

// scopesOf returns the layers that a command uses, or nil if it knows only the team's.
func scopesOf(c *cli.Context) (scopes *memory.Scopes, err error) {
	for _, flag := range c.Command.Flags {
		if f, ok := flag.(*scopeFlag); ok && f.reads {
			scopes = new(memory.Scopes)
			scopes.Read, err = fact.ParseScope("--scope", c.String("scope"), fact.Team, fact.Personal, fact.Global, fact.All)
		} else if ok {
			scopes = new(memory.Scopes)
			scopes.Write, err = fact.WriteScope(c.String("scope"))
		}
	}
	return scopes, err
}

// describePrivate says where a private write went.
func describePrivate(scope fact.Scope) string {
	if scope == fact.Global {
		return "Kept in your global memory, for every project."
	}
	return "Kept in your personal memory, and on no branch."
}
