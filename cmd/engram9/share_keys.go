package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/engram9/engram9/internal/text/textfile"
)

// A keyboard is a terminal that a person is at.
type keyboard struct {
	in  *os.File
	out *printer
}

func (s *session) keyboard() (keyboard, bool) {
	in, ok := s.stdin.(*os.File)
	if !ok || s.asJSON || !term.IsTerminal(int(in.Fd())) {
		return keyboard{}, false
	} else if isTerminal(s.out.w) {
		return keyboard{in, s.out}, true
	}
	return keyboard{in, newPrinter(in)}, true // nobody should answer a question that went to a file
}

// Read reads one byte, so that keys typed ahead are left for the question that they answer.
func (k keyboard) Read(p []byte) (int, error) { return k.in.Read(p[:min(len(p), 1)]) }

// An answer is a word, given by its first letter.
type answer string

const (
	share   answer = "share"
	edit    answer = "edit"
	dismiss answer = "dismiss"
	skip    answer = "next"
	back    answer = "back"
	quit    answer = "quit"
	yes     answer = "yes"
	cancel  answer = "cancel"
)

const (
	ctrlC      = 3
	ctrlD      = 4
	earlyCtrlD = 0 // as it arrives if it was typed before the question
	escape     = 0x1b
)

// ask waits for the key of one of choices. Ctrl-C cancels, and Ctrl-D answers atEnd. Enter
// is no answer, so that "s" and Enter do not pass over an item.
func (k keyboard) ask(question string, choices []answer, atEnd answer) (a answer, err error) {
	for _, c := range choices {
		question += fmt.Sprintf("[%s]%s ", c[:1], c[1:])
	}
	err = k.raw(func() error {
		fmt.Fprint(k.out, k.out.paint(yellow, question+"> "))
		for a == "" {
			key, err := k.key()
			switch i := slices.IndexFunc(choices, func(c answer) bool { return rune(c[0]) == unicode.ToLower(rune(key)) }); {
			case errors.Is(err, io.EOF) || err == nil && (key == ctrlD || key == earlyCtrlD):
				a = atEnd
			case err != nil:
				return err
			case key == ctrlC:
				a = cancel
			case i >= 0:
				a = choices[i]
			}
		}
		return nil
	})
	k.out.line("%s", string(a))
	return a, err
}

// key returns the next key. It passes over arrows and their like, which end in a letter.
func (k keyboard) key() (byte, error) {
	b, afterEscape, inSequence := make([]byte, 1), false, false
	for {
		_, err := k.Read(b)
		switch key := b[0]; {
		case err != nil:
			return 0, err
		case key == escape:
			afterEscape, inSequence = true, false
		case afterEscape && (key == '[' || key == 'O'):
			afterEscape, inSequence = false, true
		case inSequence && key >= ' ':
			inSequence = key < '@'
		default:
			return key, nil
		}
	}
}

// edit lets the person change a text: a plain line where it stands, and anything else in
// their editor. It returns "" if they give up.
func (k keyboard) edit(ctx context.Context, text string) (edited string, err error) {
	// The line editor takes each character for one column.
	awkward := func(r rune) bool {
		return !unicode.IsPrint(r) || unicode.IsMark(r) || r >= 0x1100 && !unicode.In(r, unicode.Pd, unicode.Pi, unicode.Pf)
	}
	if len(text) > 400 || strings.ContainsFunc(text, awkward) {
		return k.inEditor(ctx, text)
	}
	k.out.wrapped(faint, "", "Enter keeps the edit, Ctrl-U clears the line, Ctrl-C gives up.")
	err = k.raw(func() (err error) {
		line := term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{io.MultiReader(strings.NewReader(text), k), k.out}, "> ")
		if width, height, err := term.GetSize(int(k.in.Fd())); err == nil && width > 0 {
			line.SetSize(width, height)
		}
		edited, err = line.ReadLine()
		return err
	})
	if errors.Is(err, io.EOF) {
		k.out.line("")
		return "", nil
	}
	return strings.TrimSpace(edited), err
}

func (k keyboard) inEditor(ctx context.Context, text string) (string, error) {
	dir, err := os.MkdirTemp("", "engram9-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "fact.md")
	if err := os.WriteFile(file, []byte(text+"\n"), 0o600); err != nil {
		return "", err
	}
	// This opens any file in the editor that git would, with git's own quoting on every system.
	editor := exec.CommandContext(ctx, "git", "config", "--edit", "--file", file)
	editor.Stdin, editor.Stdout, editor.Stderr = k.in, k.out.w, k.out.w
	if err := editor.Run(); err != nil {
		return "", fmt.Errorf("the editor failed: %w", err)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	text, err = textfile.Decode(data)
	return strings.TrimSpace(text), err
}

// raw runs read with each key delivered as it is pressed.
func (k keyboard) raw(read func() error) error {
	was, err := term.MakeRaw(int(k.in.Fd()))
	if err != nil {
		return err
	}
	defer term.Restore(int(k.in.Fd()), was)
	return read()
}
