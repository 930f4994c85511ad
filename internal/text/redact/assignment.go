package redact

import "strings"

// assignments give a name its value, or a default, or compare it with one.
var assignments = [...]string{"===", "==", "!=", "||", "??", ":=", "=>", "?=", "<-", ":-", "=", ":", "："}

// readAssignment reads a key and its value in any language of settings or
// code. It reports whether the name was such a key.
func (s *search) readAssignment(n name) bool {
	text := s.text
	i := skip(text, afterName(text, n), isBlank)
	if call := skip(text, i, func(c byte) bool { return c == '=' || c == ' ' }); at(text, call) == '(' && (n.kind == login || n.kind == token) {
		if user := s.valueAt(call + 1); user.quoted && strings.HasPrefix(text[user.next:], ", ") && isQuote(at(text, user.next+2)) {
			s.offerAt(password, beside, beside, user.next+2) // auth=("user", "…")
		}
	}
	if at(text, n.end) == '(' || at(text, i) == ',' && isQuote(at(text, n.end)) {
		return s.readArgument(n, i+1)
	}
	if strings.HasPrefix(text[i:], "::") && !isBlank(at(text, i-1)) && isSpace(at(text, i+2)) { // Logseq's and AsciiDoc's colon
		s.readValue(n, ":", i+2)
		return true
	}
	i = skipType(text, i)
	for _, op := range assignments {
		if strings.HasPrefix(text[i:], op) {
			s.readValue(n, op, i+len(op))
			return true
		}
	}
	return false
}

// afterName skips the quotes, brackets or emphasis that close around a name.
func afterName(text string, n name) int {
	i := skip(clip(text, n.end+4), n.end, func(c byte) bool { return isQuote(c) || oneOf(c, `\]*`) })
	return skipEither(text, i, "&quot;", "</b>", "</strong>", "</code>")
}

// skipType skips to the "=" of a declaration such as `password: str = "…"`.
func skipType(text string, i int) int {
	start := skip(text, i, func(c byte) bool { return c == ':' || c == ' ' })
	end := skip(clip(text, start+maxName), start, func(c byte) bool { return isLetter(c) || oneOf(c, "&[]?") })
	if start < end && isBlank(at(text, start-1)) && strings.HasPrefix(text[end:], " = ") && isQuote(at(text, end+3)) && !oneOf(at(text, i-1), `"'`) &&
		endsIn(text[start:end], " str string ") {
		return end + 1
	}
	return i
}

// readArgument reads setPassword("…") and define("DB_PASSWORD", "…").
func (s *search) readArgument(n name, i int) bool {
	written, how := n.in(s.text), prose
	v := s.valueAt(skip(s.text, i, isSpace))
	switch method := strings.ToLower(written[strings.LastIndexByte(written, '.')+1:]); {
	case !v.quoted, strings.HasPrefix(v.in(s.text), "-"):
		return false
	case at(s.text, n.end) == '(':
		if strings.HasPrefix(method, "set") || strings.HasPrefix(method, "with") || written == "PASSWORD" {
			how = data
		}
	case strings.HasPrefix(written, "-"), at(s.text, n.start-2) == '(' && endsIn(lead(s.text, n.start), " define set setenv put property getenv fetch "):
		how = data
	case at(s.text, v.next) != ')':
		return false
	}
	s.offer(n.kind, how, v.span)
	return true
}

// readValue reads what follows the operator that ends at i.
func (s *search) readValue(n name, op string, i int) {
	text, written := s.text, n.in(s.text)
	tight := i-len(op) == n.end && !isSpace(at(text, i))
	if end := skipEither(text, i, "**", "__", "*", "</b>", "</strong>"); end > i && isSpace(at(text, end)) { // "**Password:** value"
		i, tight = end, false
	}
	start := skip(text, i, isBlank)
	if op == "=" && i-1 == n.end && start > i && isConstant(written) { // "NAME= command" sets nothing
		return
	}
	if s.readBlock(n, op, start) {
		return
	}
	start = skipWrapper(text, start)
	v := s.valueAt(start)
	word, alone := v.in(text), endsLine(text, v.next)
	first := !has(lead(text, n.start), isAlnum) // the name starts its line
	how := prose
	switch {
	case op == "=" && tight && (isConstant(written) || strings.ContainsAny(written, ".-")), op == ":-" && isConstant(written):
		how = data
	case op != "=" && op != ":" && op != "：" && op != "?=":
		if !v.quoted && isIdentifier(word) && all(word, isWord) {
			return
		}
	case op == "=" && tight:
		if !isWords(word) || !isVariable(word) && !oneOf(at(text, v.next), ",)") {
			how = data
		}
	case !v.quoted && isWords(word):
		// A word may be a variable, a type or the start of a remark.
		if op == ":" && first && !alone && !has(written, isUpper) {
			s.offerPassphrase(n.kind, start)
		}
		if alone && (isConstant(written) || !isVariable(word) && !isAlgorithm(word) && (op != "=" || at(text, n.start-1) == '\n')) {
			how = data
		}
	case !v.quoted && isLower(at(word, 0)) && isVariable(word) && isLabel(word) && all(word, isWord) && oneOf(at(text, v.next), ",;)"):
		return
	case alone && first && !isAlgorithm(word) && !isMeasure(word):
		how = data
	case alone || oneOf(at(text, v.next), ".,;}"):
		how = clause
	}
	s.offerAt(n.kind, data, how, start)
}

// skipWrapper skips a YAML anchor, or a conversion such as `[]byte(` before a quote.
func skipWrapper(text string, i int) int {
	end := skip(clip(text, i+maxName), i, func(c byte) bool { return isName(c) || oneOf(c, "&!.:[]") })
	switch {
	case at(text, end) == ' ' && (text[i] == '&' && end > i+2 || text[i:end] == "!!str" || text[i:end] == "!!binary"):
		return end + 1
	case at(text, end) == '(' && isQuote(at(text, end+1)) && endsIn(text[i:end], " byte str from some ptr sensitive "):
		return end + 1
	}
	return i
}
