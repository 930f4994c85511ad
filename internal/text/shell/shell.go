// Package shell reads the command lines that agents run.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Command is one program that a line runs.
type Command struct {
	Text   string   // as written, from the start of its pipeline, without where its output goes
	Env    []string // the assignments before it
	Words  []string // unquoted
	Writes []string // the files that its output goes to
	Piped  bool     // it reads what the command before it prints
	Script bool     // it is given a here-document, or stands in a loop or a condition
}

// Program returns the name of c's program, without its folder.
func (c Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return path.Base(c.Words[0])
}

// A Line is the commands of a command line, in order.
type Line struct {
	Commands []Command
	Masked   bool // one of them can fail and leave the line's status at zero
}

const maxLine = 64 << 10

// Parse reads a line of Bash. Any other is taken for one command, and split at its spaces.
func Parse(text string) (l Line) {
	if len(text) > maxLine {
		return Line{Commands: []Command{{Script: true}}}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return Line{Commands: []Command{{Text: text, Words: strings.Fields(text), Script: strings.Contains(text, "\n")}}}
	}
	p := parser{source: text}
	p.list(file.Stmts)
	return p.Line
}

type parser struct {
	Line
	source string
}

func (p *parser) list(statements []*syntax.Stmt) {
	p.Masked = p.Masked || len(statements) > 1
	for _, s := range statements {
		p.statement(s, s.Pos())
	}
}

// statement reads s, which is in a pipeline that begins at start.
func (p *parser) statement(s *syntax.Stmt, start syntax.Pos) {
	p.Masked = p.Masked || s.Background
	switch cmd := s.Cmd.(type) {
	case nil:
	case *syntax.BinaryCmd:
		p.Masked = p.Masked || cmd.Op != syntax.AndStmt
		p.statement(cmd.X, start)
		if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
			start = cmd.Y.Pos()
		}
		p.statement(cmd.Y, start)
	case *syntax.Subshell:
		p.list(cmd.Stmts)
	case *syntax.Block:
		p.list(cmd.Stmts)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			p.statement(cmd.Stmt, cmd.Stmt.Pos())
		}
	case *syntax.DeclClause:
		p.add(s, start, Command{Words: strings.Fields(p.between(cmd.Pos(), cmd.End()))})
	case *syntax.CallExpr:
		var c Command
		for _, a := range cmd.Assigns {
			c.Env = append(c.Env, p.unquoted(a))
		}
		for _, w := range cmd.Args {
			c.Words = append(c.Words, p.unquoted(w))
		}
		p.add(s, start, c)
	default:
		p.add(s, start, Command{Script: true})
	}
}

func (p *parser) add(s *syntax.Stmt, start syntax.Pos, c Command) {
	end := s.Cmd.End()
	for _, r := range s.Redirs {
		switch name := p.unquoted(r.Word); {
		case r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc:
			c.Script = true
		case r.Op == syntax.RdrIn && r.End().After(end):
			end = r.End()
		case slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll}, r.Op) && !strings.HasPrefix(name, "/dev/"):
			c.Writes = append(c.Writes, name)
		}
	}
	c.Text, c.Piped = p.between(start, end), start != s.Pos()
	p.Commands = append(p.Commands, c)
}

func (p *parser) between(from, to syntax.Pos) string {
	end := min(int(to.Offset()), len(p.source))
	return strings.ReplaceAll(p.source[min(int(from.Offset()), end):end], "\\\n", "")
}

var quotes = strings.NewReplacer(`'`, "", `"`, "")

func (p *parser) unquoted(n syntax.Node) string { return quotes.Replace(p.between(n.Pos(), n.End())) }
