package sources

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/engram9/engram9/compiler"
	"github.com/engram9/engram9/compiler/event"
	"github.com/engram9/engram9/internal/input"
	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/judge/plan"
	"github.com/engram9/engram9/internal/text/search"
	"github.com/engram9/engram9/internal/wiki/naming"
	"github.com/engram9/engram9/okf"
)

func isPiped(name string) bool { return name == "" || strings.HasPrefix(name, input.Stdin) }

// unnamedFile returns what the places of a document with no name begin with. Only its
// text can say that two such inputs are one document.
func (in *ingestion) unnamedFile(s *input.Source) string {
	digest := naming.Hash(strings.Join(textsOf(s.Sections), "\n"), 6)
	s.Subject = cmp.Or(s.Subject, "notes-"+digest)
	// A log may know this very text by its title alone.
	titled := input.Stdin + naming.Slug(s.Subject)
	t := in.trace(titled + "#")
	differs := func(section ingest.Section) bool {
		return !slices.ContainsFunc(in.at(t, titled+"#"+section.Anchor), func(b *compiler.Belief) bool {
			return b.Content == section.Text && !wasRemoved(b) && b.Status != compiler.Superseded
		})
	}
	if !slices.ContainsFunc(s.Sections, differs) && len(in.leftovers(t, nil)) <= len(s.Sections) {
		return titled
	}
	return titled + "~" + digest
}

func textsOf(sections []ingest.Section) (texts []string) {
	for _, s := range sections {
		texts = append(texts, s.Text)
	}
	return texts
}

// A version is the text of a file, as the log or the disk has it.
type version struct {
	file, title string
	sections    map[string]bool
	words       map[string]bool
}

func newVersion(file, title string, texts []string) *version {
	v := &version{file, title, make(map[string]bool), make(map[string]bool)}
	for _, text := range texts {
		v.sections[text] = true
		for _, word := range search.Terms(text) {
			v.words[word] = true
		}
	}
	return v
}

// likeness scores v as a later version of old, and is 0 if it is another document.
func (v *version) likeness(old *version) float64 {
	share := 2 * float64(common(v.words, old.words)) / float64(len(v.words)+len(old.words)+1)
	clues := 0
	kept := common(v.sections, old.sections) > 0
	for _, clue := range []bool{kept, path.Base(v.file) == path.Base(old.file), v.title != "" && v.title == old.title} {
		if clue {
			clues++
		}
	}
	// A file outside the repository may be missing only because this is another machine.
	if score := share + 0.25*float64(clues); score >= 0.5 && (!strings.HasPrefix(old.file, "../") || kept && share >= 0.5) {
		return score
	}
	return 0
}

func common(a, b map[string]bool) (n int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for key := range a {
		if b[key] {
			n++
		}
	}
	return n
}

// findMoves returns the former file of each source that has one: the most like it among
// those that have gone from the disk and still have facts.
func (in *ingestion) findMoves() map[string]string {
	var arrived []*version
	for _, s := range in.Sources {
		if !isPiped(s.Name) && len(s.Sections) > 0 && !in.hasFacts(s.Name) {
			arrived = append(arrived, newVersion(s.Name, s.Title, textsOf(s.Sections)))
		}
	}
	if len(arrived) == 0 {
		return nil
	}
	type move struct {
		from, to string
		score    float64
	}
	var moves []move
	byName := make(map[string][]*version)
	for _, v := range arrived {
		for _, key := range v.keys() {
			byName[key] = append(byName[key], v)
		}
	}
	for _, old := range in.missing() {
		// Among many, only those with a clue in common are compared, lest the cost be a square.
		candidates := slices.Clone(arrived[:min(len(arrived), maxCompared)])
		for _, key := range old.keys() {
			if len(arrived) > maxCompared && len(byName[key]) <= maxCompared {
				candidates = append(candidates, byName[key]...)
			}
		}
		for _, v := range candidates {
			if score := v.likeness(old); score > 0 {
				moves = append(moves, move{old.file, v.file, score})
			}
		}
	}
	slices.SortFunc(moves, func(a, b move) int {
		return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.to, b.to), strings.Compare(a.from, b.from))
	})
	formerly, taken := make(map[string]string), make(map[string]bool)
	for _, m := range moves {
		if formerly[m.to] == "" && !taken[m.from] {
			formerly[m.to], taken[m.from] = m.from, true
		}
	}
	return formerly
}

// keys returns what a moved file may still have in common with its former self.
func (v *version) keys() []string { return []string{path.Base(v.file), v.title} }

func (in *ingestion) hasFacts(file string) bool { return len(in.current(file)) > 0 }

// missing returns the documents that have current facts, and are gone from the disk.
func (in *ingestion) missing() (gone []*version) {
	for _, file := range in.files("") {
		if !isDocumentFile(file) || in.Exists(file) {
			continue
		}
		var title string
		var texts []string
		for _, r := range in.current(file) {
			if texts = append(texts, r.Content); r.Is(event.ShapeSection) {
				title = r.Section.Title
			}
		}
		if len(texts) > 0 {
			gone = append(gone, newVersion(file, title, texts))
		}
	}
	return gone
}

// isDocumentFile reports whether the file of a place is a document on the disk.
func isDocumentFile(file string) bool {
	kind, _, _ := strings.Cut(file, ":")
	return ingest.IsDocument(file) && !slices.Contains([]string{input.Stdin, plan.ProsePlace, "code:", "session:"}, kind+":")
}

// inherit gives d the past of the file that it was moved from.
func (in *ingestion) inherit(d *document, file string) {
	d.formerly = file
	maps.Copy(d.trace, in.trace(file+"#"))
}

// withdrawn reports whether a person forgot or corrected the very words of a section.
func withdrawn(earlier []*compiler.Belief, text string) bool {
	b := plan.Newest(earlier)
	switch {
	case b == nil || b.Content != text:
		return false
	case b.Status == compiler.Superseded:
		return b.Successor != nil && !b.Successor.Is(event.ShapeSection)
	case b.Status == compiler.Ended:
		return !wasRemoved(b) && b.Is(event.ShapeSection) && b.Section.Status != string(okf.Deprecated)
	}
	return b.Status == compiler.Retracted
}

// withhold records a withdrawn section at its new place as already over, so that neither
// this ingest nor a later one brings it back.
func (in *ingestion) withhold(e *event.Event) *compiler.Belief {
	in.Duplicates++
	in.p.Stamp(e, event.Fact)
	b := in.facts.Assert(e, nil)
	in.facts.End(b, in.Writer, "Withdrawn before its file was moved.", nil)
	return b
}
