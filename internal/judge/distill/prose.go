package distill

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/engram9/engram9/internal/input/transcript"
	"github.com/engram9/engram9/internal/text/prose"
	"github.com/engram9/engram9/internal/text/textfile"
)

// A sentence is one that the speaker wrote, rather than pasted.
type sentence struct {
	text string
	item bool // of a list
}

const (
	maxSentence = 400  // bytes
	maxTyped    = 6000 // bytes of prose; of more, only the two ends are likely to be typed
)

var (
	// ours marks a line of what context, recall or a page prints.
	ours     = compile(`^\s*[-*] \[[^\]]+\](?: |$)|\bevt_\d{8}_|\[\^[\w-]+\]|\S \[\d\]$|x-engram9-`)
	hit      = compile(`^\s*\d+\. `)
	hitEnd   = compile(`^\s+\S+\.md(?: · |$)| · T[123] · `)
	bullet   = compile(`^ {0,3}(?:[-*•+]|\d{1,2}[.)]) +`)
	openTag  = compile(`^<([A-Za-z][\w-]*)(?: [^>]*)?>`)
	document = compile(`^(?:#{1,6} \S|---$|diff --git |@@ |Traceback |(?:From|Subject|Dear):? [A-Z]|commit [0-9a-f]{7})`)
	greeting = compile(`^(?:Hi|Hello|Hey)\b[\pL@ -]{0,30}[,!]`)
	// showing is a request to read something, which follows it even with no colon.
	showing = compile(`\b(?:(?:make of|think (?:of|about)|thoughts on|read|summari[sz]e|translate|proofread|triage|(?:reply|respond) to) (?:this|these|the following)\b|` +
		`(?:this|these|following) (?:\w+ )?(?:e-?mail|ticket|thread|article|post|report|feedback)s?\b)[^.!?]{0,40}[.?]?$`)
	pasting = words(`(?:here'?s|here is|here are|this is what|below|following|summari[sz]e|translate|proofread|rewrite|review|explain|` +
		`paste[ds]?|says?|said|wrote|sent|reads|output|logs?|errors?|trace|readme|docs?|email|ticket|article|draft|example|prompt|spec|requirements|criteria|got|get|getting|found|this|from)\b.*:$`)
	rulesNext = words(`rules?|conventions?|preferences?|constraints?|decisions?|from now on|going forward|remember|in mind`)
	machine   = compile(`^(?:[>$|{}\["<#]|//|/\*|\* @|-- |[+-]\S|\d{4}-\d\d-\d\d|\d\d:\d\d|\S+:\d+|\w*(?i:error|exception|warning|fatal|panic|hint|usage)(?:\[\w+\])?:|E {2,})`)
	logLevel  = compile(`\b(?:WARN|WARNING|ERROR|ERR!|INFO|DEBUG|FATAL|FAIL|TODO|FIXME)\b`)
	// A request at the end of a sentence is one of its own.
	request = compile(`(?i)(?:[,;]| -| —| so)+ (?:(?:can|could|would|will) you|please (?:fix|redo|update|change|revert)|(?:fix|redo|update|change|revert) (?:it|that|this|them))\b`)
)

// sentences returns the speaker's own sentences in a message, leaving out code,
// logs, quotations, documents and what engram9 itself has printed.
func sentences(text string) []sentence {
	lines, size := ownLines(strings.Split(clean(text), "\n"), true), 0
	for _, line := range lines {
		size += len(line)
	}
	if size > maxTyped && len(lines) > 2 {
		lines = []string{lines[0], lines[len(lines)-1]}
	}
	var all []sentence
	for _, line := range lines {
		mark := bullet().FindString(line)
		if line = strings.TrimSpace(line[len(mark):]); len(line) > maxTyped || isMachine(line) {
			continue
		}
		for _, s := range split(line) {
			if len(s) <= maxSentence {
				all = append(all, sentence{s, mark != ""})
			}
		}
	}
	return all
}

// isMachine reports whether a line is code or a program's output.
func isMachine(line string) bool {
	return machine.MatchString(line) || strings.TrimRight(line, "{};") != line || containsAny(line, " := ", " // ") ||
		containsAny(line, "WARN", "ERR", "INFO", "DEBUG", "FA", "TODO", "FIXME") && logLevel.MatchString(line)
}

func clean(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u00a0", " ", "’", "'").Replace(textfile.StripColours(strings.ToValidUTF8(text, "")))
}

