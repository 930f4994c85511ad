package symbols

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"
)

// Digest identifies what some source text says, whatever its layout: spacing, line
// breaks, comments, semicolons, trailing commas and the kind of quotes do not count.
// In a file of another kind only spacing does not. It needs no parser, so every
// build agrees, and it is part of the stored format.
func Digest(name string, src []byte) string {
	src = bytes.TrimPrefix(src, []byte("\ufeff"))
	var tokens []string
	switch ext := strings.ToLower(path.Ext(name)); {
	case Language(name) != "":
		tokens = (&lexer{src: strings.ReplaceAll(string(src), "\r\n", "\n"), language: Language(name)}).all()
	case ext == ".yaml" || ext == ".yml":
		tokens = indented(string(src))
	default:
		tokens = strings.Fields(string(src))
	}
	sum := sha256.Sum256([]byte(strings.Join(tokens, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// indented returns the words of a text, and how each line is nested.
func indented(src string) (tokens []string) {
	var depth nesting
	for line := range strings.Lines(src) {
		if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' {
			tokens = slices.Concat(tokens, depth.step(len(line)-len(strings.TrimLeft(line, " \t"))), words)
		}
	}
	return tokens
}

// A nesting is the indents of the blocks that are open.
type nesting []int

// step returns the tokens for a line's indent, of which only the changes count.
func (n *nesting) step(indent int) (tokens []string) {
	for len(*n) > 1 && indent < (*n)[len(*n)-1] {
		*n, tokens = (*n)[:len(*n)-1], append(tokens, "\x01out")
	}
	if len(*n) == 0 || indent > (*n)[len(*n)-1] {
		*n, tokens = append(*n, indent), append(tokens, "\x01in")
	}
	return tokens
}

type lexer struct {
	src, language string
	tokens        []string
	open          int // brackets
	blocks        nesting
}

func (l *lexer) all() []string {
	python := l.language == "python"
	for lineStart, indent := true, 0; l.src != ""; {
		switch c := l.src[0]; {
		case c == '\n':
			l.src, lineStart, indent = l.src[1:], true, 0
		case c == ' ' || c == '\t' || c == '\f' || c == ';':
			l.src, indent = l.src[1:], indent+1
		case strings.HasPrefix(l.src, "\\\n"):
			l.src = l.src[2:]
		case python && c == '#', !python && strings.HasPrefix(l.src, "//"):
			comment, _, _ := strings.Cut(l.src, "\n")
			l.src = l.src[len(comment):]
		case !python && strings.HasPrefix(l.src, "/*"):
			_, l.src, _ = strings.Cut(l.src[2:], "*/")
		default:
			if python && lineStart && l.open == 0 {
				l.tokens = append(l.tokens, l.blocks.step(indent)...)
			}
			lineStart = false
			l.token()
		}
	}
	return l.tokens
}

func (l *lexer) token() {
	c, n := l.src[0], 1
	switch {
	case c == '"' || c == '`' || c == '\'':
		if l.quoted() {
			return
		}
	case isWordByte(c):
		for n < len(l.src) && isWordByte(l.src[n]) {
			n++
		}
	case strings.HasPrefix(l.src, "=>") && strings.HasSuffix(l.language, "script"):
		// Formatters add and drop the parentheses of "(x) =>".
		if end := len(l.tokens); end >= 3 && l.tokens[end-3] == "(" && l.tokens[end-1] == ")" {
			l.tokens = append(l.tokens[:end-3], l.tokens[end-2])
		}
	case c == '(' || c == '[' || c == '{':
		l.open++
	case c == ')' || c == ']' || c == '}':
		if l.open--; len(l.tokens) > 0 && l.tokens[len(l.tokens)-1] == "," {
			l.tokens = l.tokens[:len(l.tokens)-1]
		}
	}
	l.tokens, l.src = append(l.tokens, l.src[:n]), l.src[n:]
}

// quoted takes a string, unless the quote opens none, as in a Rust lifetime.
func (l *lexer) quoted() bool {
	quote := l.src[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(l.src, triple) && (l.language == "python" || l.language == "java") {
		quote = triple
	}
	if quote == "'" && l.language == "rust" && len(l.src) > 2 && isWordByte(l.src[1]) && l.src[1] < 0x80 && l.src[2] != '\'' {
		return false
	}
	for i := len(quote); i < len(l.src); i++ {
		switch {
		case l.src[i] == '\\' && (quote != "`" || l.language != "go"):
			i++
		case l.src[i] == '\n' && (quote == "'" || quote == `"` && l.language != "rust"):
			return false
		case strings.HasPrefix(l.src[i:], quote):
			text := unquote.Replace(l.src[len(quote):i])
			if len(quote) == 3 {
				text = strings.Join(strings.Fields(text), " ") // formatters indent these
			}
			l.tokens, l.src = append(l.tokens, `"`+text), l.src[i+len(quote):]
			return true
		}
	}
	return false
}

var unquote = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`)

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
