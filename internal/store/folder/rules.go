package folder

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/gitstore"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/internal/wiki/authored"
)

// MergeDriver is the name by which git's attributes and config know our merge driver.
const MergeDriver = "engram9"

// A ruleFile tells git or a search tool how to treat the store. People may add lines of their own.
type ruleFile struct {
	name  string
	lines []string
	wiki  string // the way from it to the pages, if it marks them
}

// These keep any rule of the repository around the store from changing its
// bytes, which seals and digests cover, or from hiding its files.
const keepBytes = "* -text -filter -ident -working-tree-encoding"

var (
	unignore = []string{"!*.jsonl", "!*.pub"}

	// The pages have all that the log has. At the top of the store, this file would
	// make the sync of earlier releases take the branch for code.
	unsearched = ruleFile{name: Raw + "/.ignore", lines: []string{"*.jsonl"}}
)

// Code review collapses a file that is marked as generated. A list of such pages would
// conflict at every merge, so the marks go by the folders in which the compiler starts pages.
const (
	generated    = " linguist-generated gitlab-generated"
	notGenerated = " -linguist-generated -gitlab-generated"
)

var compiledFolders = []string{"semantic", "procedural", "prospective", "episodic", "archive"}

// pageRules returns the attributes file from which the wiki is at a path.
func pageRules(name, wiki string) ruleFile {
	r := ruleFile{name: name, wiki: wiki, lines: []string{keepBytes, wiki + "**/*.md merge=" + MergeDriver, wiki + "**/index.md" + generated}}
	for _, dir := range compiledFolders {
		r.lines = append(r.lines, wiki+dir+"/**/*.md"+generated)
	}
	return r
}

func rulesAtTop() []ruleFile {
	return []ruleFile{pageRules(".gitattributes", "/"+Wiki+"/"), {name: ".gitignore", lines: unignore}, unsearched}
}

// rulesBelow is for a shared folder, at whose top the rules would reach other people's files.
func rulesBelow() []ruleFile {
	return []ruleFile{
		pageRules(Wiki+"/.gitattributes", "/"), {name: Raw + "/.gitattributes", lines: []string{keepBytes}}, {name: Raw + "/.gitignore", lines: unignore}, unsearched,
	}
}

// rules returns the store's rule files. They stay where they were first put.
func (v *View) rules() []ruleFile {
	top, below := rulesAtTop(), rulesBelow()
	if v.begun(top[0]) || !v.begun(below[0]) && !v.shared() {
		return top
	}
	return below
}

// shared reports whether the store's folder holds anything else.
func (v *View) shared() bool {
	entries, _ := os.ReadDir(v.dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		ours := slices.ContainsFunc(rulesAtTop(), func(r ruleFile) bool { return r.name == e.Name() && v.begun(r) })
		return !ours && !slices.Contains([]string{".git", ConfigFile, Raw, Wiki, Signers}, e.Name())
	})
}

// begun reports whether a rule file has its first line, which every release has written.
func (v *View) begun(r ruleFile) bool {
	data, _ := v.readRules(r.name)
	return slices.ContainsFunc(ruleLines(data), func(line string) bool { return ruleIn(line) == r.lines[0] })
}

var maxRules = textfile.Limit{MiB: 100, Of: "git's rules", Hint: "restore the file with git"}

// readRules returns a rule file from the work tree, or else from Head, or else nil.
func (v *View) readRules(name string) ([]byte, error) {
	data, err := maxRules.ReadFile(v.File(name))
	if errors.Is(err, fs.ErrNotExist) {
		return v.ReadAt(v.Head.Commit, name)
	}
	return data, err
}

// MissingRules returns the rule files that lack a line, in Head or in the work tree.
// Each is the work tree's version with those lines added.
func (v *View) MissingRules() (files []gitstore.File, err error) {
	config, err := v.Committed(ConfigFile)
	for _, r := range v.rules() {
		data, readErr := v.readRules(r.name)
		committed, gitErr := v.ReadAt(v.Head.Commit, r.name)
		if err = errors.Join(err, readErr, gitErr); err != nil {
			return nil, err
		}
		if r.within(data) && (config.ID == "" || r.within(committed)) {
			continue
		}
		if r.wiki != "" {
			r.lines = append(r.lines, v.authoredRules(r.wiki)...)
		}
		files = append(files, gitstore.File{Path: r.name, Data: r.addTo(data)})
	}
	return files, nil
}

var patternSign = lazy.Regexp(`[\x00- "*?[\\]`)

// authoredRules returns the lines that keep the marks off what people have written so far.
func (v *View) authoredRules(wiki string) (lines []string) {
	names, _ := v.OnDisk(Wiki) // a compile reports what cannot be read
	for _, name := range names {
		page := strings.TrimPrefix(name, Wiki+"/")
		top, _, _ := strings.Cut(page, "/")
		if marked := path.Base(page) == "index.md" || path.Ext(page) == ".md" && slices.Contains(compiledFolders, top); !marked || !v.IsRegular(name) {
			continue
		}
		if data, err := maxRules.ReadFile(v.File(name)); err == nil && compiler.Inspect(page, data) == compiler.Authored && !authored.IsOldIndex(textfile.Loose(data)) {
			lines = append(lines, wiki+patternSign().ReplaceAllString(page, "?")+notGenerated)
		}
	}
	return lines
}

func (r ruleFile) within(data []byte) bool { return bytes.Equal(r.addTo(data), data) }

const byteOrderMark = "\ufeff"

// addTo adds the lines that a file lacks. Of two rules the later wins, so
// each goes as early as it can, ahead of people's own.
func (r ruleFile) addTo(data []byte) []byte {
	lines, next, lineBreak, mark := ruleLines(data), 0, "\n", ""
	if len(lines) > 0 && strings.HasSuffix(lines[0], "\r\n") {
		lineBreak = "\r\n"
	}
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		mark = byteOrderMark
	}
	place := make(map[string]int)
	for i, line := range lines {
		place[ruleIn(line)] = i + 1
	}
	added := make([][]string, len(lines)+1) // by how many of the file's lines come first
	for _, rule := range r.lines {
		if next = max(next, place[rule]); place[rule] == 0 {
			added[next] = append(added[next], rule+lineBreak)
		}
	}
	out := added[0]
	for i, line := range lines {
		if len(added[i+1]) > 0 && !strings.HasSuffix(line, "\n") {
			line += lineBreak
		}
		out = append(append(out, line), added[i+1]...)
	}
	return []byte(mark + strings.Join(out, ""))
}

// ruleLines splits a rule file. Git takes its bytes as they are, and so reads no rule in UTF-16.
func ruleLines(data []byte) []string {
	text := string(data)
	if strings.Contains(text, "\x00") {
		text = textfile.Loose(data)
	}
	return slices.Collect(strings.Lines(strings.TrimPrefix(text, byteOrderMark)))
}

// ruleIn returns a line's rule, plainly spaced. One that was commented out is not wanted, and so is not missing.
func ruleIn(line string) string {
	return strings.Join(strings.Fields(strings.TrimLeft(line, "#")), " ")
}
