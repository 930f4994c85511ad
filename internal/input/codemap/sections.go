package codemap

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/text/markdown"
	"github.com/engram9/engram9/internal/text/symbols"
	"github.com/engram9/engram9/internal/text/wording"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// The anchors of the sections that are not a symbol's.
const (
	overview   = "overview"
	about      = "-about"
	imports    = naming.ImportsAnchor
	importedBy = naming.ImportedByAnchor
)

const (
	maxSummary = 160 // characters
	maxTests   = 30  // named for one file
)

var languages = map[string]string{
	"go": "Go", "java": "Java", "python": "Python", "javascript": "JavaScript", "typescript": "TypeScript", "rust": "Rust", "c": "C",
}

func (u *unit) anchor(part string) string {
	name := path.Base(u.path)
	if u.isPackage() {
		name = u.language
	}
	return strings.ReplaceAll(name+"/"+part, "#", "%23")
}

// importerIn reports whether the text of an "Imported by" section lists u.
func (u *unit) importerIn(text string) bool {
	_, list, _ := strings.Cut(text, " is imported by ")
	return strings.Contains(list, markdown.Code(u.name))
}

// sections returns a folder's page: its packages, and then each module under its file's name.
func (m *Map) sections(folder string, units []*unit) []Section {
	lead := Section{Anchor: overview, Code: []event.Code{{Path: folder}}}
	var what, modules []string
	var purpose string
	var packages, rest []Section
	for _, u := range units {
		if u.isPackage() {
			name := u.name
			if u.language == "go" {
				name = cmp.Or(u.files[0].pkg, name)
			}
			what = append(what, "the "+languages[u.language]+" package "+markdown.Code(name))
			packages = append(packages, u.sections(nil)...)
		} else {
			modules = append(modules, path.Base(u.path))
			rest = append(rest, u.sections([]string{path.Base(u.path)})...)
		}
		if u.isPackage() || u.speaksForFolder() {
			purpose = cmp.Or(purpose, u.doc())
		}
	}
	if len(modules) > 0 {
		what = append(what, list(modules))
	}
	where := "The folder " + markdown.Code(folder)
	if folder == "." {
		where = "The top folder"
	}
	lead.Text = where + " holds " + strings.Join(what, " and ") + "."
	if lead.Summary = markdown.Summary(cmp.Or(purpose, markdown.Plain(lead.Text)), maxSummary); purpose != "" {
		lead.Text = markdown.Inline(purpose) + "\n\n" + lead.Text
	}
	all := slices.Concat([]Section{lead}, packages, rest)
	for i := range all {
		all[i].Digest = cmp.Or(all[i].Digest, all[i].Text)
	}
	return all
}

// doc returns the first paragraph of u's doc comment, from the likeliest of its files.
func (u *unit) doc() string {
	var doc string
	best := 0
	for _, f := range u.files {
		score := 1
		if name := stem(path.Base(f.path)); name == "doc" || name == "package-info" {
			score = 3
		} else if strings.HasPrefix(f.doc, "Package "+f.pkg) || strings.HasPrefix(f.doc, "Command ") {
			score = 2
		}
		if f.doc != "" && score > best && (!f.isTest || !u.isPackage() || u.onlyTests()) && !strings.HasPrefix(f.doc, "Copyright") {
			doc, best = f.doc, score
		}
	}
	return paragraph(doc)
}

