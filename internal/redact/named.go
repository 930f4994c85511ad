package redact

import "strings"

// maxValue bounds the search for the end of a value.
const maxValue = 8 << 10

// A binding is the way in which a text ties a value to a name.
type binding int

const (
	unbound  binding = iota
	shell            // name=value
	flag             // --name value
	code             // name = value
	colon            // name: value
	sentence         // the name is value
)

// findNamedSecret finds the value of the secret's name that has a keyword at i.
func findNamedSecret(text string, i int) (finding, bool) {
	end := skip(text[:min(len(text), i+len("passphrase_00"))], i, isWord)
	if isName(at(text, end)) {
		return finding{}, false
	}
	kind := classify(qualifiedName(text, end))
	if kind == notSecret {
		return finding{}, false
	}
	text = text[:min(len(text), end+maxValue)]
	name := text[nameStart(text, end):end]
	how, start := bind(text, name, end)
	if how == unbound {
		return finding{}, false
	}
	value, quoted := quotedValue(text, start)
	if quoted {
		return finding{value, kind.rule(), byContext}, isLiteral(kind, value.in(text))
	}
	value = bareValue(text, value.start)
	a := assignment{name: name, kind: kind, how: how, value: value.in(text), rest: text[value.end:]}
	return finding{value, kind.rule(), byContext}, a.isSecret()
}

// fieldSecret finds a value that is a secret because of the name it is under.
func fieldSecret(name, text string) (finding, bool) {
	if _, last := cutLastWord(name); last == "authorization" {
		return headerCredentials(text, 0)
	}
	kind := classify(name)
	start := skip(text, 0, isSpace)
	value := span{start, max(start, skipBack(text, len(text), isSpace))}
	return finding{value, kind.rule(), byContext}, kind != notSecret && isLiteral(kind, value.in(text))
}

// bind reads what follows the name that ends at i, up to the start of a value.
func bind(text, name string, i int) (binding, int) {
	operator := skip(text, i, func(c byte) bool { return isQuote(c) || oneOf(c, `\]*`) })
	operator = skip(text, operator, isBlank)
	end := skip(text[:min(len(text), operator+2)], operator, func(c byte) bool { return oneOf(c, ":=>?") })
	if strings.HasPrefix(text[end:], "** ") { // "**Password:** value"
		return colon, skip(text, end+2, isBlank)
	}
	start := skip(text, end, isBlank)
	switch op := text[operator:end]; {
	case op == "=" && operator == i && start == end:
		return shell, start
	case op == "=" && operator == i && isConstant(name): // "NAME= command" sets nothing
		return unbound, 0
	case op == "=", op == ":=", op == "=>", op == "?=":
		return code, start
	case op == ":":
		return colon, start
	case op == "" && at(text, operator) == '|' && strings.HasSuffix(text[:i], "| "+name): // a table's row
		return colon, skip(text, operator+1, isBlank)
	case op != "" || !isBlank(at(text, operator-1)):
		return unbound, 0
	case strings.HasPrefix(name, "--") && isBlank(text[i]):
		return flag, start
	}
	return bindSentence(text, start)
}

// bindSentence reads "is", "was changed to", "for the test database is now" and
// the like.
func bindSentence(text string, i int) (binding, int) {
	const maxWords = 8
	how, qualified := unbound, false
	for n := range maxWords {
		end := skip(text, i, func(c byte) bool { return isName(c) || oneOf(c, ".@") })
		word := strings.ToLower(text[i:end])
		if at(text, end) == ':' {
			end++
		}
		switch {
		case word == "" || !isBlank(at(text, end)):
			return how, i
		case listed(word, " is was "), n == 0 && listed(word, " to changed "), how == sentence && listed(word, " now still set changed reset to "):
			how = sentence
		case how == sentence:
			return how, i
		case n == 0 && listed(word, " for of on "):
			qualified = true
		case !qualified:
			return unbound, 0
		}
		i = skip(text, end, isBlank)
	}
	return how, i
}

