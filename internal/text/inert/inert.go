// Package inert keeps a text from passing for part of the message that quotes it to a
// model. It changes as little as it can, so that code stays readable.
package inert

import (
	"strings"
	"unicode"

	"github.com/engram9/engram9/internal/text/lazy"
	"github.com/engram9/engram9/internal/text/markdown"
)

var (
	// tag captures a letter just before it, a slash or bar, and its name.
	tag = lazy.Regexp(`(\w?)<(\s*/\s*|\|)?(\pL[\w:.\p{Cf}-]*)`)
	// hostTag matches what agents' hosts call the parts of a conversation.
	hostTag = lazy.Regexp(`(?i)^(?:(?:system|human|assistant|developer|user|instructions?|important)$|` +
		`(?:system|human|assistant|developer|user|hook|tool|function|session|environment|(?:local-)?command|task|antml)[-_:])`)
	systemTag = lazy.Regexp(`(?i)^system[-_]`)
	tagEnd    = lazy.Regexp(`^(?:\s[^<>\n]*)?\s*>`)

	heading   = lazy.Regexp(`^([\s>]*(?:[-*+] +)?)(#{1,6}(?:\s|$))`)
	underline = lazy.Regexp(`^(\s*)(=+|-+)$`)
	item      = lazy.Regexp(`^([\s>]*[-*+] +)(\[[^\]\s]{2,}\](?:\s|$))`)
)

// Tags writes "&lt;" for the bracket of any tag that closes what text did not open, or that
// a host could take for its own. Vec<T>, a < b and <b>this</b> stay as they are.
func Tags(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	var out strings.Builder
	opened, done := make(map[string]int), 0
	for _, m := range tag().FindAllStringSubmatchIndex(text, -1) {
		at, name, rest := m[3], text[m[6]:m[7]], text[m[1]:]
		generic := at > 0 && (m[2] < m[3] || at == done) // as in Promise<User>
		escape := hostTag().MatchString(strings.Map(visible, name))
		switch {
		case m[4] < 0 && generic:
			escape = systemTag().MatchString(strings.Map(visible, name))
		case m[4] < 0:
			opened[name]++
		case text[m[4]] == '|':
			escape = strings.HasPrefix(rest, "|>")
		case opened[name] > 0:
			opened[name]--
		default:
			escape = escape || tagEnd().MatchString(rest)
		}
		if out.WriteString(text[done:at]); escape {
			out.WriteString("&lt;")
			at++
		}
		out.WriteString(text[at:m[1]])
		done = m[1]
	}
	return out.String() + text[done:]
}

func visible(r rune) rune {
	if unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

// Text is [Tags] for a text of several lines. It also drops what cannot be seen, and puts a
// backslash before whatever would be a heading, or a list item that begins with an id.
func Text(text string) string {
	lines, fence := strings.Split(Tags(printable(text)), "\n"), ""
	for i, line := range lines {
		line = item().ReplaceAllString(strings.TrimRight(line, " \t"), `$1\$2`)
		if fence = markdown.FenceAfter(fence, line); fence == "" {
			line = underline().ReplaceAllString(line, `$1\$2`)
		}
		if fence == "" || strings.Contains(line, "##") { // in code, one is a comment
			line = heading().ReplaceAllString(line, `$1\$2`)
		}
		lines[i] = line
	}
	return strings.Join(lines, "\n")
}

// Line is [Tags] for a text that must stay on one line.
func Line(text string) string { return Tags(strings.ReplaceAll(printable(text), "\n", " ")) }

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || ' ' <= r && r <= '~' || r == '\u200c' || r == '\u200d': // the last two shape letters
			return r
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp):
			return ' '
		}
		return visible(r)
	}, text)
}