func (u *unit) sections(above []string) (all []Section) {
	add := func(part, heading, text string, related []*unit, file string) {
		s := Section{Anchor: u.anchor(part), Headings: above, Text: text, Code: []event.Code{{Path: file}}}
		if above == nil {
			s.Headings = []string{heading}
		}
		for _, other := range related {
			s.Folders = append(s.Folders, other.folder)
		}
		s.Folders = sorted(s.Folders)
		all = append(all, s)
	}
	name := markdown.Code(u.name)
	if doc := u.doc(); doc != "" && !u.isPackage() && !u.speaksForFolder() {
		add(about, "", markdown.Inline(doc), nil, u.path)
	}
	if own, other := namesOf(u.imports), sorted(u.external); len(own) > 0 && len(other) > 0 {
		add(imports, "Imports", name+" imports "+list(own)+".\n\nFrom elsewhere it imports "+list(other)+".", u.imports, u.path)
	} else if len(own)+len(other) > 0 {
		add(imports, "Imports", name+" imports "+list(append(own, other...))+".", u.imports, u.path)
	}
	if len(u.dependents) > 0 {
		add(importedBy, "Dependents", name+" is imported by "+list(namesOf(u.dependents))+".", u.dependents, u.path)
	}
	// A long API would hide what is short, and tests matter least.
	all = append(all, u.api(above)...)
	for _, f := range u.files {
		if tests := sorted(f.tests); len(tests) > maxTests {
			add("-tests/"+path.Base(f.path), "Tests", source(f.path)+" has tests such as "+list(tests[:maxTests])+".", nil, f.path)
		} else if len(tests) > 0 {
			add("-tests/"+path.Base(f.path), "Tests", source(f.path)+" has "+wording.Count(len(tests), "test")+": "+list(tests)+".", nil, f.path)
		}
	}
	return all
}

var groups = []string{"Constants", "Variables", "Functions", "Types"}

func (s symbol) group() int {
	if s.owner != "" || s.kind == "type" || s.kind == "interface" {
		return 3
	}
	return slices.Index([]string{"const", "var", "func", "method"}, s.kind)
}

// api returns a section for each name. Overloads, and the versions for each system, share one.
func (u *unit) api(above []string) (all []Section) {
	var api []symbol
	for _, f := range u.files {
		api = append(api, f.api...)
	}
	slices.SortStableFunc(api, func(a, b symbol) int {
		return cmp.Or(a.group()-b.group(), strings.Compare(a.id(), b.id()), strings.Compare(a.signature, b.signature))
	})
	versions := make(map[string][]symbol)
	for _, s := range api {
		versions[s.id()] = append(versions[s.id()], s)
	}
	for _, s := range api {
		if versions[s.id()] == nil {
			continue
		}
		section := u.definition(versions[s.id()])
		if section.Headings = slices.Concat(above, []string{s.id()}); above == nil {
			section.Headings = []string{groups[max(s.group(), 0)], s.id()}
		}
		all = append(all, section)
		delete(versions, s.id())
	}
	return all
}

func (u *unit) definition(versions []symbol) Section {
	s := Section{Anchor: u.anchor(versions[0].id())}
	var signatures, files, links []string
	var doc string
	for _, v := range versions {
		signatures, files, doc = append(signatures, v.signature), append(files, v.file), cmp.Or(doc, v.doc)
	}
	for _, file := range sorted(files) {
		s.Code, links = append(s.Code, event.Code{Path: file, Symbol: versions[0].id()}), append(links, source(file))
	}
	code := strings.Join(slices.Compact(signatures), "\n")
	fence := markdown.FenceFor(code)
	prose := markdown.Code(versions[0].id()) + " is defined in " + join(links) + "."
	if doc != "" {
		prose += " " + markdown.Inline(doc)
	}
	s.Text, s.Digest = fmt.Sprintf("%s%s\n%s\n%s\n\n%s", fence, u.language, code, fence, prose), prose+symbols.Digest(files[0], []byte(code))
	if code == "" {
		s.Text = prose
	}
	return s
}

// source links to a file, from its folder.
func source(file string) string {
	return "[" + markdown.Code(file) + "](" + markdown.Destination(path.Base(file)) + ")"
}

func namesOf(units []*unit) (names []string) {
	for _, u := range units {
		names = append(names, u.name)
	}
	return sorted(names)
}

func sorted(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func list(names []string) string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = markdown.Code(name)
	}
	return join(spans)
}

func join(items []string) string {
	if n := len(items) - 1; n > 0 {
		return strings.Join(items[:n], ", ") + " and " + items[n]
	}
	return strings.Join(items, "")
}
