package redact

import (
	"encoding/base64"
	"strings"
	"unicode"
)

// A form says how plainly a text ties a value to a name. The plainer the tie,
// the less the value itself has to look like a secret.
type form int

const (
	beside form = iota // it only follows the name: "password X"
	prose              // a word ties them: "the password is X for now"
	clause             // and nothing follows: "the password is X."
	data               // syntax ties them: PASSWORD="X"
)

// offer notes a value under a secret's name, if it is a secret.
func (s *search) offer(kind secrecy, how form, value span) {
	if value.start < value.end && isSecret(kind, how, value.in(s.text)) {
		s.findings = append(s.findings, finding{value, kind.rule(), byContext})
	}
}

// offerAt offers the value at i, with or without quotes.
func (s *search) offerAt(kind secrecy, quoted, bare form, i int) {
	v := s.valueAt(i)
	if v.quoted {
		s.offer(kind, quoted, v.span)
	} else if word := v.in(s.text); word != "" && (!oneOf(word[0], "<{[(") && !isCode(word) || bare == data && isUnclosed(s.text, v.span)) {
		s.offer(kind, bare, v.span)
	}
	if kind != pin && kind != vague { // "admin / X"
		if rest, ok := strings.CutPrefix(s.text[v.next:], " / "); ok && !strings.HasPrefix(rest, "/") {
			s.offer(password, beside, s.valueAt(len(s.text)-len(rest)).span)
		}
	}
}

// isUnclosed reports whether a value ends its line with a bracket open, as no call does.
func isUnclosed(text string, value span) bool {
	word := value.in(text)
	return endsLine(text, value.end) && !strings.ContainsAny(word, ")]}>") && isAlnum(word[len(word)-1]) && has(word, isDigit)
}

// offerPassphrase offers the words from i to the end of their clause.
func (s *search) offerPassphrase(kind secrecy, i int) {
	end := skip(clip(s.text, i+longValue), i, func(c byte) bool { return isLower(c) || c == ' ' })
	if words := trim(s.text, span{i, end}); endsClause(s.text, end) && isPassphrase(words.in(s.text)) {
		s.offer(kind, clause, words)
	}
}

// offerWhole offers a cell or a line, which may as well hold a remark as a value.
func (s *search) offerWhole(kind secrecy, how form, whole span) {
	whole = trim(s.text, whole)
	text := whole.in(s.text)
	switch v := literalAt(s.text[:whole.end], whole.start); {
	case text == "":
	case v.next == whole.end && !isCode(text):
		s.offer(kind, how, v.span)
	case !has(text, isSpace) && !isCode(text), how >= clause && isPassphrase(text):
		s.offer(kind, how, whole)
	case strings.HasPrefix(s.text[v.next:], " (") || strings.HasPrefix(s.text[v.next:], " #") || strings.HasPrefix(s.text[v.next:], " / "):
		s.offerAt(kind, how, min(how, prose), whole.start)
	}
}

// readField reads a text that is stored under a name.
func (s *search) readField(name string) {
	switch _, last := cutLastWord(name); last {
	case "":
	case "cookie":
		s.readCookies(0)
	case "authorization":
		if f, ok := headerCredentials(s.text, 0); ok {
			s.findings = append(s.findings, f)
		}
	default:
		if kind := classify(name); kind != notSecret {
			s.offer(kind, data, trim(s.text, span{0, len(s.text)}))
		}
	}
}

