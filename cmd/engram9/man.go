package main

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"
)

//go:embed man.tmpl
var manPage string

func manCommand(s *session) *cli.Command {
	return &cli.Command{
		Name:        "man",
		Usage:       "print the man page",
		Description: "To read it: engram9 man | man -l -",
		Before:      expect(0, 0),
		Action: func(c *cli.Context) error {
			page := template.Must(template.New("").Funcs(template.FuncMap{"roff": roff, "split": strings.SplitN}).Parse(manPage))
			var text strings.Builder
			if err := page.Execute(&text, c.App); err != nil {
				return err
			}
			return s.report(struct {
				Page string `json:"page"`
			}{text.String()}, func() { s.out.Write([]byte(text.String())) })
		},
	}
}

// roff keeps text from being read as requests, and its dashes and quotes as they are typed.
// A line may break after a bar.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`, "|", `|\:`, "\n", "\n\\&").Replace(text)
}