// ownLines leaves out blocks of code, and what engram9 has printed. If the writer
// pastes, a document, or a line that introduces one, ends their own words.
func ownLines(lines []string, pastes bool) (own []string) {
	closer, recalled := "", false // what ends the block that we are in; whether indented lines go on with a fact of ours
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		indented := strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t")
		switch {
		case closer != "":
			if strings.Contains(line, closer) {
				closer = ""
			}
		case trimmed == "" || recalled && indented:
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") || strings.HasPrefix(trimmed, `"""`):
			if !strings.Contains(trimmed[3:], trimmed[:3]) {
				closer = trimmed[:3]
			}
		case openTag.MatchString(trimmed):
			if end := "</" + openTag().FindStringSubmatch(trimmed)[1] + ">"; !strings.Contains(line, end) {
				closer = end
			}
		case len(line) > maxTyped:
		case containsAny(line, "[", "evt_", "x-engram9-") && ours.MatchString(line) || hit.MatchString(line) && isHit(lines[i+1:]):
			recalled = true
		case !pastes && strings.HasPrefix(line, "    ") && !bullet.MatchString(trimmed): // Markdown's other kind of code block
		case !pastes:
			own, recalled = append(own, line), false
		case document.MatchString(line) && (trimmed != "---" || len(own) == 0):
			return own // nothing shows where it ends
		case len(own) > 0 && greeting.MatchString(line):
			return own // a letter
		case indented && len(own) > 0 && !bullet.MatchString(line):
		default:
			own, recalled = append(own, line), false
			lower := strings.ToLower(trimmed)
			introduces := strings.HasSuffix(lower, ":") && pasting.MatchString(lower) || len(own) == 1 && showing.MatchString(lower)
			if introduces && !rulesNext.MatchString(lower) && !fencedNext(lines[i+1:]) {
				return own
			}
		}
	}
	return own
}

// isHit reports whether the lines after a numbered one make it a hit of recall.
func isHit(after []string) bool {
	for _, line := range after[:min(len(after), 12)] {
		if hitEnd.MatchString(line) {
			return true
		}
		if hit.MatchString(line) && !strings.HasPrefix(line, " ") {
			break
		}
	}
	return false
}

func fencedNext(after []string) bool {
	for _, line := range after {
		if line = strings.TrimSpace(line); line != "" {
			return strings.HasPrefix(line, "```")
		}
	}
	return false
}

// split cuts a line into sentences, but never within a code span or a quotation.
func split(line string) (parts []string) {
	add := func(s string) {
		if containsAny(strings.ToLower(s), ", ", "; ", " - ", " — ", " so ") {
			if at := request().FindStringIndex(s); at != nil {
				parts, s = append(parts, strings.TrimSpace(s[:at[0]])), strings.TrimLeft(s[at[0]:], ",;-— ")
			}
		}
		if s = strings.TrimSpace(s); s != "" {
			parts = append(parts, s)
		}
	}
	for masked := range prose.Sentences(blank(line), prose.Typed) {
		add(line[:len(masked)])
		line = line[len(masked):]
	}
	return parts
}

var literal = compile("`[^`]*`|\"[^\"]*\"|“[^”]*”")

// blank replaces each byte of text's code spans and quotations with "x".
func blank(text string) string {
	if !containsAny(text, "`", `"`, "“") {
		return text
	}
	return literal().ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat("x", len(s)) })
}

// mask returns text blanked and in lower case, with every byte in its place, so that
// rules see only the speaker's own words.
func mask(text string) string {
	masked := []byte(blank(text))
	for i, c := range masked {
		if 'A' <= c && c <= 'Z' {
			masked[i] = c - 'A' + 'a'
		}
	}
	return string(masked)
}

// polish gives a sentence its capital and full stop. A first word that may be a
// name in code, such as "pnpm", stays as it is.
func polish(text string) string {
	if text = strings.TrimRight(text, " ,;:!?"); text == "" {
		return ""
	}
	if first, _, _ := strings.Cut(text, " "); opener.MatchString(first) || imperative.MatchString(first) {
		r, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(r)) + text[size:]
	}
	if !strings.HasSuffix(text, ".") {
		text += "."
	}
	return text
}

// Plain reads a conversation that is written out as text, as [transcript.Chat] does.
// If no line names a speaker, each, with any list below it, is a message of the user's.
func Plain(text string) []transcript.Message {
	text = clean(text)
	if messages, labelled := transcript.Chat(text); labelled {
		return messages
	}
	var messages []transcript.Message
	lines := ownLines(strings.Split(text, "\n"), true)
	for len(lines) > 0 {
		n := 1
		for strings.HasSuffix(strings.TrimSpace(lines[0]), ":") && n < len(lines) && bullet.MatchString(lines[n]) {
			n++
		}
		messages, lines = append(messages, transcript.Message{Role: transcript.User, Text: strings.Join(lines[:n], "\n")}), lines[n:]
	}
	return messages
}

// Own returns what a user or an assistant wrote in m, without code blocks, pasted
// documents and what engram9 itself has printed. Of a tool's message it returns nothing.
func Own(m transcript.Message) string {
	if m.Role != transcript.User && m.Role != transcript.Assistant {
		return ""
	}
	return strings.TrimSpace(strings.Join(ownLines(strings.Split(clean(m.Text), "\n"), true), "\n"))
}