// quotedValue returns what stands between the quotes at i. If there are none,
// or no second one, the span is empty and starts where a bare value would.
func quotedValue(text string, i int) (span, bool) {
	start := i + 1
	if at(text, i) == '\\' {
		start++
	}
	if !isQuote(at(text, start-1)) {
		return span{i, i}, false
	}
	end := closingQuote(text, start, text[i:start])
	if isSpace(at(text, start)) || oneOf(at(text, start), ",)") { // the quote ends a string that holds the name
		return span{i, i}, true
	}
	return span{start, max(start, end)}, end >= 0
}

// bareValue returns the value at i, less the punctuation around it.
func bareValue(text string, i int) span {
	end := i
	for ; !isSpace(at(text, end)); end++ {
		c, next := text[end], at(text, end+1)
		nextSetting := oneOf(c, "&;,") && at(text, skip(text, end+1, func(c byte) bool { return isWord(c) || c == ' ' })) == '='
		if nextSetting || c == '\\' && oneOf(next, `n"`) || c == '<' && next == '/' || isQuote(c) && !isAlnum(next) {
			break
		}
	}
	value := strings.TrimRight(text[i:end], ",;")
	if !isPlaceholder(value) {
		value = strings.TrimRight(value, ".,;:)]}")
	}
	return span{i, i + len(value)}
}

// isLiteral reports whether a value in quotes, or in a field, is a secret.
func isLiteral(kind secrecy, value string) bool {
	if isPlaceholder(value) || isStatus(value) || isReference(value) {
		return false
	}
	return kind == password && !isSentence(value) || looksGenerated(value)
}

// An assignment is a value without quotes, which may as well be code or prose.
type assignment struct {
	name  string
	kind  secrecy
	how   binding
	value string
	rest  string // the text after the value
}

func (a assignment) isSecret() bool {
	plain := strings.TrimRight(a.value, "!?*")
	if !isLiteral(a.kind, a.value) || !has(a.value, isAlnum) || isCode(a.value) || isStatus(plain) ||
		oneOf(a.value[0], "<{[(") || a.how == flag && a.value[0] == '-' {
		return false
	}
	endsClause := oneOf(at(a.rest, skip(a.rest, 0, isBlank)), "\r\n#.,;")
	switch {
	case a.how == shell && isConstant(a.name):
		return true
	case a.how == sentence && isAlgorithm(plain), a.how == sentence && isDateOrRange(plain):
		return false
	case isWords(strings.Map(dropNonASCII, strings.Trim(plain, "*"))):
		return a.isSecretWord()
	case a.how == sentence || a.how == colon && !has(plain, isLetter):
		return len(a.value) >= 4 && (endsClause || has(plain, isLetter) && !isDigit(plain[0]) || len(plain) >= 6 && !isLabel(plain))
	}
	return true
}

// isSecretWord tells a password of letters from a variable or a remark.
func (a assignment) isSecretWord() bool {
	_, last := cutLastWord(a.value)
	variable := classify(a.value) == password && last != "secret" || listed(last, " pw pass ") && a.how != flag
	switch a.how {
	case shell:
		return !variable && !oneOf(at(a.rest, 0), ",)")
	case flag:
		return !isConstant(a.value) && !listed(last, functionWords+"flag option argument or if when as ")
	case colon, code:
		endsLine := oneOf(at(a.rest, skip(a.rest, 0, isBlank)), "\r\n#")
		return endsLine && (isConstant(a.name) || a.how == colon && !variable && !has(a.value, isUpper))
	}
	return false
}

func isDateOrRange(value string) bool {
	return !has(value, isLetter) && strings.ContainsAny(value, "-/.:") && isLabel(value)
}

// dropNonASCII lets words of other languages, and typographic marks, count as words.
func dropNonASCII(r rune) rune {
	if r > '~' || r == '\'' {
		return -1
	}
	return r
}
