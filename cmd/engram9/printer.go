package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/engram9/engram9/internal/text/inert"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/when"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/memory"
	"github.com/engram9/engram9/memory/fact"
	"github.com/engram9/engram9/memory/report"
)

// A style is an ANSI colour or weight.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// styled is text that has been made safe, and may hold our own escapes.
type styled string

// A printer writes for people. It defuses every string that it is given, since
// any of them may be a user's text with terminal escapes in it.
type printer struct {
	w      io.Writer
	colour bool
	used   bool
	err    error
}

func newPrinter(w io.Writer) *printer {
	return &printer{w: w, colour: isTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// Write passes on bytes that are not for people, or are our own.
func (p *printer) Write(data []byte) (n int, err error) {
	p.used = true
	if n, err = p.w.Write(data); p.err == nil {
		p.err = err
	}
	return n, err
}

// line prints one line.
func (p *printer) line(format string, args ...any) {
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = defuse(s)
		}
	}
	fmt.Fprintf(p, format+"\n", args...)
}

func (p *printer) heading(text string) { p.line("%s", p.paint(bold, text)) }

// block prints text line by line, after an indent.
func (p *printer) block(indent, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.line("%s", strings.TrimRight(indent+line, " "))
	}
}

func (p *printer) paint(s style, text string) styled {
	if text = defuse(text); !p.colour || s == plain {
		return styled(text)
	}
	return styled("\x1b[" + string(s) + "m" + text + "\x1b[0m")
}

// details paints the facts about a fact, leaving out those that are empty.
func (p *printer) details(parts ...string) styled {
	return p.paint(faint, strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · "))
}

func (p *printer) json(v any) {
	enc := json.NewEncoder(p)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); p.err == nil {
		p.err = err
	}
}

// defuse keeps text on its line and unable to drive a terminal, or to give a CI
// runner that reads our output a command.
func defuse(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return ' '
		case r != '\t' && unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
	if start := strings.TrimLeft(text, " \t"); strings.HasPrefix(start, "::") {
		text = text[:len(text)-len(start)] + `\` + start
	}
	return strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`).Replace(text)
}

func briefCommit(id string) string { return id[:min(len(id), 7)] }

func day(t time.Time) string { return when.LocalDate(t) }

// fact prints facts that a command's result mentions, one a line.
func (p *printer) fact(role string, facts ...memory.Fact) {
	for _, f := range facts {
		text := f.Text
		if len(text) > 100 || strings.Contains(text, "\n") {
			text = markdown.Summary(text, 100)
		}
		p.line("%s %s %s", role, inert.Tags(text), p.id(f.ID))
	}
}

// dated prints a fact that an item of a layer is paired with.
func (p *printer) dated(role string, d fact.Dated, from fact.Scope) {
	details := []string{day(d.ValidFrom), naming.Brief(d.ID)}
	if d.From != from {
		details = append(details, string(d.From))
	}
	p.line("%s %s · %s", role, inert.Tags(markdown.Summary(d.Text, 100)), p.details(details...))
}

// id paints the short form of an id, in brackets.
func (p *printer) id(id string) styled { return p.paint(faint, "("+naming.Brief(id)+")") }

// committed names a commit, if there is one.
func (p *printer) committed(id string) {
	if id != "" {
		p.line("Committed %s.", briefCommit(id))
	}
}

// commit says where a write went. A deferred one has had its notice.
func (p *printer) commit(w report.Written) {
	switch {
	case w.Commit != "" && w.Private != "":
		p.line("%s", describePrivate(w.Private))
	case w.Commit != "" && w.Woven:
		p.line("Committed %s.", briefCommit(w.Commit))
	case w.Commit != "" && w.UpgradeDue:
		p.line(`Committed %s, the log only. Pages wait for "engram9 upgrade".`, briefCommit(w.Commit))
	case w.Commit != "":
		p.line("Committed %s, the log only. %s", briefCommit(w.Commit), whoWritesPages(w.Publish))
	}
}

func whoWritesPages(publish string) string {
	if publish == "" {
		return `Pages are left to "engram9 compile".`
	}
	return `Pages are written on the publish branch, ` + publish + `, or by "engram9 compile".`
}
