package scan

import (
	"bufio"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A manifest gathers what manifest.json says. Its long part, files, waits on disk,
// and ids are held as the eight bytes that they are.
type manifest struct {
	scan            *Scan
	indent          string // of its keys
	files           *spool
	hashes          [][2]string // path and hash
	facts, snippets []uint64
	left            map[Status][]*File // those that are skipped, failed or read in part
}

type manifestFile struct {
	Path       string   `json:"path"`
	Status     Status   `json:"status"`
	Hash       string   `json:"hash,omitempty"`
	FactIDs    []string `json:"fact_ids"`
	SnippetIDs []string `json:"snippet_ids"`
	Symbols    []string `json:"symbols"`
	Anchors    []string `json:"source_anchors"`
}

func (m *manifest) add(f *File) error {
	if f.Status == Skipped || f.Status == Failed {
		m.left[f.Status] = append(m.left[f.Status], f)
		return nil
	}
	if f.Unread != nil {
		m.left[Present] = append(m.left[Present], &File{Path: f.Path, Status: f.Status, Language: f.Language, Unread: f.Unread})
	}
	entry := manifestFile{Path: f.Path, Status: f.Status, Hash: f.Hash, SnippetIDs: []string{}}
	if f.Hash != "" {
		m.hashes = append(m.hashes, [2]string{f.Path, f.Hash})
	}
	for _, fact := range f.Facts {
		entry.FactIDs, entry.Symbols, entry.Anchors = append(entry.FactIDs, fact.ID), append(entry.Symbols, fact.Symbol), append(entry.Anchors, fact.Anchor)
		m.facts = append(m.facts, packID(fact.ID))
	}
	for _, snippet := range f.Snippets {
		entry.SnippetIDs = append(entry.SnippetIDs, snippet.ID)
		m.snippets = append(m.snippets, packID(snippet.ID))
	}
	for _, values := range [][]string{entry.FactIDs, entry.SnippetIDs, entry.Symbols, entry.Anchors} {
		slices.Sort(values)
	}
	return m.files.add(entry)
}

func packID(id string) uint64 {
	_, digits, _ := strings.Cut(id, "_")
	n, _ := strconv.ParseUint(digits, 16, 64) // every id here was made by us
	return n
}

func (m *manifest) writeTo(w *bufio.Writer) error {
	s, inner, keys := m.scan, m.indent+step, 0
	key := func(name string) {
		w.WriteString(before(keys, m.indent) + `"` + name + `": `)
		keys++
	}
	field := func(name string, value any, wanted bool) {
		if wanted {
			key(name)
			w.Write(indented(value, m.indent))
		}
	}
	ids := func(name, prefix string, packed []uint64) {
		key(name)
		w.WriteString("[")
		slices.Sort(packed)
		for i, id := range packed {
			fmt.Fprintf(w, `%s"%s%016x"`, before(i, inner), prefix, id)
		}
		w.WriteString(after(len(packed), inner) + "]")
	}

	w.WriteString("{")
	field("version", version, true)
	field("repo", s.Repo, true)
	field("scope", s.Scope, true)
	field("base_sha", s.opts.Since, s.opts.Since != "")
	field("head_sha", s.Commit, true)
	key("file_hashes")
	w.WriteString("{")
	for i, pair := range m.hashes {
		fmt.Fprintf(w, `%s%s: "%s"`, before(i, inner), indented(pair[0], ""), pair[1])
	}
	w.WriteString(after(len(m.hashes), inner) + "}")
	ids("fact_ids", factPrefix, m.facts)
	ids("snippet_ids", snippetPrefix, m.snippets)
	key("files")
	err := m.files.copyTo(w)
	changed, deleted := s.changes()
	field("changed", changed, changed != nil)
	field("deleted", deleted, deleted != nil)
	field("skipped", m.left[Skipped], m.left[Skipped] != nil)
	field("failed", m.left[Failed], m.left[Failed] != nil)
	field("partial", m.left[Present], m.left[Present] != nil)
	w.WriteString(after(keys, m.indent) + "}")
	return err
}

func indented(value any, indent string) []byte {
	data, _ := json.MarshalIndent(value, indent, step) // strings and structs of them cannot fail
	return data
}

// changes returns the paths, in any language, that differ from Options.Since.
func (s *Scan) changes() (changed, deleted []string) {
	if s.opts.Since == "" {
		return nil, nil
	}
	for _, entry := range s.entries {
		if entry.ID == "" {
			deleted = append(deleted, entry.Path)
		} else {
			changed = append(changed, entry.Path)
		}
	}
	return changed, deleted
}
