package mcpserver

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/engram9/engram9/internal/text/inert"
	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/textfile"
	"github.com/engram9/engram9/memory"
)

// Sizes in bytes. Clients warn of a result at 10,000 tokens, and may count its text
// and its structured copy together.
const (
	maxResult = 12000
	longText  = 2000
	shortText = 400
)

// A result is what a tool returns. Each embeds a reply.
type result interface {
	head() *reply
	// shrink leaves something out, and reports whether it could.
	shrink() bool
}

type reply struct {
	OK      bool     `json:"ok"`
	Omitted int      `json:"omitted,omitempty"` // items left out for size
	Next    string   `json:"next,omitempty"`    // what the agent may want to do now
	Notices []string `json:"notices,omitempty"`
}

func (r *reply) head() *reply { return r }
func (r *reply) shrink() bool { return false }

// dropLast shortens a list that has more than keep items, by a share that makes
// shrinking a long one quick.
func dropLast[T any](r *reply, items *[]T, keep int) bool {
	n := surplus(len(*items), keep)
	*items, r.Omitted = (*items)[:len(*items)-n], r.Omitted+n
	return n > 0
}

func dropFirst[T any](r *reply, items *[]T, keep int) bool {
	n := surplus(len(*items), keep)
	*items, r.Omitted = (*items)[n:], r.Omitted+n
	return n > 0
}

func surplus(length, keep int) int { return max(0, min(length-keep, 1+length/10)) }

func encode(r result) json.RawMessage {
	for {
		data, err := textfile.JSON(r)
		if err != nil {
			return encode(failed(err))
		} else if data = jsonString().ReplaceAllFunc(data, withoutTags); len(data) < maxResult || !r.shrink() {
			return data
		}
	}
}

var jsonString = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)

// withoutTags keeps a JSON string from closing the tags in which the host wraps a result.
func withoutTags(literal []byte) []byte {
	var text string
	if !bytes.Contains(literal, []byte("<")) || json.Unmarshal(literal, &text) != nil {
		return literal
	}
	literal, _ = textfile.JSON(inert.Tags(text)) // a string always marshals
	return literal
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}

type failure struct {
	reply
	Code  string `json:"code,omitempty"`
	Error string `json:"error"`
	Hint  string `json:"hint,omitempty"`
}

func failed(err error) *failure {
	return &failure{Error: clip(err.Error(), shortText), Hint: clip(forAgent(memory.Hint(err)), shortText)}
}

var (
	command = lazy.Regexp(`"engram9 (recall|history|context|show)\b[^"]*"`)
	toolFor = map[string]string{"recall": "memory_search", "history": "memory_history", "context": "memory_context", "show": "memory_get"}
)

// forAgent names tools where a hint names the commands that they stand for.
func forAgent(hint string) string {
	return command().ReplaceAllStringFunc(hint, func(quoted string) string { return toolFor[command().FindStringSubmatch(quoted)[1]] })
}

// An item is a fact in a result. The keys are Helix's where it has them.
type item struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Content string `json:"content"`
	Subject string `json:"subject,omitempty"`
	Key     string `json:"key,omitempty"`
}

func itemOf(f memory.Fact, limit int) item {
	return item{ID: f.ID, Type: typeOf(f), Content: clip(f.Text, limit), Subject: clip(f.Subject, shortText), Key: clip(f.Key, shortText)}
}

// maxMentions is how many facts a result lists beside the one that it is about.
const maxMentions = 5

func itemsOf(facts []memory.Fact) []item {
	items := []item{}
	for _, f := range facts[:min(len(facts), maxMentions)] {
		items = append(items, itemOf(f, shortText))
	}
	return items
}

func typeOf(f memory.Fact) string {
	switch folder, _, _ := strings.Cut(strings.TrimPrefix(f.Page, "archive/"), "/"); {
	case f.Page == "":
		return "note"
	case f.ID == f.Page:
		return "page"
	case folder == "episodic" || folder == "procedural" || folder == "prospective":
		return folder
	}
	return "semantic"
}
