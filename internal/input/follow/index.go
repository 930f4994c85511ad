package follow

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/engram9/engram9/internal/input/ingest"
	"github.com/engram9/engram9/internal/store/cache"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/wiki/naming"
)

// An Index is a checkout's documents and commits, for the length of one read.
type Index struct {
	Tx  *cache.Tx // searched as a log's cache is
	Dir string    // that holds it; none if it is only in memory

	root  string
	state *state
}

// MayName reports whether name has the form of what [Index.Named] finds.
func MayName(name string) bool { return entryName().MatchString(name) }

var entryName = lazy.Regexp(`(?i)^\s*(?:` + naming.FollowedCommit + `|` + naming.FollowedSection + `)?[0-9a-f]{6,64}\s*$`)

// Named returns the entries that an id, a commit's id or the start of either may mean.
func (x *Index) Named(name string) (found []cache.Match, err error) {
	name = strings.ToLower(strings.TrimSpace(name))
	for _, prefix := range []string{naming.FollowedCommit, naming.FollowedSection} {
		if digits := strings.TrimPrefix(name, prefix); err == nil {
			var some []cache.Match
			some, err = x.Tx.Followed().Named(prefix + digits[:min(len(digits), naming.FollowedDigits)])
			found = append(found, slices.DeleteFunc(some, func(m cache.Match) bool {
				return len(digits) > naming.FollowedDigits && (m.Section != nil || !strings.HasPrefix(m.Source, digits))
			})...)
		}
	}
	return found, err
}

// maxImports is how deep rule files pull each other in.
const maxImports = 4

// Rules returns the scope of each file that holds rules for agents. A document that one
// pulls in is a rule too, for all that its importers are for.
func (x *Index) Rules() map[string]ingest.Scope {
	scopes := make(map[string]ingest.Scope, len(x.state.Rules))
	var reach func(file string, scope ingest.Scope, depth int)
	reach = func(file string, scope ingest.Scope, depth int) {
		had, seen := scopes[file]
		switch {
		case !seen || len(scope) == 0:
			scopes[file] = scope
		case len(had) > 0:
			scopes[file] = append(slices.Clip(had), slices.DeleteFunc(slices.Clone(scope), func(glob string) bool { return slices.Contains(had, glob) })...)
		}
		if rule := x.state.Rules[file]; rule != nil && depth < maxImports && (!seen || !slices.Equal(had, scopes[file])) {
			for _, imported := range rule.Imports {
				if x.state.has(imported) {
					reach(imported, scope, depth+1)
				}
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(x.state.Rules)) {
		reach(file, x.state.Rules[file].Scope, 0)
	}
	return scopes
}

// About returns the documents of the rules that are scoped to a file or folder, the
// narrowest first, and then those of the commits that touched it, newest first.
func (x *Index) About(path string) (docs []int32, err error) {
	rules := x.Rules()
	maps.DeleteFunc(rules, func(_ string, scope ingest.Scope) bool { return !scope.Has(path) })
	depth := func(file string) int { return strings.IndexByte(rules[file][0]+"*", '*') }
	for _, file := range slices.SortedFunc(maps.Keys(rules), func(a, b string) int { return cmp.Or(depth(b)-depth(a), strings.Compare(a, b)) }) {
		sections, err := x.Tx.Followed().Sections(file)
		if err != nil {
			return nil, err
		}
		docs = append(docs, sections...)
	}
	commits, err := x.Tx.Followed().Touching(path)
	return append(docs, commits...), err
}

// Date returns when a document was last committed or, failing that, written.
func (x *Index) Date(file string) (time.Time, error) {
	at, err := x.Tx.Followed().LastTouched(file)
	if info, statErr := os.Stat(filepath.Join(x.root, filepath.FromSlash(file))); at == 0 && statErr == nil {
		at = info.ModTime().Unix()
	}
	return time.Unix(at, 0).UTC(), err
}

// A Summary says how much is followed.
type Summary struct {
	Documents, Commits int
	Cut                bool              // the repository has more than the bounds allow
	Skipped            map[string]string // why each document that could not be read was not
	Unreviewed         int               // commits of other people beyond the publish branch
	LacksPublish       bool              // there are some, and the clone lacks that branch
}

// Summary sums up the index.
func (x *Index) Summary() Summary {
	s := Summary{Commits: x.state.Commits, Cut: x.state.Cut, Skipped: x.state.Skipped, Unreviewed: len(x.state.Unreviewed.Commits)}
	s.LacksPublish = s.Unreviewed > 0 && len(x.state.Unreviewed.Tips) == 0
	for _, d := range x.state.documents {
		if d.stamp != (stamp{}) && s.Skipped[d.name] == "" {
			s.Documents++
		}
	}
	return s
}
