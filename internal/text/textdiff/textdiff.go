// Package textdiff shows how one text differs from another, by line or by word.
package textdiff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// contextLines is how many unchanged lines surround a change.
const contextLines = 3

// A Mark says which of two texts holds a run.
type Mark byte

const (
	Kept    Mark = ' '
	Removed Mark = '-'
	Added   Mark = '+'
)

// A Run is a line with its ending, or words with one space between them.
type Run struct {
	Mark Mark
	Text string
}

// Unified returns the change to a file as a patch, for "git apply" or "patch -p1".
func Unified(path, before, after string) string {
	return fmt.Sprintf("--- %s\n+++ %s\n", diffName("a/"+path), diffName("b/"+path)) + Hunks(before, after)
}

// Hunks returns a unified diff without its header, or "" if the texts are equal.
func Hunks(before, after string) string {
	var out strings.Builder
	lines := compare(slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after)))
	var old, new, counted int // lines of each side, and of the diff, before the hunk
	for _, h := range hunks(lines) {
		old, new = old+h.start-counted, new+h.start-counted
		hunk := lines[h.start:h.end]
		removed, added := len(hunk)-count(hunk, Added), len(hunk)-count(hunk, Removed)
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n", old+min(removed, 1), removed, new+min(added, 1), added)
		for _, line := range hunk {
			out.WriteByte(byte(line.Mark))
			if out.WriteString(line.Text); !strings.HasSuffix(line.Text, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
		old, new, counted = old+removed, new+added, h.end
	}
	return out.String()
}

// compare diffs lines by giving each distinct one a rune.
func compare(old, new []string) []Run {
	const first, distinct = 0xe000, 1 << 20 // past the surrogates, up to the last rune
	runes := map[string]rune{}
	encode := func(lines []string) []rune {
		encoded := make([]rune, len(lines))
		for i, line := range lines {
			if runes[line] == 0 {
				runes[line] = first + rune(len(runes))
			}
			encoded[i] = runes[line]
		}
		return encoded
	}
	var lines []Run
	take := func(mark Mark, from []string, n int) []string {
		for _, text := range from[:n] {
			lines = append(lines, Run{mark, text})
		}
		return from[n:]
	}
	if a, b := encode(old), encode(new); len(runes) <= distinct {
		for _, d := range diffmatchpatch.New().DiffMainRunes(a, b, false) {
			switch n := len([]rune(d.Text)); d.Type {
			case diffmatchpatch.DiffDelete:
				old = take(Removed, old, n)
			case diffmatchpatch.DiffInsert:
				new = take(Added, new, n)
			default:
				old, new = take(Kept, old, n), new[n:]
			}
		}
	}
	take(Removed, old, len(old))
	take(Added, new, len(new))
	return lines
}

type span struct{ start, end int }

// hunks returns the runs of lines that are changed or near a change.
func hunks(lines []Run) []span {
	var all []span
	for i, line := range lines {
		near := span{max(0, i-contextLines), min(len(lines), i+1+contextLines)}
		switch last := len(all) - 1; {
		case line.Mark == Kept:
		case last >= 0 && near.start <= all[last].end:
			all[last].end = near.end
		default:
			all = append(all, near)
		}
	}
	return all
}

func count(lines []Run, mark Mark) (n int) {
	for _, line := range lines {
		if line.Mark == mark {
			n++
		}
	}
	return n
}

// diffName writes a file's name as git does.
func diffName(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c == 0x7f || c == '"' || c == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	switch {
	case escaped.Len() > len(name):
		return `"` + escaped.String() + `"`
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}

// Words compares two texts word by word, whatever their spacing. Texts that share
// little are given whole, since marks around each chance match are hard to read.
func Words(before, after string) []Run {
	old, new := strings.Fields(before), strings.Fields(after)
	words := compare(old, new)
	if 3*count(words, Kept) < min(len(old), len(new)) {
		words = append(compare(old, nil), compare(nil, new)...)
	}
	var runs []Run
	for len(words) > 0 {
		var run []string
		mark := words[0].Mark
		for ; len(words) > 0 && words[0].Mark == mark; words = words[1:] {
			run = append(run, words[0].Text)
		}
		runs = append(runs, Run{mark, strings.Join(run, " ")})
	}
	return runs
}
