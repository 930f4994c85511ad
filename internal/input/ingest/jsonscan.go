package ingest

import (
	"encoding/json"
	"errors"
	"iter"
	"strings"

	"github.com/engram9/engram9/internal/fault"
)

// maxDepth bounds the nesting of a record. It also bounds how often recovery
// from unclosed brackets can scan the same text.
const maxDepth = 64

// valueLength finds the end of the JSON value that starts s by its brackets
// and quotes, without validating it. If they do not close, it takes all of s.
func valueLength(s string) (int, *fault.Error) {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"':
			if i = closingQuote(s, i); i < 0 {
				return len(s), fault.New("invalid JSON: a string is not closed on its line").
					Next(`close the string, and write a quote inside it as \" and a line break as \n`)
			}
		case c == '{' || c == '[':
			if depth++; depth > maxDepth {
				return len(s), fault.New("the record is nested more than %d levels deep", maxDepth).
					Next("flatten it, or close its brackets")
			}
		case depth == 0 && i > 0 && (c == ',' || c == '}' || c == ']' || c == '\n'):
			return i, nil
		case depth > 0 && (c == '}' || c == ']'):
			if depth--; depth == 0 {
				return i + 1, nil
			}
		}
	}
	if depth > 0 {
		return len(s), fault.New("invalid JSON: the record is never closed").
			Next("check that it is complete and that each bracket has its partner")
	}
	return len(s), nil
}

// closingQuote returns the end of the string that opens at s[open], or -1.
func closingQuote(s string, open int) int {
	for i := open + 1; i < len(s) && s[i] != '\n'; i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return -1
}

// syntaxError says where in value, which is not valid JSON, the fault lies.
func syntaxError(value string) (offset int, _ *fault.Error) {
	err := json.Unmarshal([]byte(value), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(int(syntax.Offset)-1, 0)
	}
	if !strings.ContainsAny(value[:min(len(value), 1)], "{[") {
		return 0, fault.New("invalid JSON: %s is not an object", excerpt(value)).Next(recordHint)
	}
	hint := recordHint
	switch before, rest := strings.TrimSpace(value[:offset]), value[offset:]; {
	case strings.HasSuffix(before, ",") && strings.IndexAny(rest, "}]") == 0:
		hint = "remove the comma before the closing bracket"
	case strings.HasPrefix(rest, "NaN") || strings.HasPrefix(rest, "Infinity") || strings.HasPrefix(rest, "None"):
		hint = "write null for a missing value; JSON has no NaN, Infinity or None"
	case strings.HasPrefix(rest, "'") || strings.HasPrefix(rest, "“"):
		hint = "put keys and strings in straight double quotes"
	}
	return offset, fault.New("invalid JSON: %w", err).Next("%s", hint)
}

// A jsonValue is the text of a valid JSON value.
type jsonValue string

// fields returns an object's members in order, repeats included. Other values have none.
func (v jsonValue) fields() (fields []field) {
	if v[0] != '{' {
		return nil
	}
	const separators = " \t\n,:"
	for rest := strings.TrimLeft(string(v[1:]), separators); rest[0] == '"'; {
		nameEnd := closingQuote(rest, 0) + 1
		name, _ := jsonValue(rest[:nameEnd]).text()
		rest = strings.TrimLeft(rest[nameEnd:], separators)
		size, _ := valueLength(rest)
		fields = append(fields, field{name, foldKey(name), jsonValue(strings.TrimSpace(rest[:size]))})
		rest = strings.TrimLeft(rest[size:], separators)
	}
	return fields
}

// items yields a list's values, each with its line in v.
func (v jsonValue) items() iter.Seq2[int, jsonValue] { return v.itemsWithin(string(v), 1) }

// itemsWithin yields the values of a list, each with its line, given a text that
// holds the list and the line on which that begins.
func (v jsonValue) itemsWithin(text string, line int) iter.Seq2[int, jsonValue] {
	return func(yield func(int, jsonValue) bool) {
		line, counted := line+strings.Count(text[:strings.Index(text, string(v))], "\n"), 0
		const separators = " \t\n,"
		for rest := strings.TrimLeft(string(v[1:]), separators); rest[0] != ']'; {
			offset := len(v) - len(rest)
			line, counted = line+strings.Count(string(v[counted:offset]), "\n"), offset
			size, _ := valueLength(rest)
			if !yield(line, jsonValue(strings.TrimSpace(rest[:size]))) {
				return
			}
			rest = strings.TrimLeft(rest[size:], separators)
		}
	}
}

// text returns a string's contents.
func (v jsonValue) text() (string, bool) {
	if v[0] != '"' {
		return "", false
	}
	if !strings.Contains(string(v), `\`) {
		return string(v[1 : len(v)-1]), true
	}
	var s string
	err := json.Unmarshal([]byte(v), &s)
	return s, err == nil
}

// scalar returns a string's contents, or a number as it is written.
func (v jsonValue) scalar() (string, bool) {
	if v.isNumber() {
		return string(v), true
	}
	return v.text()
}

func (v jsonValue) isNumber() bool { return v[0] == '-' || '0' <= v[0] && v[0] <= '9' }

func (v jsonValue) isAbsent() bool {
	return v == "null" || v[0] == '"' && strings.TrimSpace(string(v[1:len(v)-1])) == ""
}

// kind names v's type for a message.
func (v jsonValue) kind() string {
	switch v[0] {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return "a string"
	case 't', 'f', 'n':
		return string(v)
	}
	return "a number"
}

// isAside reports whether s starts with a comment, or the fence around a model's reply.
func isAside(s string) bool { return strings.HasPrefix(s, "```") || strings.HasPrefix(s, "//") }
