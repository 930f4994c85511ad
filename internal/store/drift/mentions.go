package drift

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/text/lazy"
)

// A mention is a word of a text, read without looking at any code.
type mention struct {
	word   string // without the punctuation around it, or a line number
	symbol string // that follows it, as in FILE#Symbol
	quoted bool   // it is in backticks
	alone  bool   // and nothing else is
	called bool   // parentheses follow it
	first  bool   // it begins a sentence, so its capital says nothing
}

var (
	address    = lazy.Regexp(`\b[a-z][a-z0-9+.-]*://\S+|\bwww\.\S+|\S+@\S+\.\S+`)
	wordSpan   = lazy.Regexp(`\(\*?\w+\)\.\w+|[\pL\pN_./\\~@$*][\pL\pN_./\\~@$*+:#-]*(?:\[[\w.]+\][\w./-]*)*`)
	lineNumber = lazy.Regexp(`(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)$`)
	fileSymbol = lazy.Regexp(`^(.+\.\w+?)(?:#|::?)([\pL_][\w.:]*)$`)
	fileName   = lazy.Regexp(`^[\pL\pN_.\[\]+@$-]*\.[a-zA-Z][a-zA-Z0-9]*$|^[A-Z][a-z]+file$`)
	identifier = lazy.Regexp(`^[\pL_$][\pL\pN_$]*(?:(?:\.|::|#)[\pL_$][\pL\pN_$]*)*$`)
	compound   = lazy.Regexp(`[\pL\pN]_+[\pL\pN]|\p{Ll}{2}\p{Lu}[\pL\pN]*\p{Ll}|\p{Lu}\p{Ll}\p{Lu}\p{Ll}|^\p{Lu}{2,}\p{Ll}{3}|^\p{Lu}?\p{Ll}{3,}\p{Lu}{2,}$`)
	notCode    = lazy.Regexp(`(?i)^(?:\pL\.)+\pL$|^[\w.-]+\.(?:com|org|net|io|dev|ai|app|edu|gov|co)(?:/|$)|` +
		`^(?:node|next|nuxt|vue|react|nest|express|three|d3|chart|ember|angular|solid|alpine|moment)\.?js$|` +
		`^(?:git(?:hub|lab|ops)|(?:java|type|coffee|apple)script|(?:postgre|my|no|graph)s?ql|(?:mongo|dynamo|maria|duck|influx|cockroach|rocks)db|` +
		`open(?:ai|api|ssh|ssl|pgp|telemetry|search|shift)|(?:mac|i|watch|cent|nix)os|fastapi|rabbitmq|circleci|chatgpt|sqlite|eslint|pypi|pytorch|numpy|` +
		`tensorflow|clickhouse|bigquery|cloud(?:flare|front|watch)|pagerduty|powershell|websockets?|devops|youtube|linkedin|paypal|wordpress|` +
		`intellij|jetbrains|vscode|launchdarkly|sendgrid|hashicorp|digitalocean|oauth2?)$`)
)

// isPlainProse reports, with no pattern to compile, that a text has nothing spelled as code.
func isPlainProse(text string) bool {
	earlier, before := ' ', ' '
	for _, r := range text {
		hump := unicode.IsLower(before) && unicode.IsUpper(r) || unicode.IsUpper(earlier) && unicode.IsUpper(before) && unicode.IsLower(r)
		if hump || strings.ContainsRune("`/\\_", r) || r == '(' && before != ' ' || unicode.IsLetter(r) && strings.ContainsRune(".:#", before) {
			return false
		}
		earlier, before = before, r
	}
	return !strings.Contains(text, "file") // as in Makefile
}

// mentionsIn splits a text into words. Addresses and the names of products are left out.
func mentionsIn(text string) (all []mention) {
	if strings.ContainsAny(text, "/@") || strings.Contains(text, "www.") {
		text = address().ReplaceAllString(text, " ")
	}
	quoted, end := false, 0
	for _, span := range wordSpan().FindAllStringIndex(text, -1) {
		gap, after := text[end:span[0]], text[span[1]:]
		quoted = quoted != (strings.Count(gap, "`")%2 == 1)
		m := mention{
			quoted: quoted, alone: quoted && strings.HasSuffix(gap, "`") && strings.HasPrefix(after, "`"),
			called: strings.HasPrefix(after, "(") && !strings.HasPrefix(after, "(s)"),
			first:  end == 0 || strings.Contains(text[end-1:span[0]], ". ") || strings.ContainsAny(gap, "\n!?"),
		}
		end = span[1]
		m.word = strings.TrimRight(strings.Trim(text[span[0]:span[1]], "*"), ".:-#*")
		m.word = lineNumber().ReplaceAllString(strings.ReplaceAll(strings.TrimPrefix(m.word, "@"), `\`, "/"), "")
		if parts := fileSymbol().FindStringSubmatch(m.word); parts != nil {
			m.word, m.symbol = parts[1], parts[2]
		} else if strings.HasPrefix(m.word, "(") {
			m.word = bare(m.word)
		}
		if m.word != "" && (m.quoted && !strings.Contains(m.word, ".") || !m.isOrdinary()) {
			all = append(all, m)
		}
	}
	return all
}

// isOrdinary reports whether m only looks like code. In lower case, "next.js" in backticks is a file's name.
func (m mention) isOrdinary() bool {
	return notCode().MatchString(m.word) && !(m.quoted && m.word == strings.ToLower(m.word) && path.Ext(m.word) == ".js")
}

// mayBeFile reports whether m is spelled as a file's name.
func (m mention) mayBeFile() bool { return !m.called && fileName().MatchString(path.Base(m.word)) }

// mayBeFolder reports whether m is marked as a folder, which "and/or" is not.
func (m mention) mayBeFolder() bool {
	return strings.HasSuffix(m.word, "/") || m.quoted && strings.Contains(m.word, "/")
}

// isDistinctive reports whether m is spelled as only a symbol is.
func (m mention) isDistinctive() bool {
	if len(m.word) < 3 || !identifier().MatchString(m.word) {
		return false
	}
	return m.called || strings.ContainsAny(m.word, ".:#") || compound().MatchString(m.word) && (m.alone || !m.quoted) ||
		m.alone && m.isCapitalised() && m.word != strings.ToUpper(m.word)
}

func (m mention) isCapitalised() bool { return unicode.IsUpper([]rune(m.word)[0]) }

// standsBeside reports whether the i'th mention is spelled or placed as a symbol of the file that the j'th names.
func standsBeside(all []mention, i, j int) bool {
	m := all[i]
	switch {
	case !identifier().MatchString(m.word):
		return false
	case m.isDistinctive() || m.alone || m.isCapitalised() && !m.first && len(m.word) > 2:
		return true
	case i < j: // "flush in store.py", "the flush method of store.py"
		between := slices.DeleteFunc(slices.Clone(all[i+1:j]), func(w mention) bool { return slices.Contains(kinds, w.word) })
		plain := i > 0 && strings.EqualFold(all[i-1].word, "the") && len(between) == j-i-1 && !m.isCapitalised() // "the lock in store.py"
		return !plain && len(between) == 1 && slices.Contains([]string{"in", "of", "from"}, between[0].word)
	}
	return i == j+2 && all[j+1].word == "s" // "store.py's flush"
}

var kinds = []string{"function", "func", "method", "class", "type", "struct", "constant", "helper"}
