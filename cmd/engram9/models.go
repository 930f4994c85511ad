package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/engram9/engram9/memory"
)

// modelCommands are those that can use a model. No other looks at its variables.
var modelCommands = []string{"remember", "recall", "distill", "compile", "serve", "mcp"}

func addModelFlags(c *cli.Command) {
	if slices.Contains(modelCommands, c.Name) {
		c.Flags = append(c.Flags, &cli.StringFlag{Name: "model", Usage: "the `NAME` of the model to use; by default none is", EnvVars: []string{"ENGRAM9_MODEL"}})
	}
}

func modelOptions(c *cli.Context) *memory.ModelOptions {
	if !slices.Contains(modelCommands, c.Command.Name) {
		return nil
	}
	return &memory.ModelOptions{Name: c.String("model")}
}