// isSecret judges a value that stands under a name of some kind.
func isSecret(kind secrecy, how form, value string) bool {
	if how < clause && len(value) < 10 && all(value, isLower) { // most words of most sentences
		return false
	}
	if isPlaceholder(value) || isStatus(strings.TrimRight(value, "!?")) || isReference(value) ||
		!strings.ContainsFunc(value, isLetterOrDigit) && (how < data || len(value) < 4 || value[0] > '~' || isRule(value)) || how < data && isCode(value) {
		return false
	}
	switch kind {
	case vague, login:
		return kind == login && isUserAndPassword(value) || how > beside && len(value) >= 16 && isRandom(value)
	case pin:
		return how > beside && all(value, isDigit) && 4 <= len(value) && len(value) <= 8
	case token, key:
		short := all(value, isAlnum) && has(value, isDigit) && has(value, isLetter) // "hunter2" under a bare "secret"
		madeUp := (kind == key || short) && how == data && len(value) >= 6 && !has(value, isSpace) && !isAlgorithm(value) &&
			!(isWords(value) && (has(value, isUpper) || isVariable(value) || classify(value) == key))
		named := !has(value, isDigit) && isVariable(value)
		return madeUp || isUserAndPassword(value) || looksGenerated(value) && !named && !isAlgorithm(value) && (how > prose || !isSetting(value)) &&
			(how > beside || (kind == key || len(value) >= 16) && all(value, isTokenByte) && !isVariable(value))
	case pass:
		return !all(strings.TrimPrefix(value, "#"), isHex) && looksChosen(min(how, prose), value)
	}
	if how == data {
		return !isSentence(value) && (len(value) >= 3 || !all(value, isDigit))
	}
	return looksChosen(how, value)
}

// looksChosen reports whether value could be a password, and not a part of the
// sentence or the code around it.
func looksChosen(how form, value string) bool {
	plain := strings.Map(dropNonASCII, strings.Trim(strings.TrimRight(value, "!?"), "*"))
	switch {
	case has(value, isSpace):
		return how == clause && isPassphrase(value)
	case len(plain) < 4, isAlgorithm(plain), isDateOrRange(plain), isMeasure(plain):
		return false
	case isWords(plain):
		return how == clause && !isVariable(plain) && !isSentence(strings.ReplaceAll(plain, "-", " ")) &&
			(strings.Count(plain, "-") >= 2 || all(plain, isLetter) && (len(plain) >= 16 || has(plain[1:], isUpper) && has(plain, isLower)))
	case how == beside:
		mixed := has(plain, isDigit) || has(plain, isUpper) && strings.ContainsAny(plain[1:], "!#$%^&*")
		return len(plain) >= 7 && mixed && has(plain, isLower) && !all(plain, isHex) && (all(plain, isAlnum) || !isLabel(plain) && !isSetting(plain))
	case !has(plain, isLetter):
		return how == clause || len(plain) >= 6
	}
	return true
}

// isRandom reports whether value mixes capitals, small letters and digits as no name does.
func isRandom(value string) bool {
	return all(value, isTokenByte) && has(value, isUpper) && has(value, isLower) && !isLabel(value) && !isSetting(value) && entropy(value) > 3.5 &&
		count(value, isDigit) > 1 && !isVariable(value)
}

// isUserAndPassword reports whether value is like "admin:X", plain or in base64.
func isUserAndPassword(value string) bool {
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && len(value) >= 12 {
		if pair := string(decoded); strings.Contains(pair, ":") && all(pair, func(c byte) bool { return ' ' < c && c <= '~' }) {
			return true
		}
	}
	n := strings.IndexAny(value, ":/")
	return n > 0 && !isPlaceholder(value[n+1:]) && !isReference(value[n+1:]) && looksChosen(beside, value[n+1:])
}

// isPassphrase reports whether value is several words that make no sentence.
func isPassphrase(value string) bool {
	return strings.Count(value, " ") >= 3 && all(value, func(c byte) bool { return isLower(c) || c == ' ' }) && !isSentence(value)
}

// isVariable reports whether words are themselves the name of a secret, or of its type.
func isVariable(words string) bool {
	return endsIn(words, " password passwd passphrase pwd pw pass key token value val hash str string type field input arg ")
}

// isMeasure reports whether value is like "12+", "16-character", "90d" or "v2.1".
func isMeasure(value string) bool {
	number := strings.TrimLeft(value, "v<>=~#")
	unit := number[skip(number, 0, func(c byte) bool { return isDigit(c) || oneOf(c, ".-+%") }):]
	return isDigit(at(number, 0)) && (unit == "" && !all(value, isDigit) ||
		listed(strings.TrimSuffix(strings.ToLower(unit), "s"), " bit byte char character digit letter word day hour min minute d h m x th nd rd st fa "))
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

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
